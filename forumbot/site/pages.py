"""Each page, whether it is served or written to a file."""

from dataclasses import replace

from forumbot.audit.roll_log import PAGE_SIZE
from forumbot.languages import system_words
from forumbot.site import differences, fairness, filters, gauges, timeline
from forumbot.site.addresses import NoSuchPage, Pager, page_number
from forumbot.site.reader import Reader, templates
from forumbot.site.view import Listed, View

QUERY_KEYS = (*filters.KEYS, "page")
FOR_MODERATORS = ("flags",)
FIGHTS_PER_PAGE = 40
MOMENTS_PER_PAGE = 100
FLAGS_PER_PAGE = 20
STATIC_PAGES_ACROSS_FIGHTS = 10  # each new roll shifts them all; a fight's own log is always whole

templates.globals.update(sources=filters.SOURCES, flag_kinds=filters.FLAGS, system_words=system_words)


def render(reader: Reader, view: View) -> str:
    name = reader.address.name
    if name.startswith("fight-") and (fight := view.fights.get(name.removeprefix("fight-"))):
        return _fight(reader, view, fight)
    page = {"index": _index, "rolls": _rolls, "fairness": _fairness, "flags": _flags}.get(name)
    if page is None or (name in FOR_MODERATORS and not reader.is_moderator):
        raise NoSuchPage
    return page(reader, view)


def _index(reader: Reader, view: View) -> str:
    pager = Pager.at(reader.address, FIGHTS_PER_PAGE, len(view.fights))
    fights = list(view.fights.values())[pager.span]
    return reader.render("index", view=view, fights=fights, pager=pager, flags=view.count_flags())


def _fight(reader: Reader, view: View, fight: Listed) -> str:
    entries = timeline.unveiled(view.entries(fight.key)) if reader.is_moderator else list(view.entries(fight.key))
    moments = timeline.moments(entries, view.answers(fight.key))
    pager = Pager.at(reader.address, MOMENTS_PER_PAGE, len(moments))
    standing = view.standing(fight)
    courses, last_moment = gauges.courses(
        [*(entry.event for entry in entries), *([standing.roster] if standing else [])]
    )
    return reader.render(
        "fight",
        view=view,
        fight=fight,
        standing=standing,
        moments=moments[pager.span],
        pager=pager,
        courses=courses,
        last_moment=last_moment,
        flags=view.count_flags(fight.key),
    )


def _rolls(reader: Reader, view: View) -> str:
    asked = filters.read(reader.address, view, is_moderator=reader.is_moderator)
    found = view.log.rolls(asked.wanted, page_number(reader.address))
    pager = Pager.at(reader.address, PAGE_SIZE, found.total)
    if reader.is_static and not asked.fight:
        pager = replace(pager, total=min(found.total, STATIC_PAGES_ACROSS_FIGHTS * PAGE_SIZE))
    return reader.render("rolls", view=view, asked=asked, found=found, pager=pager)


def _flags(reader: Reader, view: View) -> str:
    asked = filters.read(reader.address, view, is_moderator=reader.is_moderator)
    found = view.log.flags(asked.wanted, page_number(reader.address), FLAGS_PER_PAGE)
    pager = Pager.at(reader.address, FLAGS_PER_PAGE, found.total)
    return reader.render("flags", view=view, asked=asked, found=found, pager=pager, compare=differences.compare)


def _fairness(reader: Reader, view: View) -> str:
    asked = filters.read(reader.address, view, is_moderator=reader.is_moderator)
    counted = view.log.face_counts(asked.wanted)
    tallies = [fairness.Tally(one.sides, one.source, dict(enumerate(one.counts, 1))) for one in counted]
    judged = sorted(zip(tallies, fairness.verdicts(tallies), strict=True), key=lambda pair: pair[1] == "too_few")
    return reader.render("fairness", view=view, asked=asked, judged=judged)
