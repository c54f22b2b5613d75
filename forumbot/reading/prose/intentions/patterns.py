"""The ways in which a clause tells an action. Each has its examples in the language's `prose_story.toml`.

A pattern is a row of cues that the clause must show: `a|b` is either, and `!a` its absence. It only proposes, and may
be broad: how much it counts, and its exceptions, are the scorer's.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from forumbot.reading.prose.intentions.clauses import Clause, Complement, Role
from forumbot.reading.prose.intentions.phrases import ARMS, PREPOSITIONS, THINGS
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, MANOEUVRE, OTHER, PASS, PROTECT, SHOOT, YIELD

HOSTILE, CARING = (ATTACK, SHOOT, MANOEUVRE), (PROTECT, HEAL)

_FORCE = "does:wield|does:rush|does:try|does:approach|does:lead|does:wound|does:pull|does:unknown|at_foe"
_TABLE = (
    ("shooting_verb", SHOOT, "does:shoot"),
    ("trigger_pulled", SHOOT, "does:pull at_foe|alone|has:shot|of:ranged|to:ranged !has:blow !has:object"),
    ("shot_sent", SHOOT, f"deals:shot {_FORCE}"),
    ("gun_used", SHOOT, "deals:ranged|subject:ranged does:bang|at_someone"),
    ("readying_a_shot", SHOOT, "does:ready !reflexive"),
    ("wounding_verb", ATTACK, "does:wound !on_thing !on_self !has:harmless"),
    ("blow_dealt", ATTACK, f"deals:blow {_FORCE} !has:harmless"),
    (
        "weapon_driven",
        ATTACK,
        "deals:weapon|deals:fist|has:teeth at_foe|has:indirect|at_unknown|to:someone !does:perceive",
    ),
    ("spell_sent", ATTACK, "deals:spell at_someone|at_foe|at_unknown"),
    ("onslaught", ATTACK, "does:rush has:onto|aim:someone|aim:pronoun|aim:body|aim:unknown"),
    ("thing_sent", ATTACK, "does:wield at_foe !reflexive !has:remedy !has:injury !has:harmless"),
    ("hand_on_a_body", ATTACK, "has:body has:indirect|has:you|part:body !has:remedy !has:injury !does:perceive"),
    ("closing_in", ATTACK, "does:rush|does:approach aim:someone|toward:someone|aim:pronoun|toward:pronoun"),
    ("once_more", ATTACK, "does:repeat !on_thing"),
    ("target_pointed_out", ATTACK, "does:unknown|pointer equals:someone|against:someone|aim:someone|pointer"),
    ("grappling_verb", MANOEUVRE, "does:manoeuvre|does:compel at_someone|alone !reflexive !has:injury"),
    ("hold_or_trip", MANOEUVRE, "deals:grip|has:ground at_someone|does:try !reflexive"),
    ("snatching", MANOEUVRE, "does:mild direct:someone part:thing|part:unknown|part:weapon|part:ranged"),
    ("seizing", MANOEUVRE, "does:take|does:pull|does:hurl at_someone !at_foe !reflexive"),
    ("hold_as_a_goal", MANOEUVRE, "does:manoeuvre role:goal !reflexive"),
    ("healing_verb", HEAL, "does:heal"),
    ("remedy_given", HEAL, "has:remedy !has:is !does:perceive"),
    ("wound_dressed", HEAL, "has:injury does:apply|does:wield|does:unknown !subject:injury"),
    ("shielding_verb", PROTECT, "does:protect !reflexive !on_thing"),
    ("standing_in_front", PROTECT, "screen:someone|screen:pronoun|has:stead"),
    ("shield_over_a_friend", PROTECT, "deals:shield at_foe|facing:someone|to:someone"),
    ("surrender", YIELD, "does:yield|has:surrender"),
    ("hands_up", YIELD, "does:submit"),
    ("arms_laid_down", YIELD, "does:leave|does:apply|does:hurl direct:weapon|direct:ranged !at_foe"),
    ("flight", FLEE, "does:flee !direct:blow !direct:weapon"),
    ("making_for_the_exit", FLEE, "has:exit !has:is"),
    ("running_off", FLEE, "does:dash !has:someone !has:body !shelter:thing"),
    ("parry", DEFEND, "does:dodge"),
    ("blow_blocked", DEFEND, "does:block direct:blow|direct:weapon|direct:shot|direct:spell|part:weapon|alone"),
    ("guard_raised", DEFEND, "has:guard|does:brace|deals:shield"),
    ("taking_cover", DEFEND, "does:rush|does:stand shelter:thing|shelter:unknown"),
    ("other_deed", OTHER, "does:deed"),
    ("chore", OTHER, "does:chore !at_someone"),
    ("doing_nothing", PASS, "does:pass|has:nothing !at_someone !has:has"),
    ("not_stirring", PASS, "denied:stir|denied:nothing"),
    ("looking_on", PASS, "does:watch"),
)
_FORMS = {Tag.VERB, Tag.FINITE, Tag.INFINITIVE, Tag.PARTICIPLE, Tag.PAST, Tag.GERUND, Tag.BYGONE, Tag.WISHED}
_LINKS = frozenset({*PREPOSITIONS, Tag.SCREEN, Tag.COIL, Tag.EQUALS, Tag.AGAINST, Tag.BY})
_PERSONAL = frozenset({"someone", "pronoun", "body"})
_THINGS = frozenset(THINGS)


@dataclass(frozen=True, slots=True)
class Pattern:
    name: str
    action: str
    needs: tuple[frozenset[str], ...]
    bars: frozenset[str]


PATTERNS = tuple(
    Pattern(
        name,
        action,
        tuple(frozenset(cue.split("|")) for cue in row.split() if cue[0] != "!"),
        frozenset(cue[1:] for cue in row.split() if cue[0] == "!"),
    )
    for name, action, row in _TABLE
)


def matching(cues: set[str]) -> list[Pattern]:
    return [
        one
        for one in PATTERNS
        if not one.needs[0].isdisjoint(cues) and one.bars.isdisjoint(cues) and not any(map(cues.isdisjoint, one.needs))
    ]


def outweighed(told: Mapping[Clause, list[Pattern]], *, has_manoeuvres: bool) -> list[Clause]:
    """Of the clauses of a plain sentence, those that only serve its blow.

    A shot is a shot, whatever it is for. Any other blow wounds unless its goal is a grip and no wound.
    """
    kinds = {clause: {one.action for one in patterns} & {*HOSTILE} for clause, patterns in told.items()}
    means = [clause for clause in told if kinds[clause] and clause.role is Role.MAIN and clause.target]
    goals = [clause for clause in told if means and clause.role is Role.GOAL and clause.start > means[0].start]
    if any(SHOOT in kinds[clause] for clause in means):
        return goals
    wounds = [clause for clause in goals if clause.does(Tag.WOUND) and ATTACK in kinds[clause]]
    grips = [clause for clause in goals if clause.does(Tag.MANOEUVRE) and MANOEUVRE in kinds[clause]]
    is_struck = not has_manoeuvres and any(clause.does(Tag.WOUND) for clause in means)
    deciding, kind = (wounds, ATTACK) if wounds or is_struck else (grips, MANOEUVRE)
    others = [clause for clause in means if deciding and kind not in kinds[clause] and clause.start < deciding[0].start]
    return [*others, *(clause for clause in goals if clause not in deciding and told[clause])]


def shape(clause: Clause) -> set[str]:
    """What a clause shows, in no language's words: `does:wield`, `direct:weapon`, `aim:body`, `role:goal`."""
    classes = clause.verb.tags - _FORMS if clause.verb else {"unknown"}
    verb, noun = ("denied", "denied") if Tag.NEGATION in clause.moods else ("does", "has")
    cues = {f"role:{clause.role}", *(f"mood:{mood}" for mood in clause.moods), *(f"{verb}:{one}" for one in classes)}
    cues.update(f"{noun}:{tag}" for tag in clause.tags)
    if verb == "does":
        cues.update(_complements(clause), _bearing(clause))
    return cues


def kinds(noun: Token) -> frozenset[str]:
    if noun.has(Tag.SOMEONE) or not noun.has(Tag.NOUN):
        return frozenset({"someone" if noun.has(Tag.SOMEONE) else "pronoun"})
    return noun.tags & _THINGS or frozenset({"unknown"})


def links(complement: Complement) -> frozenset[str]:
    return complement.link.tags & _LINKS if complement.link else frozenset({"direct"})


def _complements(clause: Clause) -> Iterator[str]:
    """One `deals` what is one's own to deal: `un crochet`, `son poing`; not `le coup de Roche`."""
    owned = [one.part for one in clause.complements if one.part and one.noun.has(Tag.SOMEONE)]
    dealt = [clause.subject] if clause.subject else []
    yield from (f"subject:{kind}" for noun in dealt for kind in noun.tags & _THINGS)
    for one in clause.complements:
        yield from (f"{link}:{kind}" for link in links(one) for kind in kinds(one.noun))
        yield from (f"part:{kind}" for kind in (kinds(one.part) if one.part in owned and one.part else ()))
        dealt += [one.noun] if not one.link or one.hangs_on(Tag.OF, Tag.BESIDE) else []
    yield from (f"deals:{tag}" for noun in dealt if noun not in owned for tag in noun.tags & {*ARMS, Tag.SHIELD})


def _bearing(clause: Clause) -> Iterator[str]:
    """Whether it bears on a person or a body, goes `sur` or `dans` one, or is done to a thing or to oneself."""
    target, complements = clause.target, clause.complements
    is_personal = target is not None and bool(target.part or kinds(target.noun) & _PERSONAL)
    is_mine = clause.has(Tag.ME) and (clause.subject is None or clause.subject.has(Tag.FIRST))
    is_reflexive = is_mine or clause.has(Tag.REFLEXIVE)
    means = {"pronoun", "blow", "body", *(["weapon", "fist"] if clause.does(Tag.THRUST) else [])}
    found = {
        "at_someone": is_personal,
        "at_unknown": target is not None and not is_personal and target.hangs_on(Tag.AIM, Tag.TOWARD),
        "at_foe": clause.has(Tag.ONTO) or any(map(_is_at_foe, complements)),
        "on_thing": not is_personal and any(not (one.link or kinds(one.noun) & means) for one in complements),
        "alone": not (complements or is_reflexive),
        "reflexive": is_reflexive,
        "on_self": is_reflexive and not clause.has(Tag.SOMEONE),
    }
    return (cue for cue, is_so in found.items() if is_so)


def _is_at_foe(one: Complement) -> bool:
    is_sent = one.hangs_on(Tag.AIM, Tag.TOWARD, Tag.EQUALS, Tag.COIL)
    is_at_body = one.link is not None and one.is_aimed_at and (one.part or one.noun).has(Tag.BODY)
    return (is_sent or is_at_body) and bool(kinds(one.noun) & _PERSONAL) and not one.noun.has(Tag.MY)
