"""Setting up, last step: `doctor`'s checks, as they pass."""

from flask import request
from werkzeug import Response

from adapters.tree import own_text
from forumbot.site.console.screen import Screen, action


def show(screen: Screen) -> str:
    checks = screen.services.checks
    is_running = checks.is_running  # first, so that a page that says it is over has all the findings
    findings = checks.findings if is_running or checks.config == screen.loaded.config else []
    topics = {topic.id: topic.title for finding in findings for topic in finding.topics}
    return screen.render("checks", is_running=is_running, findings=findings, topics=topics, text_of=own_text)


def run(screen: Screen) -> Response:
    post_in = request.form.get("topic", None, int) if action() == "post" else None
    screen.services.checks.start(screen.services.workspace, screen.loaded.config, post_in)
    return screen.go("checks")
