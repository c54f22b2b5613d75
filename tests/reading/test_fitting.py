"""The fit of the scorer's weights works on the scorer's own chances, and climbs them."""

from math import log

import pytest

from forumbot.reading.prose.intentions import scoring
from tests.reading import stories
from tests.reading.fitting.lessons import HERE, Lesson, from_long_post
from tests.reading.table import context

np = pytest.importorskip("numpy")

from tests.reading.fitting.__main__ import fit  # noqa: E402
from tests.reading.fitting.likelihood import NOISE, Likelihood  # noqa: E402

ROWS = stories.load(HERE / "long_posts" / "ordinary4.jsonl")[:20]
LESSONS = [lesson for row in ROWS for lesson in from_long_post(row)]


def shipped(likelihood):
    nothing = [0] * len(scoring.ACTIONS)
    return {
        choice: np.array([scoring.weights(choice).get(cue, nothing) for cue in cues], float)
        for choice, cues in likelihood.cues.items()
    }


def test_the_loss_is_that_of_the_scorers_chances(monkeypatch):
    monkeypatch.setattr(scoring, "NEGLIGIBLE", 0)
    text = "Roche ricane. Guillaume se tourne vers le Voyou 1, et il lui envoie son poing."
    lesson = Lesson(text, context(), {"Guillaume": {"action": ["attack"], "target": ["Voyou 1"]}})
    readings = scoring.readings(scoring.attempts(lesson.candidates())["Guillaume"])
    chance = next(one.chance for one in readings if (one.action, one.target) == ("attack", "Voyou 1"))
    likelihood = Likelihood([lesson])
    assert likelihood.loss(shipped(likelihood))[0] == pytest.approx(-log(chance + NOISE))


@pytest.mark.parametrize("choice", ["action", "subject", "target"])
def test_the_slope_is_that_of_the_loss(choice):
    likelihood = Likelihood(LESSONS)
    weights = shipped(likelihood)
    loss, slopes = likelihood.loss(weights)
    step = np.random.default_rng(0).normal(0, 1e-7, slopes[choice].shape)
    weights[choice][:, : step.shape[1]] += step
    assert likelihood.loss(weights)[0] - loss == pytest.approx((step * slopes[choice]).sum(), rel=1e-3)


def test_a_fit_learns_what_no_prior_says():
    fled = Lesson("Il observe.", context(), {"Guillaume": {"action": ["flee"]}}, weight=50)
    fitted = fit(Likelihood([fled, *LESSONS[:1]]))["action"]["looking_on"]
    assert max(fitted, key=fitted.get) == "flee"
