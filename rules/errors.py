"""Refusals. They carry a key and values; the language catalogues hold the sentences."""


class RuleError(Exception):
    def __init__(self, key: str, **values: int | str) -> None:
        super().__init__(key, values)
        self.key = key
        self.values = values


class MissingTrait(Exception):
    """A rule needs an attribute that the sheet lacks, so the GM must be asked for it."""

    def __init__(self, fighter: str, trait: str) -> None:
        super().__init__(fighter, trait)
        self.fighter = fighter
        self.trait = trait
