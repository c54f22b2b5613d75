"""The thread's commands: who may give each, when, and what it does."""
