"""Works out whom `lui`, `le voyou` or `son adversaire` stands for."""

from dataclasses import dataclass, replace

from forumbot.reading.prose.intentions.clauses import PREPOSITIONS
from forumbot.reading.prose.intentions.deeds import Deed
from forumbot.reading.prose.words.tokens import Token, holds
from rules.scene import Scene

REACH = 3  # how many sentences back a pronoun may point
MAX_REMEMBERED = 20
THREATENING = frozenset({"wound", "manoeuvre", "shoot", "rush", "approach", "flee"})


@dataclass(frozen=True, slots=True)
class Aim:
    names: tuple[str, ...] = ()
    is_unsure: bool = False  # `names` are only candidates
    is_inferred: bool = False  # from a pronoun or the context, not from a name


@dataclass(frozen=True, slots=True)
class _Mention:
    token: Token
    sentence: int
    is_engaged: bool = False  # comes at the author's fighter, rather than being merely spoken of
    is_faced: bool = False  # the author's fighter turns to them


class Antecedents:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sentence = 0
        self._mentions: list[_Mention] = []
        self._left: set[str] = set()  # fallen, left behind, or taken on by someone else
        self._thing = -1  # the last sentence in which the author's fighter handled a thing
        self._last_named: _Mention | None = None

    def next_sentence(self) -> None:
        self._sentence += 1

    def note(self, deed: Deed, is_own: bool) -> None:
        subject, tokens = deed.clause.subject.mention, deed.clause.tokens
        nouns = (deed.target, deed.faced)
        others = [
            token
            for token in tokens
            if token is not subject and (token.names or (token.has("foe", "other") and token in nouns))
        ]
        if named := [token for token in tokens if token.names and not (is_own and token is subject)]:
            self._last_named = _Mention(named[-1], self._sentence)
        if deed.clause.subject.person == "foe" and holds(tokens[:3], "foe", "other"):
            self._remember(next(token for token in tokens if token.has("foe", "other")))
        if subject and not is_own:
            self._note_subject(deed, subject)
        if ("leave" in deed.kinds and not deed.is_denied) or (tokens[0].has("instead") and deed.kinds & THREATENING):
            self._left.update(name for token in others for name in token.names)
            return
        for token in others:
            if token is deed.target or token is deed.faced:
                self._remember(token, is_engaged=is_own, is_faced=is_own)
            elif token.names and holds(tokens, "by") and is_own and holds(tokens, "adjective"):
                self._remember(token, is_engaged=True)  # `blessé par Roche, il…`
            elif token not in deed.spared or deed.is_denied:
                self._remember(token)
            elif "help" in deed.kinds and (
                npcs := [name for name in token.names if not self._scene.fighters[name].is_player]
            ):
                self._remember(replace(token, names=(*npcs,)))  # `s'interpose entre Éloïse et Roche`
        if is_own and (
            deed.has_thing
            or (not deed.target and holds(tokens, "indefinite", "weapon") and not tokens[0].has(*PREPOSITIONS))
        ):
            self._thing = self._sentence

    def _note_subject(self, deed: Deed, subject: Token) -> None:
        tokens = deed.clause.tokens
        if holds(tokens, "fall", "ground") and not deed.is_hostile and not deed.is_denied:
            self._left.update(subject.names)
        elif any(token is subject for token in tokens):
            is_enemy = not self._scene.fighters[subject.names[0]].is_player
            if is_enemy or not (deed.kinds & {"speak", "help"} or holds(tokens, "peril")):
                is_busy = bool(deed.target and deed.target.names and "special" not in deed.kinds)
                self._remember(subject, is_engaged=bool(deed.kinds & THREATENING) and (is_enemy or not is_busy))

    def _remember(self, token: Token, is_engaged: bool = False, is_faced: bool = False) -> None:
        self._mentions = [*self._mentions[-MAX_REMEMBERED:], _Mention(token, self._sentence, is_engaged, is_faced)]

    def are_allies(self, aim: Aim, actors: tuple[str, ...]) -> bool:
        return bool(aim.names) and not self._has_enemy(aim.names, actors)

    def _has_enemy(self, names: tuple[str, ...], actors: tuple[str, ...]) -> bool:
        fighters = self._scene.fighters
        return any(fighters[name].side != fighters[actors[0]].side for name in names)

    def aim(self, deed: Deed, actors: tuple[str, ...]) -> Aim:
        target = deed.target
        rival = self.named(deed.rival, actors) if deed.rival else Aim()
        if target is None:
            return Aim()
        if target.names:
            aim = self.named(target, actors)
            if self.are_allies(aim, actors) and self._has_enemy(rival.names, actors) and "wound" not in deed.kinds:
                return Aim(aim.names + rival.names, is_unsure=True)  # `arrache Éloïse aux mains de Roche`
            return aim
        if target.has("latter") and (latter := self.last_named(actors)).names:
            return latter
        if target.has("other"):
            return Aim(self._others(actors), is_unsure=True)
        is_handled = target.has("clitic") and self._thing == self._sentence
        if is_handled and (rival.names or target.has("feminine")):
            return rival if rival.names else self.engaged(actors)  # `saisit une chaise et la brise sur Roche`
        aim = self._unless_outdated(self._pronoun(target, actors), actors)
        is_thing = target.has("clitic") and ("wound" in deed.kinds or target.has("feminine"))
        return rival if not aim.names and is_thing else aim

    def _unless_outdated(self, aim: Aim, actors: tuple[str, ...]) -> Aim:
        """An enemy named since, even in passing, could be meant as well."""
        last, latter = self._last_named, self.last_named(actors)
        if not (last and aim.names and self._has_enemy(latter.names, actors)) or self._left.intersection(latter.names):
            return aim
        is_since = all(m.sentence < last.sentence for m in self._mentions if set(m.token.names) & set(aim.names))
        return Aim(tuple(dict.fromkeys(aim.names + latter.names)), True, True) if is_since else aim

    def named(self, mention: Token, actors: tuple[str, ...]) -> Aim:
        """`le voyou` is the one just spoken of, or the current opponent; `l'autre voyou` is not."""
        names = tuple(name for name in mention.names if name not in actors)
        if not mention.has("unsure") or mention.has("listed", "numbered"):
            return Aim(names, is_unsure=mention.has("unsure"))
        spoken_of = {m.token.names[0] for m in self._mentions if len(m.token.names) == 1}.intersection(names)
        known = spoken_of or {self._scene.fighters[actors[0]].opponent or ""}
        left = [name for name in names if name not in self._left and (name in known) != mention.has("other")]
        return Aim((*left,), is_inferred=True) if len(left) == 1 else Aim(names, is_unsure=len(names) > 1)

    def last_named(self, actors: tuple[str, ...]) -> Aim:
        """Whom `ce dernier` means."""
        last = self._last_named
        if last is None or self._sentence - last.sentence > 1:
            return Aim()
        token = replace(last.token, names=last.token.names[-1:]) if last.token.has("listed") else last.token
        return replace(self.named(token, actors), is_inferred=True)

    def _others(self, actors: tuple[str, ...]) -> tuple[str, ...]:
        seen = self._left.union(*(mention.token.names for mention in self._mentions))
        enemies = [enemy.name for enemy in self._scene.enemies(actors[0])]
        return tuple(name for name in enemies if name not in seen) or tuple(enemies)

    def engaged(self, actors: tuple[str, ...]) -> Aim:
        """The enemy that the actor has just faced, for a blow that names no target."""
        near = self._recent(actors, 1) or [mention for mention in self._recent(actors, REACH) if mention.is_faced]
        recent = [mention for mention in near if mention.is_engaged and self._has_enemy(mention.token.names, actors)]
        return self._among([m for m in recent if m.is_faced and m.sentence == self._sentence][-1:] or recent, actors)

    def _pronoun(self, word: Token, actors: tuple[str, ...]) -> Aim:
        is_noun = word.has("foe", "person")
        recent = self._recent(actors, 1 if is_noun else REACH)
        if recent and recent[-1].is_faced and recent[-1].sentence == self._sentence and not is_noun:
            return self._among(recent[-1:], actors)
        hostile = [m for m in recent if not m.token.names or self._has_enemy(m.token.names, actors)]
        is_hers = word.has("feminine") and any(m not in hostile and _agrees(word, m.token.names[0]) for m in recent)
        if is_noun or (hostile and hostile[-1].sentence == recent[-1].sentence and not is_hers):
            nearest = [mention for mention in hostile if mention.sentence == hostile[-1].sentence]
            engaged = [mention for mention in nearest if mention.is_engaged]
            return self._among(engaged or ([] if word.has("foe") else nearest), actors)
        latest = [mention for mention in recent if mention.sentence == recent[-1].sentence]
        if not latest or self._sentence - latest[0].sentence > 1:
            return Aim()
        return self._ally(word, latest, hostile, actors)

    def _ally(self, word: Token, latest: list[_Mention], hostile: list[_Mention], actors: tuple[str, ...]) -> Aim:
        """A pronoun turns a fighter on their own side only when little else could be meant."""
        latest = [mention for mention in latest if mention not in hostile] or latest
        aim = self._among([mention for mention in latest if mention.is_engaged] or latest, actors)
        is_faced = any(mention.is_faced for mention in latest)
        is_likely = any(mention.is_engaged for mention in latest) or any(_agrees(word, name) for name in aim.names)
        if not aim.is_unsure and (is_faced or (is_likely and not hostile)):
            return aim
        return Aim(tuple(dict.fromkeys(self._among(hostile, actors).names + aim.names)), True, True)

    def _recent(self, actors: tuple[str, ...], reach: int) -> list[_Mention]:
        gone = self._left.union(actors)
        near = [mention for mention in self._mentions if self._sentence - mention.sentence <= reach]
        return [mention for mention in near if not (mention.token.names and gone.issuperset(mention.token.names))]

    def _among(self, mentions: list[_Mention], actors: tuple[str, ...]) -> Aim:
        aims = [self.named(mention.token, actors) for mention in mentions if mention.token.names]
        names = tuple(dict.fromkeys(name for aim in aims for name in aim.names))
        return Aim(names, len(names) > 1, is_inferred=True)


def _agrees(pronoun: Token, name: str) -> bool:
    """A weak sign, used only to hold back from aiming at an ally: sheets do not give a gender."""
    looks_feminine = name.split()[0].lower().endswith(("e", "a"))
    return pronoun.has("feminine") if looks_feminine else pronoun.has("masculine")
