"""The relay: a topic's page goes in, and the reply to paste comes out."""

from flask import request
from werkzeug import Response

from forumbot.daemon import relay
from forumbot.messages.operator import Mistake
from forumbot.site.console.screen import Screen
from forumbot.site.console.upload import page_given


def show(screen: Screen, carried: relay.Carried | None = None) -> str | Response:
    if not screen.loaded.config.forum.relay:
        return screen.go("account")
    with screen.ledger() as ledger:
        running = [fight for fight in screen.view(ledger).fights.values() if fight.is_running]
    return screen.render_with_site("relay", carried=carried, running=running)


def carry(screen: Screen) -> str | Response:
    config, topic = screen.loaded.config, request.form.get("topic", "").strip()
    if not config.forum.relay:
        return screen.go("account")
    if topic and not (topic.isdecimal() and len(topic) < 15):
        raise Mistake("relay.bad_topic")
    with screen.services.bot.writing() as ledger:
        try:
            carried = relay.carry(config, ledger, page_given(), int(topic or 0) or None, screen.services.clock)
        except relay.PageRefused as refused:
            raise Mistake.saying(refused.remark.worded(screen.language)) from None
    screen.forgets_form = True
    return show(screen, carried)
