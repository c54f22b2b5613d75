"""Polls the forum, hands what changed to the clerk, and sends the replies."""

from forumbot.daemon.pace import Pace
from forumbot.daemon.polling import Daemon, Report

__all__ = ["Daemon", "Pace", "Report"]
