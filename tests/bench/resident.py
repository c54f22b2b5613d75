"""A daemon alone in its process. For each number read, it polls that many minutes and prints its peak memory in MB."""

import resource
import sys
from pathlib import Path

from forumbot.daemon import Daemon
from forumbot.ledger import Ledger
from forumbot.settings import config


def peak():
    """Linux's `ru_maxrss` would count the process that started this one."""
    status = Path("/proc/self/status")
    if not status.exists():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**10


def main():
    settings, now = config.load(Path(sys.argv[1])), 1_800_000_000.0
    daemon = Daemon(settings, Ledger.open(settings.database), clock=lambda: now)
    for line in sys.stdin:
        for _ in range(int(line)):
            now += 60
            daemon.poll()
        print(peak(), flush=True)


if __name__ == "__main__":
    main()
