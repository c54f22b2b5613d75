"""Every duration that the daemon goes by, in seconds."""

from dataclasses import dataclass

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


@dataclass(frozen=True, slots=True)
class Pace:
    interval: float = MINUTE  # between two polls
    patience: float = 5 * MINUTE  # how long a post that was sent may take to show
    looks: int = 3  # and over how many polls it is looked for, at least

    # A listing shows no edit, so topics are read again: the active ones often, and the others in turn.
    short_cycle: float = 2 * MINUTE
    short_cycle_lasts: float = HOUR
    short_cycle_spacing: float = 30  # between two such readings, whatever the topic
    sweep_cycle: float = 30 * MINUTE
    sweep_lasts: float = 14 * DAY  # once a fight is closed
    sweep_spacing: float = 2 * MINUTE
    public_cycle: float = 7 * DAY  # after that, for a public fight, which a move must take off the site

    # A member who is asked a question is often still there, so that topic alone is read between two polls.
    glance: float = 10
    glances_last: float = 5 * MINUTE

    def after_quiet(self, seconds: float) -> float:
        return self.interval * (1 if seconds < HOUR else 2 if seconds < 12 * HOUR else 4)

    def after_failures(self, count: int, longest: float = HOUR) -> float:
        """Nothing after the first, so the next poll tries again; then 1, 3, 7… intervals."""
        return min(self.interval * ((1 << min(count - 1, 20)) - 1), longest)
