"""Words a refusal, for the thread or for the command line."""

from contextlib import suppress

from adapters.tree import Node, own_text
from forumbot.errors import Refusal
from forumbot.languages import Language, load
from forumbot.messages.phrasing import Value, Voice
from forumbot.messages.styles import bold, literal, muted, span
from forumbot.model.events import Refused
from forumbot.procedure.commands.table import COMMANDS
from forumbot.systems import BUILT_IN
from rules.errors import RuleError
from rules.system import System

# The refusals that are about how a command is written, and so are followed by its right form.
_ABOUT_FORM = ("no_saved_sheet", "target_needed", "nothing_to_roll", "withheld")


def refused(voice: Voice, event: Refused) -> Node:
    commands = load(voice.language, "commands")
    sentence = _sentence(voice, event.key, dict(event.values))
    if event.command is None:
        return voice.say("refusal.in_prose", account=event.author.name, reason=sentence)
    word = bold(f"!{commands['commands'][event.command]['words'][0]}")
    told = voice.say("refusal.command", account=event.author.name, command=word, reason=sentence)
    if event.key not in commands["refusals"] and event.key not in _ABOUT_FORM and not event.key.startswith("dice_"):
        return told
    return span(told, " ", muted(voice.say("refusal.form", example=literal(example(voice, event.command)))))


def example(voice: Voice, command: str) -> str:
    """In the fight's own system, where the form depends on it."""
    entry = load(voice.language, "commands")["commands"][command]
    word = f"!{entry['words'][0]} "
    source = COMMANDS[command].examples
    if source == "choices":
        own = [word + words[0] for words in voice.words.choices.values()]
    else:
        own = [line for line in getattr(voice.words.help, source, ()) if source != "sheets" or line.startswith(word)]
    return own[0] if own else str(entry["example"])


def plain(error: Refusal | RuleError, language: Language, system: System = BUILT_IN.default) -> str:
    return own_text(_sentence(Voice(language, system), error.key, dict(error.values)))


def _sentence(voice: Voice, key: str, values: dict[str, Value]) -> Node:
    own = voice.rewordings("refusals")
    tables = (own, voice.words.errors, load(voice.language, "commands")["refusals"], voice.catalogue["refusals"])
    if key == "figure_needed" and (names := voice.words.traits.get(str(values["name"]))):
        values = values | {"name": names[0]}  # the reader gives the trait's key
    # A system and a reader may use one key with different values.
    sentences = [table[key] for table in tables if key in table]
    for sentence in sentences[:-1]:
        with suppress(KeyError):
            return voice.fill(sentence, values)
    return voice.fill(sentences[-1], values)
