"""`make weights`: fits the scorer's weights to the lessons, then scores the posts that were kept unseen."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import optimize

from forumbot.reading.prose.intentions import scoring
from forumbot.reading.prose.intentions.scoring import ACTIONS, GROUPS
from tests.reading import stories, table
from tests.reading.fitting.lessons import HERE, lessons
from tests.reading.fitting.likelihood import Likelihood

COLUMNS = {"action": [*GROUPS], "subject": ["any"], "target": ["any", "blow", "care", "heal"]}
PENALTY = {"action": 8, "subject": 6, "target": 4}  # on the square of a weight's distance from its prior
SEEN, STEPS, SMALLEST = 4, 80, 0.03
PROPOSED, EVOKED = 2, 0.3

# Where a weight starts, and stays unless the lessons say otherwise. The others start at 0.
PRIORS = {
    "any": {
        **{"named": 3, "described": 2, "topic": 1, "not named": -2, "not described": -1, "gender False": -2},
        **{"last target left": -2, "short/unheard": -2, "line/unheard": -1, "nobody noun": 2, "anybody/gender True": 2},
        **{"mood:try": 1, "mood:bygone": -3, "mood:wished": -3},
        **{"role:condition": -2, "role:relative": -1, "role:subordinate": -1},
    },
    "blow": {"foe": 2, "foe/friend": -2, "out": -2},
    "care": {"friend": 2},
    **{action: {"by noun gm False": -3} for action in ("flee", "yield", "pass")},
}


def prior(cue, group):
    if cue == f"proposes {group}":
        return PROPOSED
    return PRIORS.get(group, {}).get(cue, EVOKED * (f" evokes {group} " in cue))


def fit(likelihood):
    """By choice and by cue, what it weighs for each group of actions."""
    spread = {
        choice: np.array([[action in GROUPS[group] for action in ACTIONS] for group in groups], float)
        for choice, groups in COLUMNS.items()
    }
    keys = [(choice, cue, group) for choice in COLUMNS for cue in likelihood.cues[choice] for group in COLUMNS[choice]]
    start = np.array([prior(cue, group) for _, cue, group in keys], float)
    penalty = np.array([PENALTY[choice] for choice, _, _ in keys])
    parts = {choice: np.array([key[0] == choice for key in keys]) for choice in COLUMNS}

    def objective(flat):
        weights = {choice: flat[parts[choice]].reshape(-1, len(one)) @ one for choice, one in spread.items()}
        loss, slopes = likelihood.loss(weights)
        slope = [slopes[choice] @ one.T[: slopes[choice].shape[1]] for choice, one in spread.items()]
        pull = penalty * (flat - start)
        return loss + pull @ (flat - start) / 2, np.concatenate(slope, axis=None) + pull

    best = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    fitted = {choice: {} for choice in COLUMNS}
    for (choice, cue, group), weight in zip(keys, best, strict=True):
        if abs(weight) >= SMALLEST:
            fitted[choice].setdefault(cue, {})[group] = round(float(weight), 2)
    return fitted


def save(fitted):
    for choice, rows in fitted.items():
        lines = ",\n".join(f"{json.dumps(cue)}: {json.dumps(row)}" for cue, row in rows.items())
        Path(scoring.__file__).with_name("weights").joinpath(f"{choice}.json").write_text(f"{{\n{lines}\n}}\n", "utf-8")
    scoring.weights.cache_clear()


if __name__ == "__main__":
    save(fit(Likelihood(lessons(), SEEN)))
    long, short = (stories.load(HERE / "unseen" / f"{name}.jsonl") for name in ("long", "short"))
    print("Long posts:", dict(stories.tally(long)))
    print("With their action line:", dict(stories.tally(long, with_line=True)))
    print("Short posts:", dict(Counter(table.verdict(row["expect"], table.outcome(row, 1)) for row in short)))
