"""How much a command may hold. All are well above real use."""

from datetime import timedelta

from forumbot.errors import Refusal

MAX_COMMAND = 4000  # characters, with a sheet's lines
MAX_TEXT = 300  # one argument, a goal or a reason
MAX_NAME = 60  # a fighter, a trait, a weapon, an account, an effect
MAX_COPIES = 100
MAX_TRAITS = 100
MAX_ROLLS = 20  # free ones, in one post
MAX_ALIASES = 10  # in one command
MAX_FIGURE = 9999  # either way
MAX_EXCHANGE = 1_000_000
MAX_DURATION = timedelta(days=365)


def short(text: str, limit: int = MAX_TEXT) -> str:
    if len(text) > limit:
        raise Refusal("text_too_long", text=f"{text[:30]}…", limit=limit)
    return text


def within(figure: int, text: str, minimum: int = -MAX_FIGURE, maximum: int = MAX_FIGURE) -> int:
    if not minimum <= figure <= maximum:
        raise Refusal("out_of_range", text=text, minimum=minimum, maximum=maximum)
    return figure
