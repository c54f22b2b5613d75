"""What the practice forum and the moderators' site have in common."""
