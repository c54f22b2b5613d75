"""`make bench`, or `python -m tests.bench NAME...`. docs/performance.md has the method and the current figures."""

import sys
from time import perf_counter

from rich.console import Console

from tests.bench import history, polling, reading, texts, waits, wording

BENCHMARKS = {
    "idle": polling.idle,
    "page": reading.page,
    "story": texts.story,
    "worst": texts.worst,
    "history": history.long_fight,
    "ledger": history.large_ledger,
    "dice": reading.dice,
    "memory": polling.memory,
    "answer": polling.answer,
    "wording": wording.per_round,
    "waits": waits.three_against_three,
}


def main(names):
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"Unknown benchmark {unknown.pop()}; choose from {', '.join(BENCHMARKS)}.")
    console = Console(highlight=False, soft_wrap=True)
    for name in names or BENCHMARKS:
        start = perf_counter()
        for figure in BENCHMARKS[name]():
            verdict = {True: "[green]met[/]", False: "[red]MISSED[/]", None: ""}[figure.is_met]
            console.print(f"[bold]{figure.what}[/]: {figure.measured} | baseline: {figure.baseline} {verdict}")
        console.print(f"[dim]`{name}` took {perf_counter() - start:.0f} s[/]")


if __name__ == "__main__":
    main(sys.argv[1:])
