"""A challenge opens a duel once every member that it names has accepted."""

import re
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.duel import Challenge, Contender
from forumbot.procedure.commands import lifecycle
from forumbot.procedure.duels import contenders
from forumbot.procedure.update import Update
from forumbot.reading.commands.challenges import Dare
from forumbot.reading.orders import Open
from rules.scene import Value
from rules.text import fold

HOUR = 3600
DEADLINE = 72 * HOUR
LIFETIME = 7 * 24 * HOUR
MAX_PENDING = 20  # in one topic
MAX_TEAM = 10
# Whatever the house rules, no wound is carried into a duel or out of it: no GM is there to see to either.
_DEFAULTS: dict[str, Value | float | None] = {
    "pace": "alternate",
    "dice": "forum",
    "deadline": DEADLINE,
    "keeps_wounds": False,
    "recovery": 0,
    "is_duel": True,
}


def issue(update: Update, dare: Dare) -> None:
    """It replaces the author's earlier one."""
    if not update.allows_duels:
        raise Refusal("duels_not_allowed")
    if update.fight.is_running:
        raise Refusal("topic_is_busy")
    if update.author.id is None:
        raise Refusal("members_only")
    check_terms(dare.terms)
    monstrous = (contenders.system_of_monster(update, name, dare.terms.system) for name in dare.foes)
    system = dare.terms.system if dare.names_system else next(filter(None, monstrous), dare.terms.system)
    foes, allies = ([contenders.named(update, system, name) for name in names] for names in (dare.foes, dare.allies))
    character = next((one.sheet for one in allies if contenders.is_author(update, one)), "")
    allies = [one for one in allies if not contenders.is_author(update, one)]
    _check_teams(update, system, foes, allies)
    teams = (contenders.of_author(update, system, character), *allies), tuple(foes)
    options = dare.terms.options if system == dare.terms.system else {}
    challenge = Challenge(teams, system, update.now + LIFETIME, dare.terms.settings, options, update.post)
    others = [one for one in _pending(update) if not contenders.is_author(update, one.teams[0][0])]
    if not _open_if_agreed(update, challenge):
        update.fight.challenges = [*others, challenge][-MAX_PENDING:]
        _announce(update, challenge)


def put_to_author(update: Update, words: str = "") -> Challenge | None:
    """Of those that await the author's answer, the one whose challenger these words name, or else the latest."""

    def is_named(challenge: Challenge) -> bool:
        challenger = challenge.teams[0][0]
        names = filter(None, (challenger.sheet, challenger.account and challenger.account.name))
        return any(re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", fold(words)) for name in names)

    awaiting = (one for one in reversed(_pending(update)) if _place_of_author(update, one))
    return max(awaiting, key=is_named, default=None)


def issued_here(update: Update) -> Challenge | None:
    """The one that the post in hand issued, while an edit or a deletion can still change it."""
    return next((one for one in _pending(update) if one.post == update.post), None)


def joined_by_author(update: Update) -> Challenge | None:
    """The latest that the author has issued or accepted, and can still go back on."""
    return next((one for one in reversed(_pending(update)) if _place_of_author(update, one, has_accepted=True)), None)


def is_any_pending(update: Update) -> bool:
    return bool(_pending(update))


def accept(update: Update, challenge: Challenge, character: str) -> None:
    place = _place_of_author(update, challenge)
    own = contenders.of_author(update, challenge.system, character or (place.sheet if place else ""))
    teams = tuple(tuple(own if one is place else one for one in team) for team in challenge.teams)
    agreed = replace(challenge, teams=teams)
    if not _open_if_agreed(update, agreed):
        update.fight.challenges = [agreed if one is challenge else one for one in update.fight.challenges]
        update.notice("challenge_half_accepted", *_unanswered(agreed), account=update.author.name)


def decline(update: Update, challenge: Challenge) -> None:
    update.fight.challenges.remove(challenge)
    challenger = challenge.teams[0][0].account
    key = "challenge_withdrawn" if contenders.is_author(update, challenge.teams[0][0]) else "challenge_declined"
    update.notice(key, account=update.author.name, challenger=challenger.name if challenger else "")


def check_terms(terms: Open) -> None:
    settings = terms.settings
    if settings.get("dice") == "free":
        raise Refusal("duel_needs_real_dice")
    if settings.get("pace", "alternate") != "alternate" or settings.get("gm_validates"):
        raise Refusal("duel_takes_turns")
    if settings.get("keeps_wounds") or settings.get("recovery"):
        raise Refusal("duel_keeps_no_wounds")


def _check_teams(update: Update, system: str, foes: list[Contender], allies: list[Contender]) -> None:
    if any(contenders.is_author(update, one) for one in foes):
        raise Refusal("challenges_self")
    if any(one.account is None for one in allies):
        raise Refusal("monster_is_no_ally")
    if max(sum(one.copies for one in foes), len(allies) + 1) > MAX_TEAM:
        raise Refusal("team_too_large", limit=MAX_TEAM)
    members = [one.account.name.casefold() for one in (*foes, *allies) if one.account]
    if len(set(members)) < len(members):
        raise Refusal("named_twice")
    for monster in (one for one in foes if one.account is None):
        contenders.check_fit(update, system, monster)


def _announce(update: Update, challenge: Challenge) -> None:
    (challenger, *allies), foes = challenge.teams
    deadline = challenge.settings.get("deadline", DEADLINE)
    seconds = round(deadline) if isinstance(deadline, int | float) else 0
    key = "challenged" if seconds else "challenged_without_deadline"
    update.notice(key, *map(_shown, foes), challenger=_shown(challenger), system=challenge.system, seconds=seconds)
    for team, call in ((foes, "challenge_awaits"), (allies, "challenge_awaits_ally")):
        for account in filter(None, (one.account for one in team)):
            update.notice(call, account=account.name)


def _open_if_agreed(update: Update, challenge: Challenge) -> bool:
    if _unanswered(challenge):
        return False
    contenders.check_names(update, challenge)
    lifecycle.open_fight(update, Open(challenge.system, _DEFAULTS | challenge.settings, challenge.options))
    update.fight.gm = None
    contenders.seat(update, challenge)
    return True


def _pending(update: Update) -> list[Challenge]:
    is_possible = update.allows_duels and not update.fight.is_running
    return [
        challenge
        for challenge in update.fight.challenges
        if is_possible and challenge.expires > update.now and challenge.system in update.house.systems.names
    ]


def _place_of_author(update: Update, challenge: Challenge, *, has_accepted: bool = False) -> Contender | None:
    places = (one for one in challenge.contenders if one.has_accepted == has_accepted)
    return next((one for one in places if contenders.is_author(update, one)), None)


def _unanswered(challenge: Challenge) -> list[str]:
    return [one.account.name for one in challenge.contenders if one.account and not one.has_accepted]


def _shown(contender: Contender) -> str:
    name = contender.sheet or (contender.account.name if contender.account else "")
    return f"{name} ×{contender.copies}" if contender.copies > 1 else name
