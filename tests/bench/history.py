"""What a long fight and a large ledger cost."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.audit.sealed_game import GM, MARC, SealedGame
from tests.bench.measuring import Figure, cpu, ms

MOVES = ((MARC, "Marc tente de désarmer le voyou pour le maîtriser."), (GM, "!action Voyou : manœuvre Marc"))
CROWD = "!pj Marc : Force 3, Santé 10, compte Marcassin\n!pnj Voyou x10 : Force 2, Santé 10"
SAMPLES = 20
WORST_RATIO = 1.5
MEMORY_MB = 200
# A child's peak memory starts from its parent's, so the command is started by a small process of its own.
PEAK = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); "
PEAK += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"


def _round(game):
    """Two members' posts, and the bot's reply written and read back."""
    for author, text in MOVES:
        game.say(author, text)


def _fight(path, posts):
    game = SealedGame(path)
    game.open(", rythme rapide")
    for _ in range(posts // len(MOVES)):
        _round(game)
    return game


def _per_post(games):
    costs = [[cpu(lambda game=game: _round(game)) for game in games] for _ in range(SAMPLES)]
    return [median(column) / len(MOVES) for column in zip(*costs, strict=True)]


def long_fight():
    with TemporaryDirectory() as folder:
        late, early = _per_post([_fight(Path(folder, "late.db"), 4980), _fight(Path(folder, "early.db"), 30)])
    measured = f"{ms(late)}, {late / early:.2f} of the baseline"
    yield Figure("A fight's 5,000th post", measured, f"{ms(early)} for the 50th", late <= early * WORST_RATIO)


def large_ledger():
    with TemporaryDirectory() as folder:
        path = Path(folder, "large.db")
        game = SealedGame(path)
        _fill(game, 10_000)
        small = _commands(path)
        _fill(game, 100_000)
        for name, (seconds, peak) in _commands(path).items():
            few, little = small[name]
            is_met = seconds <= few * 10 * WORST_RATIO and peak < MEMORY_MB
            baseline = f"{few:.1f} s and {little} MB on 10,000"
            yield Figure(f"{name} on 100,000 rolls", f"{seconds:.1f} s and {peak} MB", baseline, is_met)
        game.open(", rythme rapide")
        full, empty = _per_post([game, _fight(Path(folder, "empty.db"), 0)])
    measured = f"{ms(full)}, {full / empty:.2f} of the baseline"
    yield Figure(
        "A post, with 100,000 rolls in the ledger", measured, f"{ms(empty)} empty", full <= empty * WORST_RATIO
    )


def _fill(game, rolls):
    """Fights of 1,000 sealed rolls: 50 rounds of 10 exchanges."""
    while game.ledger.db["rolls"].count < rolls:
        game.open(", rythme rapide", CROWD)
        for _ in range(50):
            game.say(MARC, "!action manœuvre Voyou 1")
            game.say(GM, "!action Voyou : manœuvre Marc")
        game.say(GM, "!fin")


def _commands(path):
    commands = {
        "verify": ["verify"],
        "log": ["log"],
        **{f"log {kind}": ["log", "--format", kind] for kind in ("csv", "json")},
    }
    return {name: _run(*words, "--database", path) for name, words in commands.items()}


def _run(*arguments):
    start = perf_counter()
    command = [sys.executable, "-c", PEAK, sys.executable, "-m", "forumbot", *map(os.fspath, arguments)]
    peak = int(subprocess.run(command, capture_output=True, check=True).stdout)
    return perf_counter() - start, peak // (2**20 if sys.platform == "darwin" else 2**10)
