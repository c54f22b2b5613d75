"""What each of the author's fighters attempts."""
