"""Plays a forum's own system from its `Definition`, which `forumbot.systems` reads from a file."""
