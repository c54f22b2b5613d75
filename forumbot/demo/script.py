"""What the demo's GM and players post. They answer the fight as it stands, and never choose a die."""

from collections.abc import Callable, Iterator
from typing import Any

from forumbot.languages import Language, load
from forumbot.model.fight import Fight

FENCER, APOTHECARY = "Maëlle", "Tobias"
_ROLES = {FENCER: "fencer", APOTHECARY: "apothecary", "Corvin": "duellist", "Brémond": "brute"}

Line = tuple[str, str]
"""An author and a text."""


class Script:
    """Each side is the favourite of one exchange, so one round usually shows both step 4 and step 5.

    If it does not, the GM opens a second with a modifier that no die can make up for. That round is all manoeuvres,
    and no first blow can fell anyone, so the fight is always left open.
    """

    def __init__(self, language: Language, fight: Callable[[], Fight], throw_d10: Callable[[], int]) -> None:
        """`fight` gives the fight once the bot has answered the last line; `throw_d10` is a player's own die."""
        self._words = load(language, "demo")
        self._gm: str = self._words["board"]["gm"]
        self._fight, self._throw_d10 = fight, throw_d10
        self._yet_to_win = ["players", "gm"]

    def lines(self) -> Iterator[Line]:
        words = self._words
        yield self._gm, words["story"]["opening"]
        yield from self._round(words["round_1"], [])
        if self._yet_to_win:
            yield from self._round(words["round_2"], [words["rulings"][side] for side in self._yet_to_win])
        invitation = words["story"]["invitation"].format(example=words["story"]["example"])
        yield APOTHECARY, words["last_round"]["apothecary"]
        yield self._gm, f"{words['last_round']['gm']}\n\n{invitation}"

    def _round(self, texts: dict[str, Any], rulings: list[str]) -> Iterator[Line]:
        yield self._gm, "\n\n".join([texts["gm"], *rulings])
        yield FENCER, texts["fencer"]
        yield APOTHECARY, texts["apothecary"]
        for roller in (FENCER, APOTHECARY):
            yield roller, texts["request"] if roller == FENCER else texts["result"].format(face=self._throw_d10())
            fight = self._fight()
            if fight.awaited_step in (4, 5):
                winner, is_player = fight.awaited[0], fight.awaited_step == 5
                self._yet_to_win = [side for side in self._yet_to_win if side != ("players" if is_player else "gm")]
                yield winner if is_player else self._gm, texts["won"][_ROLES[winner]]
