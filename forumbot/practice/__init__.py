"""The practice forum: a small board, kept in memory, with Forumactif's URLs, markup and forms."""

from forumbot.practice.app import create_app
from forumbot.practice.board import Board
from forumbot.practice.dice import Throw
from forumbot.practice.records import HeaderLink, Member, Post, Refusal, Section, Topic

__all__ = ["Board", "HeaderLink", "Member", "Post", "Refusal", "Section", "Throw", "Topic", "create_app"]
