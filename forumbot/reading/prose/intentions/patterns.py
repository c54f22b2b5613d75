"""The ways in which a clause tells an action. Each has its examples in the language's `prose_story.toml`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from forumbot.reading.prose.intentions.clauses import Clause, Role
from forumbot.reading.prose.intentions.phrases import ARMS, THINGS
from forumbot.reading.prose.words.tags import Tag
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, MANOEUVRE, OTHER, PASS, PROTECT, SHOOT, YIELD

HOSTILE = (ATTACK, SHOOT, MANOEUVRE)

_PEACEFUL = (
    Tag.PERCEIVE,
    Tag.DODGE,
    Tag.HEAL,
    Tag.PROTECT,
    Tag.HELP,
    Tag.FLEE,
    Tag.YIELD,
    Tag.PASS,
    Tag.FALL,
    Tag.SUBMIT,
)
_FORCEFUL = (Tag.WIELD, Tag.RUSH, Tag.TRY, Tag.APPROACH, Tag.LEAD, Tag.WOUND, Tag.PULL)

Test = Callable[[Clause], bool]


@dataclass(frozen=True, slots=True)
class Pattern:
    name: str
    action: str
    strength: float  # 1 for a clause that can mean nothing else
    cues: frozenset[str] = frozenset()  # the clause must hold a word of one of these classes
    matches: Test = bool
    is_vague: bool = False  # it does not say with what, so another clause or the weapon in hand decides
    needs_line: bool = False  # it only holds in an action line


PATTERNS: list[Pattern] = []


def matching(clause: Clause, *, is_line: bool) -> Iterator[Pattern]:
    """For each kind of action, the first pattern that fits."""
    seen = {ATTACK} if clause.has(Tag.HARMLESS) and not clause.has(Tag.WEAPON, Tag.FIST) else set()
    tags = clause.tags | clause.verb.tags if clause.verb else clause.tags
    for one in PATTERNS:
        if not one.cues.isdisjoint(tags):
            kind = ATTACK if one.action in HOSTILE else one.action
            if kind not in seen and (is_line or not one.needs_line) and one.matches(clause):
                seen.add(kind)
                yield one


def pattern(
    action: str, strength: float, *cues: Tag, vague: bool = False, line: bool = False
) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        PATTERNS.append(Pattern(test.__name__, action, strength, frozenset(cues), test, vague, line))
        return test

    return register


def _at_someone(clause: Clause) -> bool:
    """It bears on a person or a body, and not only on an unknown word."""
    target = clause.target
    if target is None:
        return False
    noun = target.noun
    if noun.has(Tag.OBJECT) and clause.does(Tag.WIELD) and not clause.does(Tag.MANOEUVRE, Tag.WOUND):
        return _at_foe(clause)  # the pronoun is what is thrown
    if noun.has(Tag.BODY) and not (target.link or target.part) and clause.does(Tag.MILD, Tag.WIELD, Tag.TAKE, Tag.PULL):
        return _at_foe(clause)  # `écarte les bras`: one's own
    if noun.has(Tag.BODY) and target.link and clause.does(Tag.MANOEUVRE) and not clause.does(Tag.WIELD):
        return not any(
            one.link is None and one.noun.has(Tag.NOUN) for one in clause.complements
        )  # `la hampe sous son bras`
    return noun.has(Tag.SOMEONE, Tag.BODY) or not noun.has(Tag.NOUN) or target.part is not None


def _at_foe(clause: Clause) -> bool:
    """Something goes `sur`, `dans` or `vers` a person or a body."""
    return clause.has(Tag.ONTO) or any(
        (
            one.hangs_on(Tag.AIM, Tag.TOWARD, Tag.EQUALS, Tag.COIL)
            or (one.link and one.is_aimed_at and (one.part or one.noun).has(Tag.BODY))
        )
        and (
            one.noun.has(Tag.SOMEONE, Tag.BODY)
            or not one.noun.has(Tag.NOUN)
            or (bool(one.noun.names) and not one.noun.has(Tag.FAINT))
        )
        and not one.noun.has(Tag.MY)
        for one in clause.complements
    )


def _at_unknown(clause: Clause) -> bool:
    target = clause.target
    return target is not None and target.hangs_on(Tag.AIM, Tag.TOWARD) and not target.hangs_on(Tag.SHELTER)


def _on_thing(clause: Clause) -> bool:
    """`pousse la porte`, `frappe sur la table`."""
    means = (Tag.BLOW, Tag.BODY, *([Tag.WEAPON, Tag.FIST] if clause.does(Tag.THRUST) else []))
    return not _at_someone(clause) and any(
        one.noun.has(Tag.NOUN) and not (one.part or one.noun.has(*means))
        and (one.link is None or (one.hangs_on(Tag.AIM) and one.noun.has(Tag.THING, Tag.INDEFINITE)))
        for one in clause.complements
    )  # fmt: skip


def _can_strike(clause: Clause) -> bool:
    """Its verb can carry a blow: it is forceful, or unknown, or anything but peaceful and aimed at somebody."""
    if clause.verb:
        is_aimed = (
            not clause.does(*_PEACEFUL, Tag.LEAVE)
            and (_at_foe(clause) or (clause.has(Tag.INDIRECT) and clause.has(Tag.BLOW)))
            and not _is_reflexive(clause)
        )
        return clause.does(*_FORCEFUL) or is_aimed
    subject = clause.subject if clause.has_own_subject and clause.subject and clause.subject.has(*THINGS) else None
    is_pose = subject is not None and not (subject.has(Tag.BLOW, Tag.GRIP, Tag.INDEFINITE) or subject.has(Tag.TELLING))
    return not (clause.has(Tag.IS, Tag.HAD) or (is_pose and not clause.has(Tag.SOMEONE)))  # `sa pelle sur l'épaule`


def _deals(clause: Clause, *kinds: Tag) -> bool:
    """One of these is the subject's to deal: `un crochet`, `son poing`; not `le coup de Roche`."""
    owned = [id(one.part) for one in clause.complements if one.part and one.noun.has(Tag.SOMEONE)]
    nouns = [
        one.noun
        for one in clause.complements
        if not one.link or one.hangs_on(Tag.OF, Tag.BESIDE) or (one.hangs_on(Tag.TO) and not one.noun.has(Tag.BODY))
    ]
    return any(noun.has(*kinds) and id(noun) not in owned for noun in (*nouns, *filter(None, [clause.subject])))


def _blocks(clause: Clause) -> bool:
    """`bloque la lame`."""
    blocked = [one.noun for one in clause.complements if not one.link and not one.noun.has(Tag.MY)]
    is_blow = any(
        noun.has(Tag.BLOW, Tag.SHOT, Tag.SPELL) or (noun.has(Tag.WEAPON) and not noun.has(Tag.HIS)) for noun in blocked
    )
    is_bare = not blocked and clause.does(Tag.MANOEUVRE) and not clause.does(Tag.MILD)
    return clause.does(Tag.BLOCK) and (is_blow or is_bare)


def _is_reflexive(clause: Clause) -> bool:
    """`il se blesse`; but the `me` of `il me frappe` is a target."""
    subject = clause.subject
    return clause.has(Tag.REFLEXIVE) or (clause.has(Tag.ME) and (subject is None or subject.has(Tag.FIRST)))


def _has(clause: Clause, link: Tag, *kinds: Tag) -> bool:
    return any(one.hangs_on(link) and one.noun.has(*kinds) for one in clause.complements)


@pattern(SHOOT, 1, Tag.SHOOT, Tag.PULL)
def shooting_verb(clause: Clause) -> bool:
    if clause.does(Tag.SHOOT):
        return not _on_thing(clause) or clause.has(Tag.SHOT, Tag.RANGED, Tag.SPELL, Tag.SOMEONE)
    is_alone = not clause.complements and not _is_reflexive(clause) and not clause.has(Tag.BACKWARD)
    is_armed = clause.has(Tag.SHOT) or any(one.link and one.noun.has(Tag.RANGED) for one in clause.complements)
    is_aimed = _at_foe(clause) or (_at_unknown(clause) and not _on_thing(clause)) or _has(clause, Tag.AIM, Tag.BODY)
    return not clause.has(Tag.BLOW, Tag.OBJECT) and (is_alone or is_armed or is_aimed)


@pattern(SHOOT, 0.9, Tag.SHOT, Tag.RANGED)
def shot_sent(clause: Clause) -> bool:
    if clause.subject and clause.subject.has(Tag.RANGED, Tag.SHOT) and clause.does(Tag.BANG):
        return True
    if _deals(clause, Tag.SHOT):
        return _can_strike(clause) and (clause.target is not None or clause.does(Tag.WIELD) or clause.has(Tag.NAME))
    is_club = (
        clause.has(Tag.WEAPON, Tag.BLOW)
        or clause.does(Tag.MANOEUVRE)
        or (clause.does(Tag.WOUND, Tag.HURL) and not clause.does(Tag.VAGUE))
    )
    return (
        _deals(clause, Tag.RANGED)
        and clause.verb is not None
        and _can_strike(clause)
        and _at_someone(clause)
        and not is_club
    )


@pattern(MANOEUVRE, 0.9, Tag.GROUND, Tag.GRIP)
def hold_or_trip(clause: Clause) -> bool:
    if clause.has(Tag.GROUND) and clause.does(Tag.WIELD, Tag.WOUND, Tag.PULL) and not clause.has(*ARMS):
        return clause.has(Tag.OBJECT, Tag.SOMEONE) and not _is_reflexive(clause)
    is_done = _can_strike(clause) or clause.does(Tag.ASIDE)
    return _deals(clause, Tag.GRIP) and is_done and (_at_someone(clause) or clause.does(Tag.TRY))


@pattern(MANOEUVRE, 0.9, Tag.MILD)
def snatching(clause: Clause) -> bool:
    """`pique le téléphone de Roche`."""
    target = clause.target
    return (
        target is not None
        and target.link is None
        and target.part is not None
        and target.noun.has(Tag.NAME)
        and (not target.part.has(Tag.BODY))
        and clause.does(Tag.WOUND)
        and not target.part.has(*ARMS)
    )


@pattern(ATTACK, 1, Tag.VAGUE, vague=True)
def attack_by_any_means(clause: Clause) -> bool:
    return wounding_verb(clause) and not clause.has(Tag.WEAPON, Tag.FIST, Tag.BLOW)


@pattern(ATTACK, 1, Tag.WOUND, Tag.TEETH)
def wounding_verb(clause: Clause) -> bool:
    return (
        (clause.does(Tag.WOUND) or (clause.has(Tag.TEETH) and clause.does(Tag.TAKE, Tag.MANOEUVRE)))
        and not _on_thing(clause)
        and not (_is_reflexive(clause) and not clause.has(Tag.SOMEONE))
    )


@pattern(ATTACK, 0.9, Tag.BLOW)
def blow_dealt(clause: Clause) -> bool:
    is_dealt = clause.does(Tag.WIELD, Tag.TRY) and not _on_thing(clause)
    return _deals(clause, Tag.BLOW) and _can_strike(clause) and (_at_someone(clause) or _at_foe(clause) or is_dealt)


@pattern(ATTACK, 0.9, Tag.WEAPON, Tag.FIST)
def weapon_driven(clause: Clause) -> bool:
    is_held_back = clause.does(Tag.MANOEUVRE) and (
        clause.has(Tag.OBJECT) or not clause.has(Tag.BODY) or clause.has(Tag.COIL)
    )
    is_for_them = (clause.does(Tag.TRY) and _at_someone(clause)) or (
        clause.does(Tag.WIELD) and clause.has(Tag.INDIRECT, Tag.YOU)
    )
    return (
        _deals(clause, Tag.WEAPON, Tag.FIST)
        and _can_strike(clause)
        and not is_held_back
        and (_at_foe(clause) or is_for_them)
    )


@pattern(ATTACK, 0.9, Tag.SPELL, vague=True)
def spell_sent(clause: Clause) -> bool:
    is_gathered = clause.does(Tag.ASIDE) and not clause.has(Tag.SOMEONE)
    return (
        _deals(clause, Tag.SPELL)
        and not (clause.does(Tag.MANOEUVRE) or is_gathered)
        and _can_strike(clause)
        and (_at_someone(clause) or _at_foe(clause))
    )


@pattern(MANOEUVRE, 0.9, Tag.MANOEUVRE, Tag.COMPEL)
def grappling_verb(clause: Clause) -> bool:
    if clause.verb is None or _is_reflexive(clause) or clause.has(Tag.INJURY, Tag.TEETH) or _blocks(clause):
        return False
    is_meant = (
        clause.role is Role.GOAL
        or Tag.TRY in clause.moods
        or " " in clause.verb.word
        or clause.tokens[-1] is clause.verb
    )
    is_bare = not clause.complements and clause.does(Tag.MANOEUVRE) and clause.role in (Role.MAIN, Role.GOAL)
    is_pose = clause.subject is not None and clause.subject.has(*THINGS)  # `sabre held close`
    return _at_someone(clause) or (is_bare and is_meant and not is_pose)


@pattern(MANOEUVRE, 0.65, Tag.TAKE, Tag.PULL, Tag.HURL)
def seizing(clause: Clause) -> bool:
    target = clause.target
    if (
        target is None
        or _is_reflexive(clause)
        or not _at_someone(clause)
        or (target.noun.has(Tag.OBJECT) and clause.has(*ARMS))
    ):
        return False
    if clause.does(Tag.TAKE) and not clause.has(Tag.TEETH):
        return target.link is None or (target.hangs_on(Tag.TO) and clause.has(Tag.WEAPON, Tag.BODY))
    return (
        target.link is None
        and not _at_foe(clause)
        and not (clause.does(Tag.HURL) and clause.has(Tag.OBJECT, Tag.INDIRECT))
    )


@pattern(MANOEUVRE, 0.5, Tag.MANOEUVRE)
def hold_as_a_goal(clause: Clause) -> bool:
    """`pour faire sauter sa baguette`, `pour projeter le Sith`."""
    is_theirs = any(one.noun.has(Tag.WEAPON, Tag.RANGED) and one.noun.has(Tag.HIS) for one in clause.complements)
    is_meant = clause.role is Role.GOAL and not clause.does(Tag.MILD) and not _is_reflexive(clause)
    return is_meant and (is_theirs or clause.target is not None) and not clause.has(Tag.INJURY) and not _blocks(clause)


@pattern(ATTACK, 0.75, Tag.RUSH, Tag.TRY, Tag.HELP, vague=True)
def onslaught(clause: Clause) -> bool:
    if clause.does(Tag.TRY):
        return clause.target is not None and (clause.target.part or clause.target.noun).has(Tag.BODY)
    if clause.does(Tag.HELP):
        return _has(clause, Tag.AGAINST, Tag.SOMEONE)
    is_body = _has(clause, Tag.AIM, Tag.BODY) and clause.has(Tag.HIS, Tag.YOUR) and not _has(clause, Tag.AIM, Tag.MY)
    is_dative = clause.has(Tag.INDIRECT, Tag.YOU) and (clause.has(Tag.AIM) or _at_foe(clause))
    return (
        clause.has(Tag.ONTO)
        or _has(clause, Tag.AIM, Tag.SOMEONE, Tag.OBJECT, Tag.STRESSED, Tag.YOU)
        or is_body
        or is_dative
    )


@pattern(ATTACK, 0.7, Tag.WIELD, vague=True)
def thing_sent(clause: Clause) -> bool:
    is_own_body = not clause.has(Tag.SOMEONE, Tag.INDIRECT, Tag.OBJECT, Tag.STRESSED, Tag.YOUR) and _deals(
        clause, Tag.HIS, Tag.MY
    )
    return _at_foe(clause) and not _is_reflexive(clause) and not is_own_body and not clause.has(Tag.REMEDY, Tag.INJURY)


@pattern(ATTACK, 0.9, Tag.SOMEONE, vague=True, line=True)
def foe_named_in_line(clause: Clause) -> bool:
    is_move = clause.does(Tag.APPROACH, Tag.RUSH, Tag.STAND, Tag.ASIDE) and not clause.has(*ARMS, Tag.THROUGH)
    is_peaceful = clause.does(*_PEACEFUL, Tag.SPEAK, Tag.LEAVE, Tag.DEED, Tag.CHORE) or clause.has(
        Tag.GUARD, Tag.REMEDY, Tag.EXIT
    )
    target = clause.target
    return (
        target is not None
        and bool(target.noun.names)
        and target.noun.has(Tag.SOMEONE)
        and not is_peaceful
        and not is_move
    )


@pattern(SHOOT, 0.8, Tag.SHOT, line=True)
def shot_in_line(clause: Clause) -> bool:
    return clause.verb is None


@pattern(ATTACK, 0.8, Tag.BLOW, Tag.WEAPON, vague=True, line=True)
def blow_in_line(clause: Clause) -> bool:
    return (
        clause.verb is None
        and clause.subject is not None
        and clause.subject.has(Tag.BLOW)
        and not clause.has(Tag.IS, Tag.HAS, Tag.HAD)
    )


@pattern(ATTACK, 0.55, Tag.WEAPON, Tag.FIST, Tag.SPELL, vague=True)
def weapon_in_motion(clause: Clause) -> bool:
    """It goes somewhere, though the reader cannot tell where."""
    is_own = any(
        noun.has(Tag.WEAPON) and noun.has(Tag.MY, Tag.HIS) for noun in (one.noun for one in clause.complements)
    )
    is_sent = clause.does(Tag.WIELD, Tag.RUSH) or (
        clause.verb is None and clause.has(Tag.HIS, Tag.MY) and _can_strike(clause)
    )
    is_turned = is_own and not clause.does(*_PEACEFUL, Tag.LEAVE) and _has(clause, Tag.AGAINST, Tag.NOUN)
    is_going = _deals(clause, Tag.WEAPON, Tag.FIST, Tag.SPELL) and _at_unknown(clause)
    return ((is_sent and is_going) or is_turned) and not _is_reflexive(clause)


@pattern(ATTACK, 0.45, Tag.BODY, vague=True)
def hand_on_a_body(clause: Clause) -> bool:
    """The verb is unknown, but it is done to somebody's body."""
    is_theirs = clause.has(Tag.INDIRECT, Tag.YOU) or any(
        one.part and one.part.has(Tag.BODY) and one.is_aimed_at and one.noun.has(Tag.SOMEONE)
        for one in clause.complements
    )
    return (
        is_theirs
        and (_can_strike(clause) or clause.does(Tag.APPLY, Tag.STAND, Tag.ASIDE))
        and not clause.has(Tag.REMEDY, Tag.INJURY)
    )


@pattern(ATTACK, 0.4, Tag.WOUND, Tag.RUSH, Tag.WIELD, Tag.BLOW, vague=True)
def blow_at_the_unknown(clause: Clause) -> bool:
    target = clause.target
    if target is None or target.noun.has(*THINGS, Tag.PLURAL) or not target.noun.has(Tag.NOUN) or _is_reflexive(clause):
        return False
    is_whole = not any(one.part is target.noun for one in clause.complements)  # `le bas de ma robe`
    return is_whole and (
        clause.does(Tag.WOUND) or (_at_unknown(clause) and target.hangs_on(Tag.AIM) and _can_strike(clause))
    )


@pattern(SHOOT, 0.45, Tag.READY)
def readying_a_shot(clause: Clause) -> bool:
    return not _is_reflexive(clause)


@pattern(ATTACK, 0.4, Tag.OBJECT, Tag.INDIRECT, Tag.SOMEONE, vague=True)
def something_tried_on_a_foe(clause: Clause) -> bool:
    is_tried = clause.does(Tag.TRY) or (clause.role is Role.GOAL and (clause.verb is None or clause.does(Tag.WIELD)))
    return is_tried and Tag.GERUND not in clause.moods and (_at_someone(clause) or clause.has(Tag.OBJECT))


@pattern(ATTACK, 0.3, Tag.RUSH, Tag.APPROACH, Tag.BLOW, Tag.REPEAT, vague=True)
def closing_in(clause: Clause) -> bool:
    if clause.verb is None:
        return _deals(clause, Tag.BLOW) and clause.has(Tag.INDEFINITE) and _can_strike(clause)
    is_toward = _has(clause, Tag.AIM, Tag.SOMEONE, Tag.STRESSED) or (
        clause.does(Tag.RUSH) and _has(clause, Tag.TOWARD, Tag.SOMEONE)
    )
    return (clause.does(Tag.RUSH, Tag.APPROACH) and is_toward) or (clause.does(Tag.REPEAT) and not _on_thing(clause))


@pattern(HEAL, 1.1, Tag.HEAL)
def healing_verb(clause: Clause) -> bool:
    return not _on_thing(clause) or clause.has(Tag.INJURY, Tag.REMEDY, Tag.INDIRECT)


@pattern(HEAL, 0.85, Tag.REMEDY, Tag.INJURY)
def remedy_or_dressing(clause: Clause) -> bool:
    if (
        clause.has(Tag.IS, Tag.HAD)
        or clause.does(Tag.PERCEIVE, Tag.DODGE)
        or (clause.does(Tag.WOUND) and not clause.does(Tag.APPLY))
    ):
        return False
    is_tended = clause.does(Tag.APPLY) or (clause.does(Tag.WIELD, Tag.VAGUE) and not clause.has(*ARMS))
    is_used = any(one.noun.has(Tag.REMEDY) and not one.hangs_on(Tag.BESIDE) for one in clause.complements) or (
        _deals(clause, Tag.REMEDY) and clause.verb is None
    )
    return is_used or (clause.has(Tag.INJURY) and is_tended and not (clause.subject and clause.subject.has(Tag.INJURY)))


@pattern(PROTECT, 0.95, Tag.PROTECT)
def shielding_verb(clause: Clause) -> bool:
    is_of_thing = any(
        one.noun.has(Tag.NOUN) and not (one.link or one.part or one.noun.has(Tag.SOMEONE)) for one in clause.complements
    )
    return not _is_reflexive(clause) and (
        not is_of_thing or any(one.noun.has(Tag.SOMEONE) for one in clause.complements)
    )


@pattern(PROTECT, 0.85, Tag.SCREEN, Tag.STEAD, Tag.SHIELD)
def standing_in_front(clause: Clause) -> bool:
    is_wrapped = _deals(clause, Tag.SHIELD) and not clause.does(Tag.WOUND, Tag.WIELD) and not clause.has(Tag.BLOW)
    if is_wrapped and any(
        one.noun.has(Tag.SOMEONE) and one.hangs_on(Tag.COIL, Tag.AIM, Tag.PURPOSE) for one in clause.complements
    ):
        return True
    is_placed = clause.does(Tag.STAND, Tag.RUSH, Tag.DODGE, Tag.APPROACH) or clause.has(Tag.GUARD)
    is_before = _has(clause, Tag.SCREEN, Tag.SOMEONE, Tag.STRESSED, Tag.OBJECT) and not (
        clause.subject and clause.subject.has(*THINGS) and not clause.has(Tag.SOMEONE)
    )
    return (is_placed and is_before) or (
        clause.has(Tag.STEAD) and not clause.does(Tag.WOUND, Tag.STAND, Tag.PASS, Tag.WIELD)
    )


@pattern(YIELD, 1.1, Tag.YIELD)
def surrender(clause: Clause) -> bool:
    return not (_has(clause, Tag.AIM, Tag.THING) or (clause.does(Tag.LEAVE) and clause.complements))


@pattern(YIELD, 0.9, Tag.SURRENDER, Tag.LEAVE, line=True)
def giving_up(clause: Clause) -> bool:
    return clause.has(Tag.SURRENDER) or not clause.complements


@pattern(YIELD, 0.46, Tag.SUBMIT)
def hands_up(clause: Clause) -> bool:
    return not clause.has(Tag.SOMEONE) or not any(one.noun.has(Tag.SOMEONE) for one in clause.complements)


@pattern(FLEE, 0.95, Tag.FLEE)
def flight(clause: Clause) -> bool:
    return not any(
        one.noun.has(*ARMS, Tag.BODY) and not one.hangs_on(Tag.OF, Tag.BESIDE) for one in clause.complements[:1]
    )


@pattern(FLEE, 0.7, Tag.EXIT)
def making_for_the_exit(clause: Clause) -> bool:
    is_going = clause.verb is None or clause.does(
        Tag.RUSH, Tag.APPROACH, Tag.TRY, Tag.TAKE, Tag.DASH, Tag.CHORE, Tag.VAGUE, Tag.STAND
    )
    return (
        is_going
        and not clause.has(Tag.IS, Tag.HAD)
        and not (clause.subject and clause.subject.has(Tag.EXIT) and not clause.is_lone_noun)
    )


@pattern(FLEE, 0.6, Tag.DASH, line=True)
def running_off(clause: Clause) -> bool:
    return clause.role is Role.MAIN and all(
        one.hangs_on(Tag.BY) or (one.hangs_on(Tag.AIM) and not one.noun.has(Tag.SOMEONE)) for one in clause.complements
    )


@pattern(FLEE, 0.47, Tag.SCAMPER)
def running_for_it(clause: Clause) -> bool:
    """`je cours`, `il file entre les sapins`."""
    is_fast = not clause.complements or not clause.does(Tag.LEAD)
    return (
        is_fast
        and clause.role is Role.MAIN
        and Tag.GERUND not in clause.moods
        and running_somewhere(clause)
        and not _at_unknown(clause)
    )


@pattern(FLEE, 0.25, Tag.DASH)
def running_somewhere(clause: Clause) -> bool:
    return not any(
        one.noun.has(Tag.SOMEONE, Tag.BODY, Tag.STRESSED, *ARMS) or one.hangs_on(Tag.SHELTER)
        for one in clause.complements
    ) and not (clause.subject and clause.subject.has(*THINGS))


@pattern(DEFEND, 0.55, Tag.DODGE, Tag.BLOCK, Tag.PROTECT)
def parry_or_cover(clause: Clause) -> bool:
    is_covered = clause.has(Tag.REFLEXIVE) or any(one.noun.has(Tag.BODY) and not one.link for one in clause.complements)
    is_own = (
        clause.does(Tag.PROTECT)
        and is_covered
        and not any(one.noun.has(Tag.SOMEONE, Tag.OBJECT) for one in clause.complements)
    )
    return clause.does(Tag.DODGE) or _blocks(clause) or is_own


@pattern(DEFEND, 0.45, Tag.GUARD, Tag.SHELTER, Tag.SHIELD)
def guard_or_shelter(clause: Clause) -> bool:
    is_behind = any(
        one.hangs_on(Tag.SHELTER) and not one.noun.has(Tag.SOMEONE, Tag.BODY, Tag.STRESSED, Tag.BLOW)
        for one in clause.complements
    )
    is_raised = clause.has(Tag.SHIELD) and clause.does(Tag.STAND, Tag.RAISE, Tag.DEED)
    is_guard = _deals(clause, Tag.GUARD) or _has(clause, Tag.AIM, Tag.GUARD)
    return (
        is_raised
        or (is_guard and not clause.does(Tag.PERCEIVE, Tag.WOUND))
        or (is_behind and clause.does(Tag.RUSH, Tag.STAND) and not clause.has(Tag.UNDER))
    )


@pattern(DEFEND, 0.33, Tag.BRACE)
def on_guard(clause: Clause) -> bool:
    return not _on_thing(clause)


@pattern(OTHER, 0.5, Tag.DEED)
def other_deed(clause: Clause) -> bool:
    return clause.verb is not None


@pattern(OTHER, 0.24, Tag.CHORE, Tag.TRY, Tag.SPELL)
def chore(clause: Clause) -> bool:
    is_tried = clause.does(Tag.TRY) and any(token.is_unknown for token in clause.tokens)
    return (
        clause.does(Tag.CHORE) or is_tried or (clause.does(Tag.WIELD) and _deals(clause, Tag.SPELL))
    ) and not _at_someone(clause)


@pattern(PASS, 0.55, Tag.PASS, Tag.NOTHING)
def doing_nothing(clause: Clause) -> bool:
    if clause.verb is None:
        return clause.tokens[0].has(Tag.NOTHING) and all(
            token.has(Tag.NOTHING, Tag.FILLER, Tag.THING) for token in clause.tokens
        )
    return (
        clause.does(Tag.PASS)
        and (" " in clause.verb.word or not clause.complements)
        and not any(token.is_unknown for token in clause.tokens[-1:])
    )


@pattern(PASS, 0.22, Tag.WATCH)
def looking_on(clause: Clause) -> bool:
    return clause.role is not Role.SUBORDINATE
