"""Lays a reply out: a line for each exchange, then how the intentions were read, then the sums, folded."""

from collections.abc import Mapping

from adapters.tree import Node, own_text
from forumbot.messages import exchanges, fighters
from forumbot.messages.phrasing import Voice
from forumbot.messages.styles import bold, heading, joined, lines, small_print, span
from forumbot.model.events import Settled
from rules.scene import PASS, Pairing


class Story:
    def __init__(self, sides: Mapping[str, str]) -> None:
        """`sides` gives each fighter's side."""
        self._sides = sides
        self._sections: list[Node] = []
        self._lines: list[Node] = []
        self._readings: dict[str, Node] = {}
        self._workings: list[tuple[Node, Node]] = []  # each with its label
        self._has_step = False  # among the lines in hand
        self._voice: Voice | None = None  # of the exchanges whose readings and sums are still to come

    def add_line(self, line: Node) -> None:
        self._lines.append(line)

    def add_section(self, section: Node | None) -> None:
        if section:
            self._end_paragraph()
            self._sections.append(section)

    def add_step(self, voice: Voice, event: Settled) -> None:
        if event.is_repeat:
            return
        telling, title = exchanges.settled(voice, event), exchanges.title(voice, event)
        self._voice = voice
        if telling.story or event.pairing:
            if not self._has_step:
                self._set_lines_apart()
            self._has_step = True
            self._lines.append(span(heading(title), " · " if telling.story else ".", joined(telling.story, " ")))
        if telling.workings:
            label = voice.say("exchange.number", number=event.exchange) if event.exchange else title
            self._workings.append((label, joined(telling.workings, " ")))
        if event.shows_intentions and event.pairing:
            self._note_readings(voice, event, event.pairing)

    def _note_readings(self, voice: Voice, event: Settled, pairing: Pairing) -> None:
        """With no winner, the line opens on the pairing, which may say it all."""
        opening = "" if event.outcome and event.outcome.winner else own_text(exchanges.pairing(voice, pairing))
        for name, meant in event.intentions.items():
            if meant.action != PASS and (event.outcome or (name == pairing.fighters[0] and meant.goal)):
                reading = fighters.intention(voice, name, meant)
                if own_text(reading) != opening:
                    self._readings.setdefault(name, reading)

    def sections(self) -> tuple[Node, ...]:
        self._end_paragraph(is_last=True)
        return tuple(self._sections)

    def _end_paragraph(self, *, is_last: bool = False) -> None:
        """Sums with no story, such as initiative, wait: a reply never opens on them."""
        voice = self._voice
        if voice and (self._lines or is_last):
            self._lines += self._read_back(voice)
            if self._workings:
                is_alone = len(self._workings) == 1
                shown = (sums if is_alone else span(bold(label), " · ", sums) for label, sums in self._workings)
                self._lines.append(small_print(voice.text("exchange.workings"), lines(shown)))
            self._readings, self._workings, self._voice = {}, [], None
        self._set_lines_apart()

    def _set_lines_apart(self) -> None:
        self._sections += [lines(self._lines)] if self._lines else []
        self._lines, self._has_step = [], False

    def _read_back(self, voice: Voice) -> list[Node]:
        """No step 2 has shown these, and a misreading must be seen: they are as large as the story."""
        by_side: dict[str, list[Node]] = {}
        for name, reading in self._readings.items():
            by_side.setdefault(self._sides.get(name, ""), []).append(reading)
        shown = span(joined((reading for side in by_side.values() for reading in side), " · "), ".")
        label = bold(voice.say("exchange.readings" if len(self._readings) > 1 else "exchange.reading"))
        return [voice.labelled(label, shown)] if self._readings else []
