"""Errors that are meant for people: on the command line, and in a thread."""


class UserError(Exception):
    """Its message names the place and the fix."""


class Refusal(Exception):
    """A command that is not understood or not allowed. `key` is in a catalogue's `[refusals]`."""

    def __init__(self, key: str, **values: int | str) -> None:
        super().__init__(key, values)
        self.key = key
        self.values = values


class SystemsRefusal(Refusal):
    """To be worded in that game system, which is not the topic's."""

    def __init__(self, system: str, key: str, values: dict[str, int | str]) -> None:
        super().__init__(key, **values)
        self.system = system
