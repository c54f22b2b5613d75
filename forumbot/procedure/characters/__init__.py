"""Who fights, for which account, and with what sheet."""
