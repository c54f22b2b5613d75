"""Words the bot's posts. The sentences are in `forumbot/languages`; this only chooses and arranges them."""
