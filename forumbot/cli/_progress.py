"""A progress bar that costs little per step, and stays out of pipes and files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress(title: str, total: int, *, is_shown: bool = True) -> Iterator[Callable[[], None]]:
    """Gives the function to call at each step."""
    console, steps, stride = Console(stderr=True), count(1), max(total // 500, 1)
    is_hidden = not (is_shown and console.is_terminal)
    with Progress(console=console, transient=True, disable=is_hidden, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)

        def advance() -> None:
            if (done := next(steps)) % stride == 0:
                bar.update(task, completed=done)

        yield advance
