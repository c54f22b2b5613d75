"""Each page, whether it is served or written to a file."""

import re
from dataclasses import replace

from forumbot.audit.roll_log import PAGE_SIZE, Filter
from forumbot.languages import system_words
from forumbot.site import characters, differences, fairness, filters, gauges, timeline
from forumbot.site.addresses import NoSuchPage, Pager, page_number
from forumbot.site.reader import PROOFS_PER_PAGE, Reader, templates
from forumbot.site.view import Listed, View

QUERY_KEYS = (*filters.KEYS, "page")
FOR_MODERATORS = ("flags",)
FIGHTS_PER_PAGE = 40
MOMENTS_PER_PAGE = 100
FLAGS_PER_PAGE = 20
LATEST_ROLLS = 8
STATIC_PAGES_ACROSS_FIGHTS = 10  # each new roll shifts them all; a fight's own log is always whole

templates.globals.update(sources=filters.SOURCES, flag_kinds=filters.FLAGS, system_words=system_words)


def render(reader: Reader, view: View) -> str:
    name = reader.address.name
    if name.startswith("fight-") and (fight := view.fights.get(name.removeprefix("fight-"))):
        return _fight(reader, view, fight)
    if (roll := re.fullmatch(r"roll-([0-9]+-[0-9]+)(?:-([1-9][0-9]{0,8}))?", name)) and roll[1] in view.fights:
        return _proofs(reader, view, view.fights[roll[1]], int(roll[2]) if roll[2] else None)
    if name.startswith("character-") and (character := characters.cast(view).get(name)):
        return _character(reader, view, character)
    page = {"index": _index, "characters": _characters, "rolls": _rolls, "fairness": _fairness, "flags": _flags}.get(
        name
    )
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
        players={name: characters.page_of(name) for name in view.players_in(fight)},
        flags=view.count_flags(fight.key),
        shown_rolls={roll.number for roll in view.log.each(Filter(fight.key))},
    )


def _characters(reader: Reader, view: View) -> str:
    return reader.render("characters", cast=list(characters.cast(view).values()))


def _character(reader: Reader, view: View, character: characters.Character) -> str:
    changes = characters.changes(view, character)
    pager = Pager.at(reader.address, MOMENTS_PER_PAGE, len(changes))
    return reader.render(
        "character",
        view=view,
        character=character,
        sheets=characters.sheets(view, character),
        rolls=view.log.rolls(Filter(fighter=character.name), size=LATEST_ROLLS),
        changes=changes[pager.span],
        pager=pager,
    )


def _proofs(reader: Reader, view: View, fight: Listed, number: int | None) -> str:
    """One roll's, or else a run of the fight's by number."""
    rolls, pager = list(view.log.each(Filter(fight.key, number=number))), None
    if not rolls:
        raise NoSuchPage
    if number is None:
        pager = Pager.at(reader.address, PROOFS_PER_PAGE, rolls[-1].number)
        rolls = [roll for roll in rolls if pager.offset < roll.number <= pager.offset + pager.size]
    return reader.render("roll", fight=fight, proofs=view.proofs(fight.key, rolls), pager=pager)


def _rolls(reader: Reader, view: View) -> str:
    asked = filters.read(reader, view)
    found = view.log.rolls(asked.wanted, page_number(reader.address))
    pager = Pager.at(reader.address, PAGE_SIZE, found.total)
    if reader.is_static and not asked.fight:
        pager = replace(pager, total=min(found.total, STATIC_PAGES_ACROSS_FIGHTS * PAGE_SIZE))
    return reader.render("rolls", view=view, asked=asked, found=found, pager=pager)


def _flags(reader: Reader, view: View) -> str:
    asked = filters.read(reader, view)
    found = view.log.flags(asked.wanted, page_number(reader.address), FLAGS_PER_PAGE)
    pager = Pager.at(reader.address, FLAGS_PER_PAGE, found.total)
    return reader.render("flags", view=view, asked=asked, found=found, pager=pager, compare=differences.compare)


def _fairness(reader: Reader, view: View) -> str:
    asked = filters.read(reader, view)
    counted = view.log.face_counts(asked.wanted)
    tallies = [fairness.Tally(one.sides, one.source, dict(enumerate(one.counts, 1))) for one in counted]
    judged = sorted(zip(tallies, fairness.verdicts(tallies), strict=True), key=lambda pair: pair[1] == "too_few")
    return reader.render("fairness", view=view, asked=asked, judged=judged)
