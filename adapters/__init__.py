"""Talks to forums: logs in, lists topics, reads posts into a neutral tree, and sends replies."""
