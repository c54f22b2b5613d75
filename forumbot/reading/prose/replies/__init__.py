"""Short messages to the bot: answers, choices, options and questions."""
