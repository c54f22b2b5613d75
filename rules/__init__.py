"""Dice and game systems: sheets and intentions in, structured outcomes out."""
