"""Works out whom `lui`, `le voyou` or `son adversaire` stands for."""

from dataclasses import dataclass

from forumbot.reading.prose.deeds import Deed
from forumbot.reading.prose.tokens import Token, holds
from rules.scene import Scene

REACH = 3  # how many sentences back a pronoun may point
MAX_REMEMBERED = 30


@dataclass(frozen=True, slots=True)
class Aim:
    names: tuple[str, ...] = ()
    is_unsure: bool = False  # `names` are only candidates
    is_inferred: bool = False  # from a pronoun or the context, not from a name


@dataclass(frozen=True, slots=True)
class _Mention:
    token: Token
    sentence: int
    is_engaged: bool  # faces the author's fighter, rather than being merely spoken of


class Antecedents:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sentence = 0
        self._mentions: list[_Mention] = []
        self._left: set[str] = set()  # fallen, or left behind
        self._thing = -1  # the last sentence in which the author's fighter handled a thing

    def next_sentence(self) -> None:
        self._sentence += 1

    def note(self, deed: Deed, is_own: bool) -> None:
        subject, tokens = deed.clause.subject.mention, deed.clause.tokens
        if subject and not is_own and any(token is subject for token in tokens):
            if holds(tokens, "fall", "ground"):
                self._left.update(subject.names)
            elif not deed.kinds & {"speak", "help"} and not holds(tokens, "peril"):
                self._remember(subject, bool(deed.kinds & {"wound", "manoeuvre", "shoot", "rush", "approach", "flee"}))
        elif subject and deed.clause.role == "relative" and holds(tokens, "fall", "ground"):
            self._left.update(subject.names)
        if "leave" in deed.kinds:
            self._left.update(name for token in deed.spared for name in token.names)
        for token in (deed.faced, deed.target):
            if token and (is_own or not subject) and token.has("name", "foe", "other"):
                self._remember(token, is_own or token is deed.faced)
        if not subject and deed.clause.subject.person == "nobody" and holds(tokens[:3], "foe", "other"):
            self._remember(next(token for token in tokens if token.has("foe", "other")), False)
        if is_own and deed.has_thing:
            self._thing = self._sentence

    def _remember(self, token: Token, is_engaged: bool) -> None:
        self._mentions = [*self._mentions[-MAX_REMEMBERED:], _Mention(token, self._sentence, is_engaged)]

    def are_allies(self, aim: Aim, actors: tuple[str, ...]) -> bool:
        return bool(aim.names) and not any(self._is_enemy(name, actors) for name in aim.names)

    def _is_enemy(self, name: str, actors: tuple[str, ...]) -> bool:
        return self._scene.fighters[name].side != self._scene.fighters[actors[0]].side

    def aim(self, deed: Deed, actors: tuple[str, ...]) -> Aim:
        target = deed.target
        if target is None:
            return Aim()
        if target.names:
            aim = self.named(target, actors)
            rival = self.named(deed.rival, actors) if deed.rival else Aim()
            if rival.names and self.are_allies(aim, actors) and not self.are_allies(rival, actors):
                return Aim(aim.names + rival.names, is_unsure=True)  # `arrache Éloïse aux mains de Roche`
            return aim
        if target.has("other"):
            return Aim(self._others(actors), is_unsure=True)
        if target.has("clitic") and not target.has("indirect") and self._thing == self._sentence:
            return self.engaged(actors)
        return self._pronoun(target, actors)

    def named(self, mention: Token, actors: tuple[str, ...]) -> Aim:
        names = tuple(name for name in mention.names if name not in actors)
        if not mention.has("unsure") or mention.has("listed", "numbered"):
            return Aim(names, is_unsure=mention.has("unsure"))
        recent = [m.token.names[0] for m in self._mentions if len(m.token.names) == 1 and m.token.names[0] in names]
        known = set(recent) or {self._scene.fighters[actors[0]].opponent} & set(names)
        if mention.has("other"):
            left = [name for name in names if name not in known | self._left]
        else:
            left = [name for name in names if name in known and name not in self._left]
        return Aim((*left,), is_inferred=True) if len(left) == 1 else Aim(names, is_unsure=len(names) > 1)

    def _others(self, actors: tuple[str, ...]) -> tuple[str, ...]:
        seen = self._left.union(*(mention.token.names for mention in self._mentions))
        enemies = [enemy.name for enemy in self._scene.enemies(actors[0])]
        return tuple(name for name in enemies if name not in seen) or tuple(enemies)

    def engaged(self, actors: tuple[str, ...]) -> Aim:
        """The enemy that the actor has just faced, for a blow that names no target."""
        recent = [mention for mention in self._recent(actors, 1) if mention.is_engaged]
        return self._among([m for m in recent if any(self._is_enemy(name, actors) for name in m.token.names)], actors)

    def _pronoun(self, word: Token, actors: tuple[str, ...]) -> Aim:
        is_noun = word.has("foe", "person")
        recent = self._recent(actors, 1 if is_noun else REACH)
        hostile = [m for m in recent if not m.token.names or any(self._is_enemy(n, actors) for n in m.token.names)]
        latest = [mention for mention in recent if mention.sentence == recent[-1].sentence]
        if is_noun or any(mention in hostile for mention in latest):
            nearest = [mention for mention in hostile if mention.sentence == hostile[-1].sentence]
            engaged = [mention for mention in nearest if mention.is_engaged]
            return self._among(engaged or ([] if word.has("foe") else nearest), actors)
        if not latest or self._sentence - latest[0].sentence > 1:
            return Aim()
        aim = self._among([mention for mention in latest if mention.is_engaged] or latest, actors)
        is_engaged = any(mention.is_engaged for mention in latest)
        if (is_engaged or (not hostile and _agrees(word, aim.names[0]))) and not aim.is_unsure:
            return aim
        return Aim(tuple(dict.fromkeys(aim.names + self._among(hostile, actors).names)), True, True)

    def _recent(self, actors: tuple[str, ...], reach: int) -> list[_Mention]:
        gone = self._left.union(actors)
        return [
            mention
            for mention in self._mentions
            if self._sentence - mention.sentence <= reach
            and not (mention.token.names and gone >= {*mention.token.names})
        ]

    def _among(self, mentions: list[_Mention], actors: tuple[str, ...]) -> Aim:
        aims = [self.named(mention.token, actors) for mention in mentions if mention.token.names]
        names = tuple(dict.fromkeys(name for aim in aims for name in aim.names))
        return Aim(names, len(names) > 1, is_inferred=True)


def _agrees(pronoun: Token, name: str) -> bool:
    """A weak sign, used only to hold back from aiming at an ally: sheets do not give a gender."""
    looks_feminine = name.split()[0].lower().endswith(("e", "a"))
    return pronoun.has("feminine") if looks_feminine else pronoun.has("masculine")
