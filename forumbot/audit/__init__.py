"""Sealed dice, the roll log, and the means to check both."""
