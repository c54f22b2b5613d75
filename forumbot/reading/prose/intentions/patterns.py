"""The ways in which a clause tells an action. Each has its examples in the language's `prose_story.toml`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from forumbot.reading.prose.intentions.clauses import Clause, Role
from forumbot.reading.prose.intentions.phrases import ARMS, THINGS
from forumbot.reading.prose.words.tags import Tag
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, MANOEUVRE, OTHER, PASS, PROTECT, SHOOT, YIELD

HOSTILE = (ATTACK, SHOOT, MANOEUVRE)

Test = Callable[[Clause], bool]


@dataclass(frozen=True, slots=True)
class Pattern:
    name: str
    action: str
    strength: float  # 1 for a clause that can mean nothing else
    matches: Test
    is_vague: bool = False  # it does not say with what, so another clause or the weapon in hand decides
    needs_line: bool = False  # it only holds in an action line


PATTERNS: list[Pattern] = []


def matching(clause: Clause, *, is_line: bool) -> Iterator[Pattern]:
    """For each kind of action, the first pattern that fits."""
    seen = {ATTACK} if clause.has(Tag.HARMLESS) and not clause.has(Tag.WEAPON, Tag.FIST) else set()
    for one in PATTERNS:
        kind = ATTACK if one.action in HOSTILE else one.action
        if kind not in seen and (is_line or not one.needs_line) and one.matches(clause):
            seen.add(kind)
            yield one


def pattern(
    action: str, strength: float, *, is_vague: bool = False, needs_line: bool = False
) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        PATTERNS.append(Pattern(test.__name__, action, strength, test, is_vague, needs_line))
        return test

    return register


def _at_someone(clause: Clause) -> bool:
    """A person or a body, and not only an unknown word."""
    target = clause.target
    if target is None or clause.has(Tag.HARMLESS):
        return False
    is_thing = target.noun.has(Tag.OBJECT) and clause.does(Tag.WIELD) and not clause.does(Tag.WOUND, Tag.MANOEUVRE)
    is_person = target.noun.has(Tag.SOMEONE, Tag.BODY) or not target.noun.has(Tag.NOUN) or target.part is not None
    return (is_person and not is_thing) or _is_aimed(clause, Tag.BODY)


def _is_aimed(clause: Clause, *kinds: Tag) -> bool:
    """Something goes `sur`, `dans` or `vers` one of these."""
    return not clause.has(Tag.HARMLESS) and any(
        one.hangs_on(Tag.AIM, Tag.TOWARD, Tag.EQUALS, Tag.COIL, *([Tag.TO] if one.noun.has(Tag.BODY) else []))
        and (one.noun.has(*kinds) or (Tag.SOMEONE in kinds and not one.noun.has(Tag.NOUN)))
        and not one.noun.has(Tag.MY)
        for one in clause.complements
    )


def _at_foe(clause: Clause) -> bool:
    return _is_aimed(clause, Tag.SOMEONE, Tag.BODY) or clause.has(Tag.ONTO)


def _at_unknown(clause: Clause) -> bool:
    return clause.target is not None and clause.target.hangs_on(Tag.AIM, Tag.TOWARD)


def _on_thing(clause: Clause) -> bool:
    """`pousse la porte`."""
    is_thing = any(
        one.noun.has(Tag.NOUN) and not one.noun.has(Tag.BLOW) and not one.part and not one.hangs_on(Tag.OF, Tag.BESIDE)
        for one in clause.complements
    )
    return (is_thing or clause.has(Tag.HARMLESS)) and not _at_someone(clause)


def _is_open(clause: Clause) -> bool:
    """Its verb, if it is known at all, can carry a blow."""
    if clause.verb is None:
        is_pose = (
            clause.subject is not None
            and clause.subject.has(Tag.DEFINITE, Tag.HIS, Tag.MY)
            and clause.has_own_subject
            and not clause.has(Tag.SOMEONE)
            and " " not in clause.subject.word
        )
        return not (is_pose or clause.has(Tag.IS, Tag.HAD))  # `sa pelle sur l'épaule`
    return clause.does(Tag.WIELD, Tag.RUSH, Tag.TRY, Tag.APPROACH, Tag.LEAD, Tag.WOUND, Tag.PULL)


def _deals(clause: Clause, *kinds: Tag) -> bool:
    """One of these is the author's to deal: `un crochet`, `son poing`; not `le coup de Roche`."""
    owned = [one.part for one in clause.complements if one.part and one.noun.has(Tag.SOMEONE)]
    nouns = [one.noun for one in clause.complements if not one.hangs_on(Tag.AIM, Tag.TOWARD, Tag.FACING, Tag.SHELTER)]
    return any(
        noun.has(*kinds) and not any(noun is part for part in owned)
        for noun in (*nouns, *filter(None, [clause.subject]))
    )


def _blocks(clause: Clause) -> bool:
    """`bloque la lame`."""
    blocked = [one.noun for one in clause.complements if not one.link and not one.noun.has(Tag.MY)]
    is_blow = any(noun.has(Tag.BLOW, Tag.SHOT) or (noun.has(Tag.WEAPON) and not noun.has(Tag.HIS)) for noun in blocked)
    return clause.does(Tag.BLOCK) and (is_blow or not (blocked or clause.does(Tag.MILD)))


def _is_reflexive(clause: Clause) -> bool:
    """`il se blesse`; but the `me` of `il me frappe` is a target."""
    subject = clause.subject
    return clause.has(Tag.REFLEXIVE) or (clause.has(Tag.ME) and (subject is None or subject.has(Tag.FIRST)))


@pattern(SHOOT, 1)
def shooting_verb(clause: Clause) -> bool:
    if not clause.does(Tag.PULL):
        return clause.does(Tag.SHOOT)
    is_alone = not clause.complements and not _is_reflexive(clause)
    is_armed = clause.has(Tag.SHOT) or any(one.link and one.noun.has(Tag.RANGED) for one in clause.complements)
    return (
        not clause.has(Tag.BLOW)
        and (is_alone or is_armed or _at_foe(clause) or (_at_unknown(clause) and not _on_thing(clause)))
        and not clause.has(Tag.OBJECT)
    )


@pattern(SHOOT, 0.9)
def shot_sent(clause: Clause) -> bool:
    if _deals(clause, Tag.SHOT):
        return _is_open(clause) and (
            _at_someone(clause) or clause.does(Tag.WIELD) or _at_unknown(clause) or clause.has(Tag.NAME)
        )
    return (
        _deals(clause, Tag.RANGED)
        and clause.verb is not None
        and _is_open(clause)
        and _at_someone(clause)
        and not clause.has(Tag.WEAPON, Tag.BLOW)
        and (clause.does(Tag.VAGUE) or not clause.does(Tag.WOUND))
    )


@pattern(MANOEUVRE, 0.9)
def hold_or_trip(clause: Clause) -> bool:
    is_floored = clause.has(Tag.GROUND) and clause.does(Tag.WIELD, Tag.WOUND, Tag.PULL) and not clause.has(*ARMS)
    if is_floored and not _is_reflexive(clause):
        return clause.has(Tag.OBJECT, Tag.SOMEONE)
    return (
        _deals(clause, Tag.GRIP)
        and (_is_open(clause) or clause.does(Tag.ASIDE))
        and (_at_someone(clause) or clause.does(Tag.TRY))
    )


@pattern(ATTACK, 1, is_vague=True)
def attack_by_any_means(clause: Clause) -> bool:
    return clause.does(Tag.VAGUE) and wounding_verb(clause) and not clause.has(*ARMS)


@pattern(ATTACK, 1)
def wounding_verb(clause: Clause) -> bool:
    return clause.does(Tag.WOUND) and not _on_thing(clause) and not (_is_reflexive(clause) and not _at_foe(clause))


@pattern(ATTACK, 0.9)
def blow_dealt(clause: Clause) -> bool:
    is_dealt = clause.does(Tag.WIELD, Tag.TRY) and not _on_thing(clause)
    return _deals(clause, Tag.BLOW) and _is_open(clause) and (_at_someone(clause) or is_dealt)


@pattern(ATTACK, 0.9)
def weapon_driven(clause: Clause) -> bool:
    can_drive = _is_open(clause) or (
        clause.does(Tag.MANOEUVRE) and not clause.has(Tag.OBJECT) and _is_aimed(clause, Tag.BODY)
    )
    is_sought = clause.does(Tag.TRY) and _at_someone(clause)
    is_dative = clause.does(Tag.WIELD) and clause.has(Tag.INDIRECT)
    return _deals(clause, Tag.WEAPON, Tag.FIST) and can_drive and (_at_foe(clause) or is_sought or is_dative)


@pattern(ATTACK, 0.9, is_vague=True)
def spell_sent(clause: Clause) -> bool:
    return _deals(clause, Tag.SPELL) and (_is_open(clause) or clause.does(Tag.DEED)) and _at_someone(clause)


@pattern(MANOEUVRE, 0.9)
def grappling_verb(clause: Clause) -> bool:
    if not clause.does(Tag.MANOEUVRE, Tag.COMPEL) or _is_reflexive(clause) or clause.has(Tag.INJURY):
        return False
    return not _blocks(clause) and (_at_someone(clause) or not (clause.complements or clause.does(Tag.COMPEL)))


@pattern(MANOEUVRE, 0.65)
def seizing(clause: Clause) -> bool:
    target = clause.target
    is_held = (
        target is not None
        and (target.link is None or (target.hangs_on(Tag.TO) and clause.does(Tag.TAKE)))
        and not (target.noun.has(Tag.OBJECT) and clause.has(*ARMS))
    )
    is_own = target is not None and target.noun.has(Tag.BODY) and not clause.has(Tag.INDIRECT)
    return (
        clause.does(Tag.TAKE, Tag.PULL, Tag.HURL)
        and is_held
        and _at_someone(clause)
        and not is_own
        and (clause.does(Tag.TAKE) or not _at_foe(clause))
        and not _is_reflexive(clause)
        and not (clause.does(Tag.HURL) and clause.has(Tag.OBJECT, Tag.INDIRECT))
    )


@pattern(ATTACK, 0.75, is_vague=True)
def onslaught(clause: Clause) -> bool:
    is_onto = clause.has(Tag.ONTO) or any(
        one.hangs_on(Tag.AIM)
        and (
            one.noun.has(Tag.SOMEONE)
            or not one.noun.has(Tag.NOUN)
            or (one.noun.has(Tag.BODY) and one.noun.has(Tag.HIS, Tag.YOUR))
        )
        for one in clause.complements
    )
    is_dative = clause.has(Tag.INDIRECT, Tag.YOU) and clause.has(Tag.AIM)
    is_sought = (
        clause.does(Tag.TRY) and clause.target is not None and (clause.target.part or clause.target.noun).has(Tag.BODY)
    )
    return (
        is_sought
        or (clause.does(Tag.RUSH) and (is_onto or is_dative))
        or (is_onto and clause.has(Tag.AGAINST) and clause.does(Tag.HELP))
    )


@pattern(ATTACK, 0.65, is_vague=True)
def thing_sent(clause: Clause) -> bool:
    return clause.does(Tag.WIELD) and _at_foe(clause) and not _is_reflexive(clause)


@pattern(ATTACK, 0.9, is_vague=True, needs_line=True)
def foe_named_in_line(clause: Clause) -> bool:
    is_peaceful = clause.does(
        Tag.PERCEIVE,
        Tag.SPEAK,
        Tag.DODGE,
        Tag.LEAVE,
        Tag.FLEE,
        Tag.YIELD,
        Tag.DEED,
        Tag.PASS,
        Tag.HEAL,
        Tag.PROTECT,
        Tag.HELP,
    )
    is_move = clause.does(Tag.APPROACH, Tag.RUSH, Tag.STAND, Tag.ASIDE) and not clause.has(*ARMS)
    is_named = any(
        one.noun.has(Tag.SOMEONE) and (one is clause.target or (one.hangs_on(Tag.PURPOSE) and clause.has(*ARMS)))
        for one in clause.complements
    )
    return (
        is_named and not is_peaceful and not is_move and not clause.has(Tag.GUARD, Tag.REMEDY, Tag.HARMLESS, Tag.EXIT)
    )


@pattern(ATTACK, 0.45, is_vague=True)
def hand_on_a_body(clause: Clause) -> bool:
    """The verb is unknown, but it is done to somebody's body."""
    is_theirs = clause.has(Tag.INDIRECT, Tag.YOU) or any(
        one.part and one.part.has(Tag.BODY) and one.is_aimed_at and one.noun.has(Tag.SOMEONE)
        for one in clause.complements
    )
    is_limb = clause.subject is not None and clause.subject.has(*ARMS, Tag.BODY) and _at_foe(clause)
    return (
        (_is_open(clause) or clause.does(Tag.APPLY, Tag.STAND, Tag.ASIDE))
        and ((clause.has(Tag.BODY) and is_theirs) or is_limb)
        and not clause.has(Tag.HARMLESS)
    )


@pattern(ATTACK, 0.45, is_vague=True)
def blow_at_the_unknown(clause: Clause) -> bool:
    is_armed = clause.does(Tag.RUSH) or _deals(clause, *ARMS) or clause.does(Tag.WIELD)
    is_struck = (
        clause.does(Tag.WOUND)
        and clause.target is not None
        and not clause.target.noun.has(*THINGS)
        and not _is_reflexive(clause)
    )
    return is_struck or (
        is_armed
        and _is_open(clause)
        and _at_unknown(clause)
        and not clause.has(Tag.HARMLESS)
        and clause.target is not None
        and clause.target.hangs_on(Tag.AIM)
    )


@pattern(MANOEUVRE, 0.26)
def hold_on_the_unknown(clause: Clause) -> bool:
    return (
        clause.does(Tag.MANOEUVRE)
        and clause.target is not None
        and not _is_reflexive(clause)
        and not clause.has(Tag.INJURY)
    )


@pattern(ATTACK, 0.4, is_vague=True)
def something_tried_on_a_foe(clause: Clause) -> bool:
    is_tried = clause.does(Tag.TRY) or (clause.role is Role.GOAL and (clause.verb is None or clause.does(Tag.WIELD)))
    return is_tried and (_at_someone(clause) or clause.has(Tag.OBJECT))


@pattern(ATTACK, 0.3, is_vague=True)
def closing_in(clause: Clause) -> bool:
    is_bare_blow = clause.verb is None and _deals(clause, Tag.BLOW) and clause.has(Tag.INDEFINITE) and _is_open(clause)
    return (
        is_bare_blow
        or (clause.does(Tag.RUSH) and _is_aimed(clause, Tag.SOMEONE))
        or (clause.does(Tag.APPROACH) and _at_someone(clause) and clause.has(Tag.AIM))
    )


@pattern(HEAL, 1.1)
def healing_verb(clause: Clause) -> bool:
    return clause.does(Tag.HEAL)


@pattern(HEAL, 0.85)
def remedy_or_dressing(clause: Clause) -> bool:
    if clause.has(Tag.INJURY):
        return clause.does(Tag.APPLY) or (clause.does(Tag.VAGUE) and clause.does(Tag.MILD))
    return (
        clause.has(Tag.REMEDY)
        and (clause.verb is None or not clause.does(Tag.PERCEIVE, Tag.DODGE, Tag.WOUND))
        and not clause.has(Tag.IS, Tag.HAD)
    )


@pattern(PROTECT, 0.95)
def shielding_verb(clause: Clause) -> bool:
    is_own = any(one.noun.has(*THINGS) and one.link is None and not one.part for one in clause.complements)
    return (
        clause.does(Tag.PROTECT)
        and not _is_reflexive(clause)
        and (not is_own or (clause.has(Tag.SOMEONE) and any(one.noun.has(Tag.SOMEONE) for one in clause.complements)))
    )


@pattern(PROTECT, 0.8)
def standing_in_front(clause: Clause) -> bool:
    is_before = any(
        one.hangs_on(Tag.SCREEN) and one.noun.has(Tag.SOMEONE, Tag.STRESSED, Tag.OBJECT) for one in clause.complements
    )
    return is_before and (clause.does(Tag.STAND, Tag.RUSH, Tag.DODGE, Tag.APPROACH) or clause.has(Tag.GUARD))


@pattern(YIELD, 1.1)
def surrender(clause: Clause) -> bool:
    return clause.does(Tag.YIELD) and not _is_aimed(clause, Tag.THING)


@pattern(YIELD, 0.9, needs_line=True)
def giving_up(clause: Clause) -> bool:
    return clause.has(Tag.SURRENDER) or (clause.does(Tag.LEAVE) and not clause.complements)


@pattern(YIELD, 0.4)
def hands_up(clause: Clause) -> bool:
    return clause.does(Tag.SUBMIT)


@pattern(FLEE, 0.95)
def flight(clause: Clause) -> bool:
    return clause.does(Tag.FLEE) and not any(
        one.noun.has(*ARMS, Tag.BODY) and not one.hangs_on(Tag.OF, Tag.BESIDE) and not one.part
        for one in clause.complements[:1]
    )


@pattern(FLEE, 0.7)
def making_for_the_exit(clause: Clause) -> bool:
    return (
        clause.has(Tag.EXIT)
        and not clause.has(Tag.IS)
        and (clause.verb is None or clause.does(Tag.RUSH, Tag.APPROACH, Tag.TRY, Tag.TAKE))
    )


@pattern(FLEE, 0.6, needs_line=True)
def running_off(clause: Clause) -> bool:
    return clause.does(Tag.RUSH) and not clause.complements and clause.role is Role.MAIN


@pattern(DEFEND, 0.55)
def parry_or_cover(clause: Clause) -> bool:
    return (
        clause.does(Tag.DODGE)
        or _blocks(clause)
        or (clause.does(Tag.PROTECT) and clause.has(Tag.BODY, Tag.REFLEXIVE) and not _at_someone(clause))
    )


@pattern(DEFEND, 0.5)
def guard_or_shelter(clause: Clause) -> bool:
    is_behind = any(
        one.hangs_on(Tag.SHELTER) and not one.noun.has(Tag.SOMEONE, Tag.BODY, Tag.STRESSED, Tag.BLOW)
        for one in clause.complements
    )
    return (clause.has(Tag.GUARD) and not clause.does(Tag.PERCEIVE, Tag.WOUND)) or (
        is_behind and clause.does(Tag.RUSH, Tag.STAND)
    )


@pattern(DEFEND, 0.33)
def on_guard(clause: Clause) -> bool:
    return clause.does(Tag.BRACE)


@pattern(OTHER, 0.5)
def other_deed(clause: Clause) -> bool:
    return clause.does(Tag.DEED)


@pattern(OTHER, 0.28)
def chore(clause: Clause) -> bool:
    return clause.does(Tag.CHORE)


@pattern(OTHER, 0.3)
def something_tried(clause: Clause) -> bool:
    is_cast = clause.does(Tag.WIELD) and _deals(clause, Tag.SPELL)
    return (is_cast or (clause.does(Tag.TRY) and any(token.is_unknown for token in clause.tokens))) and not _at_someone(
        clause
    )


@pattern(PASS, 0.55)
def doing_nothing(clause: Clause) -> bool:
    is_whole = clause.verb is not None and (" " in clause.verb.word or clause.tokens[-1] is clause.verb)
    return (clause.does(Tag.PASS) and is_whole) or (clause.tokens[0].has(Tag.NOTHING) and not clause.verb)


@pattern(PASS, 0.22)
def looking_on(clause: Clause) -> bool:
    return clause.does(Tag.WATCH)
