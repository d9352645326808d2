"""Array work on several cores. NumPy lets go of the interpreter's lock while it computes."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any

MOST_THREADS = 4
"""More would only queue for the interpreter's lock."""

FEW_ROWS = 5_000
"""Threads take longer to start than they save on this many rows."""


def in_threads[Job, Result](
    work: Callable[[Job], Result], jobs: Iterable[Job], rows: int
) -> Iterator[Result]:
    """`map`, for jobs that come to so many rows. Meanwhile each matrix product keeps to one core."""
    threads = 1 if rows <= FEW_ROWS else min(_cores(), MOST_THREADS)
    if threads == 1:
        yield from map(work, jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, jobs)


def ahead[Result](items: Iterator[Result]) -> Iterator[Result]:
    """The items, each after the first made on another thread while the one before it is in use."""
    from concurrent.futures import ThreadPoolExecutor

    made = list(islice(items, 1))
    with ThreadPoolExecutor(1) as pool:
        while made:
            coming = pool.submit(lambda: list(islice(items, 1)))
            yield made.pop()
            made = coming.result()


def _cores() -> int:
    import loky  # type: ignore[import-untyped]

    return int(loky.cpu_count())


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController()
