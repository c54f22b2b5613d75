"""Ties characters to forum accounts. A name is trusted once, to find the id; after that only the id counts."""

import re
import unicodedata
from dataclasses import replace

from adapters.forum import Account
from forumbot.procedure.update import Update

_BY_ID = re.compile(r"#([0-9]{1,18})(?: (.+))?")


def typed(update: Update, text: str) -> Account:
    """`gui42`, `#12`, or `#12 gui42` as a saved sheet holds it."""
    if by_id := _BY_ID.fullmatch(text):
        return Account(by_id[2] or text, int(by_id[1]))
    known = [update.author, *(seat.account for seat in update.fight.seats.values() if seat.account)]
    return next((account for account in known if _same(account.name, text)), Account(text))


def stored(account: Account) -> str:
    return account.name if account.id is None else f"#{account.id} {account.name}"


def recognise(update: Update) -> None:
    """Binds the author to the characters that await their name, and follows a rename."""
    author = update.author
    if author.id is None:
        return
    if update.fight.gm and update.fight.gm.id == author.id:
        update.fight.gm = author
    for name, seat in update.fight.seats.items():
        if seat.stand_in and _is(seat.stand_in, author):
            seat.stand_in = author
        if seat.account is None or seat.account == author:
            continue
        if _is(seat.account, author):
            _remember(update, name, seat.account)
            seat.account = author
        elif seat.account.id is None and seat.account.name.lower() == author.name.lower() and not seat.lookalike_told:
            # Most likely the GM's typo: without a word, that player would be ignored for ever.
            seat.lookalike_told = True
            update.notice("account_differs", name, expected=seat.account.name, account=author.name)


def is_author(update: Update, account: Account) -> bool:
    return update.author.id is not None and _is(account, update.author)


def _is(account: Account, author: Account) -> bool:
    return _same(account.name, author.name) if account.id is None else account.id == author.id


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one) == unicodedata.normalize("NFC", other)


def _remember(update: Update, name: str, was: Account) -> None:
    saved = update.sheets.find(update.system.name, name)
    if saved and saved.sheet.account == stored(was):
        update.sheets.save(replace(saved, sheet=replace(saved.sheet, account=stored(update.author))))
