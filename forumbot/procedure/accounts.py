"""Ties characters to forum accounts. A name is trusted once, to find the id; after that only the id counts."""

import re
import unicodedata
from dataclasses import replace

from adapters.forum import Account
from forumbot.procedure.turn import Turn

_BY_ID = re.compile(r"#([0-9]{1,18})(?: (.+))?")


def typed(turn: Turn, text: str) -> Account:
    """`gui42`, `#12`, or `#12 gui42` as a saved sheet holds it."""
    if by_id := _BY_ID.fullmatch(text):
        return Account(by_id[2] or text, int(by_id[1]))
    known = [turn.author, *(seat.account for seat in turn.fight.seats.values() if seat.account)]
    return next((account for account in known if _same(account.name, text)), Account(text))


def stored(account: Account) -> str:
    return account.name if account.id is None else f"#{account.id} {account.name}"


def recognise(turn: Turn) -> None:
    """Binds the author to the characters that await their name, and follows a rename."""
    author = turn.author
    if author.id is None:
        return
    if turn.fight.gm and turn.fight.gm.id == author.id:
        turn.fight.gm = author
    for name, seat in turn.fight.seats.items():
        if seat.stand_in and _is(seat.stand_in, author):
            seat.stand_in = author
        if seat.account is None or seat.account == author:
            continue
        if _is(seat.account, author):
            _remember(turn, name, seat.account)
            seat.account = author
        elif seat.account.id is None and seat.account.name.lower() == author.name.lower() and not seat.lookalike_told:
            # Most likely the GM's typo: without a word, that player would be ignored for ever.
            seat.lookalike_told = True
            turn.notice("account_differs", name, expected=seat.account.name, account=author.name)


def _is(account: Account, author: Account) -> bool:
    return _same(account.name, author.name) if account.id is None else account.id == author.id


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one) == unicodedata.normalize("NFC", other)


def _remember(turn: Turn, name: str, was: Account) -> None:
    saved = turn.services.sheets.find(turn.system.name, name)
    if saved and saved.sheet.account == stored(was):
        turn.services.sheets.save(replace(saved, sheet=replace(saved.sheet, account=stored(turn.author))))
