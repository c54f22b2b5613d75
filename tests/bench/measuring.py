"""Times are this thread's CPU time, so that neither the practice forum nor a busy machine counts."""

from statistics import median
from time import thread_time
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    baseline: str
    is_met: bool | None = None


def cpu(action):
    start = thread_time()
    action()
    return thread_time() - start


def side_by_side(one, other, times):
    """The median cost of each. They take turns, so that a change of clock speed hits both."""
    pairs = [(cpu(one), cpu(other)) for _ in range(times)]
    return tuple(median(costs) for costs in zip(*pairs, strict=True))


def ms(seconds):
    return f"{seconds * 1000:.1f} ms"
