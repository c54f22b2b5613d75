"""The console: the moderators' site, plus the pages from which a GM sets the bot up and runs it."""
