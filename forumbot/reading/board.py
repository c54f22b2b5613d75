"""Reads the forum's own dice. Boards rename and translate every label, so only the shape counts:

Le membre 'NAME' a effectué l'action suivante : Lancer de dés
'D10' : 4, 7
'Attaque' : Coup critique
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from adapters.tree import Kind, Node
from forumbot.reading.moves import BoardRoll
from rules.dice import MAX_FACES, Dice
from rules.text import fold

MAX_LINE = 2000

_BOLD, _IMAGE = "\x01", "\x02"
_HEADER = re.compile(r"""[^'"‘“«]{0,60}(?<!\w)['"‘“«] ?(?:\x01([^\x01]+)\x01|(.{1,80}?)) ?['"’”»] [^:]*\w[^:]*:""")
_DIE = re.compile(r"""\s*(?:#\d+ ?)?['"‘“«](.{1,80}?)['"’”»] ?:(.*)""")
_FACES = re.compile(r"\s*(?:[^\W\d]+ ?:)?((?:[\s,;]|[-+]?\d|\x02[^\x02]*\x02)*)")
_HEADING = re.compile(r"^\s*(?:r[ée]sultats?|results?) ?:", re.IGNORECASE)
_DIE_OF = re.compile(r"^(?:des?|die|dice) (?:d[eu] |d')?| (?:die|dice)$")
_FACE = re.compile(r"\x02([^\x02]*)\x02|([-+]?\d+)")
_SIDES = re.compile(
    r"(?<![a-z])(?:d|des?|die|dice|dado)(?: de| a)? ?(\d{1,4}|%)(?!\d)|\b(\d{1,4})[ -](?:faces|sided|caras)"
)


@dataclass(slots=True)
class _Throw:
    roller: str
    label: str
    shown: list[tuple[str, str]] = field(default_factory=list)  # an image's address, or a figure
    words: str = ""  # what stands in place of figures and pictures
    opens_with_face: bool = False  # whatever follows it, such as the end of an HRP block


def read_rolls(body: Node, images: Mapping[str, int]) -> tuple[BoardRoll, ...]:
    """For a post of the dice account. A roll has no faces if one of them is an image that `images` lacks."""
    return tuple(
        BoardRoll(
            throw.roller,
            _sides(throw.label),
            _faces(throw, images),
            throw.label,
            _shown(throw),
            any(address for address, _ in throw.shown),
        )
        for throw in _throws(body)
        if throw.roller and (throw.shown or throw.words)
    )


def imitates(body: Node) -> bool:
    """Whether a post of anyone else looks like the forum's dice."""
    return any(
        (throw.opens_with_face and _sides(throw.label)) or ((throw.opens_with_face or throw.words) and throw.roller)
        for throw in _throws(body)
    )


def faces_of(rolled: BoardRoll, dice: Dice) -> tuple[int, ...] | None:
    """None if another die was thrown. A named die must be the very one: a master's has the faces of a novice's."""
    group = dice.groups[0]
    if not group.names and not group.values:
        is_right_die = all(rolled.sides in (None, group.sides) for group in dice.groups)
        return rolled.faces if is_right_die and (rolled.faces or rolled.has_pictures) else None
    if rolled.sides == group.sides and rolled.faces and _bare(rolled.label) != _bare(group.label):
        return rolled.faces
    if group.label and _bare(rolled.label) != _bare(group.label):
        return None
    if rolled.faces and (group.names or rolled.has_pictures):
        return rolled.faces
    whole = group.face_showing(", ".join(map(str, rolled.shown)))
    faces = [whole] if whole else [group.face_showing(one) for one in rolled.shown]
    return tuple(filter(None, faces)) if all(faces) else ()


def _bare(label: str) -> str:
    return _DIE_OF.sub("", fold(label))


def _shown(throw: _Throw) -> tuple[int | str, ...]:
    if not throw.shown:
        return tuple(words.strip() for words in throw.words.split(","))
    return tuple(
        int(figure) if figure else re.sub(r"[-_]", " ", PurePosixPath(address.split("?")[0]).stem)
        for address, figure in throw.shown
    )


def _throws(body: Node) -> list[_Throw]:
    throws: list[_Throw] = []
    roller, is_bold, awaits_faces = "", False, False
    pieces: list[str] = []
    _gather(body, pieces)
    for marked in filter(None, "".join(pieces).replace("\xa0", " ").split("\n")):
        line = marked[:MAX_LINE].replace(_BOLD, "")
        if (header := _HEADER.match(marked[:MAX_LINE]) or _HEADER.match(line)) and not _DIE.match(line):
            roller, awaits_faces = (header[1] or header[2]).replace(_BOLD, "").strip(), False
            is_bold = bool(header[1])  # as the board writes it: mere dialogue must not pass for a named face
            line = re.sub(r"""^[^'"]*""", "", marked[header.end() : MAX_LINE].replace(_BOLD, ""))
        if die := _DIE.match(line):
            throws.append(_Throw(roller, die[1]))
            line, awaits_faces = die[2], True
        if awaits_faces and line.strip():
            faces = _FACES.fullmatch(line)
            shown = _FACE.findall(faces[1]) if faces else []
            throws[-1].shown += shown
            if is_bold and not faces and not throws[-1].shown:
                throws[-1].words = _HEADING.sub("", re.sub(r"\x02[^\x02]*\x02", "", line)).strip()
            start = _FACES.match(line)
            throws[-1].opens_with_face |= bool(start and _FACE.search(start[1]))
            awaits_faces = bool(faces) and (not shown or line.rstrip().endswith((",", _IMAGE)))
    return throws


def _gather(node: Node, pieces: list[str]) -> None:
    if node.kind is Kind.TEXT:
        pieces.append(node.text)
        return
    edge = "\n" if node.takes_own_line else _BOLD if node.kind is Kind.BOLD else ""
    pieces.append(edge)
    if node.kind is Kind.IMAGE:
        pieces.append(_IMAGE + node.label + _IMAGE)
    elif node.kind not in (Kind.QUOTE, Kind.CODE):
        pieces.append(node.text)
        for child in node.children:
            _gather(child, pieces)
    pieces.append(edge)


def _sides(label: str) -> int | None:
    found = _SIDES.search(fold(label))
    if not found:
        return None
    sides = 100 if found[1] == "%" else int(found[1] or found[2])
    return sides if 2 <= sides <= MAX_FACES else None


def _faces(throw: _Throw, images: Mapping[str, int]) -> tuple[int, ...]:
    faces = []
    for address, figure in throw.shown:
        face = int(figure) if figure else images.get(address, images.get(PurePosixPath(address.split("?")[0]).name))
        if face is None:
            return ()
        faces.append(face)
    return tuple(faces)
