"""Plays a system's rounds directly, with the faces that each fighter is to draw."""

from rules import play
from rules.dice import roll
from rules.scene import Fighter, Intention, Scene, Weapon
from rules.table import Note, Offer, Rolled, Table


def fighter(name, traits, *weapons, player=False, **fields):
    return Fighter(name, player, traits=dict(traits), weapons=tuple(weapons), **fields)


def weapon(name, **properties):
    return Weapon(name, properties)


def act(action, *targets, weapon=None, **arguments):
    return Intention(action, targets, weapon=weapon, arguments=arguments)


class Bout:
    def __init__(self, system, *fighters, **options):
        self.system = system
        self.scene = Scene({one.name: one for one in fighters}, options=system.default_options() | options)
        play.assign_sides(self.scene.fighters, {})
        for one in fighters:
            play.fit_gauges(system, one)
        self.lines = []

    def __getitem__(self, name):
        return self.scene.fighters[name]

    def round(self, intentions, dice=None, picks=None):
        """Gives the round's outcomes. Every face listed must be drawn, and no other."""
        left = {name: list(faces) for name, faces in (dice or {}).items()}

        def supply(checks):
            return [Rolled(c, roll(c.formula, lambda _, c=c: left[c.fighter].pop(0))) for c in checks]

        table = Table(supply, picks)
        for name, intention in intentions.items():
            play.check_intention(self.system, self.scene, self[name], intention)
        self.scene.intentions = dict(intentions)
        self.scene = play.begin_round(self.system, self.scene, table)
        outcomes = []
        while plan := play.plan(self.system, self.scene):
            self.scene, outcome = play.play(self.system, self.scene, plan[0], table)
            outcomes += [outcome] if outcome else []
        self.scene = play.end_round(self.system, self.scene, table)
        self.lines = table.lines
        assert not any(left.values()), f"faces left over: {left}"
        return outcomes

    @property
    def checks(self):
        return [line.check for line in self.lines if isinstance(line, Rolled)]

    @property
    def notes(self):
        return [line.key for line in self.lines if isinstance(line, Note)]

    @property
    def offers(self):
        return [line for line in self.lines if isinstance(line, Offer)]
