"""What the bot says and does while people have yet to play."""
