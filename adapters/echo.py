"""Takes all power as markup out of a user's words. Forumactif has no escape, so this swaps and splits characters."""

import re
import unicodedata

JOINER = "\u2060"  # invisible, and enough to stop a forum's patterns from matching

_LOOK_ALIKES = str.maketrans("[]<>@`*\\", "⟦⟧‹›＠ˋ∗⧵")
_KEPT_INVISIBLES = "\u200c\u200d"  # some scripts and emoji are spelled with them
_SPLIT_AFTER = re.compile(
    r"""[:;=](?=\S)          # smilies and URL schemes
      | [&\#{](?=\S)         # entities, hashtags and Forumactif's {VARIABLES}
      | 8(?=-?\)) | \^(?=\^)
      | www(?=\.)
      | /(?=me|slap)         # MyBB's actions
      | \((?=(?:c|r|tm)\))   # and its symbols
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COMMAND_MARK = re.compile(r"^[!！]|[!！](?=\w)|(?<=[:(] )[!！]")
# The board's dice posts put the member and the die between straight quotes.
_OPENING_QUOTE = re.compile(r"(?<!\w)['\"](?=\S)")
_CLOSING_QUOTE = re.compile(r"\"|'(?!\w)")


def defuse(words: str) -> str:
    line = " ".join("".join(filter(_is_shown, words)).split()).translate(_LOOK_ALIKES)
    line = _OPENING_QUOTE.sub(lambda mark: "“" if mark[0] == '"' else "‘", line)
    line = _CLOSING_QUOTE.sub(lambda mark: "”" if mark[0] == '"' else "’", line)
    line = _COMMAND_MARK.sub("ǃ", line)
    return _SPLIT_AFTER.sub(rf"\g<0>{JOINER}", line)


def _is_shown(character: str) -> bool:
    """Control characters could reverse the direction of the bot's own words, or fail to encode."""
    is_control = unicodedata.category(character) in ("Cc", "Cf", "Cs") or character in "\ufffe\uffff"
    return not is_control or character.isspace() or character in _KEPT_INVISIBLES
