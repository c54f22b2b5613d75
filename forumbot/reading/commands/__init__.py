"""Reads the commands of a thread. It checks their form and their names, never a permission or the fight's state."""

from forumbot.reading.commands.sheets import read_sheet
from forumbot.reading.commands.weapons import read_weapon
from forumbot.reading.commands.words import canonical

__all__ = ["canonical", "read_sheet", "read_weapon"]
