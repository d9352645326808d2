"""Reading many match files in batches, on all cores when there are enough to repay starting them."""

import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from tossup.common.errors import TossupError
from tossup.common.progress import report
from tossup.cricket.data.editions import keep_best
from tossup.cricket.data.flatten import FlatMatch, Packed, flatten, pack
from tossup.cricket.data.rejection import BadMatchError, Rejected
from tossup.cricket.data.sources import Opener, Source

BATCH_MATCHES = 200
BYTES_A_WORKER = 80 * 2**20  # about as long to read as a process takes to start
MAX_WORKERS = 8

Copies = Sequence[Source]


@dataclass
class Batch:
    matches: Packed | None = None
    multi_day: list[str] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)


def read_batches(copies: Mapping[str, Copies]) -> Iterator[Batch]:
    """Read each match from the best of its copies, in order."""
    matches = list(copies.values())
    jobs = [matches[start : start + BATCH_MATCHES] for start in range(0, len(matches), BATCH_MATCHES)]
    size = sum(source.size for match in matches for source in match)
    workers = min(size // BYTES_A_WORKER, len(jobs), MAX_WORKERS)
    opener = Opener()
    batches = _in_pool(jobs, workers) if workers > 1 else (_read(job, opener) for job in jobs)
    for done, batch in enumerate(batches, 1):
        report("Reading matches", min(done * BATCH_MATCHES, len(matches)), len(matches))
        yield batch


def _read(job: Sequence[Copies], opener: Opener) -> Batch:
    batch = Batch()
    matches: list[FlatMatch] = []
    for copies in job:
        best: dict[str, FlatMatch] = {}
        multi_day = False
        for source in copies:
            try:
                match = flatten(source.match_id, opener.read(source), source.crc32)
            except BadMatchError as error:
                batch.rejected.append(Rejected(source.label, error.code, error.detail, source.match_id))
                continue
            if match is None:
                multi_day = True
            else:
                keep_best(best, match)
        if best:
            matches.extend(best.values())
        elif multi_day:
            batch.multi_day.append(copies[0].match_id)
    batch.matches = pack(matches) if matches else None
    return batch


def _in_pool(jobs: Sequence[Sequence[Copies]], workers: int) -> Iterator[Batch]:
    """Unlike the standard pools, loky's workers neither fork nor run the caller's script again."""
    import loky  # type: ignore[import-untyped]

    lifeline, held = Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(
        min(workers, loky.cpu_count()), initializer=_follow_parent, initargs=(lifeline,)
    )
    with lifeline, held:
        try:
            yield from pool.map(_read_in_worker, jobs)
        except loky.BrokenProcessPool as error:
            raise TossupError(
                "A process reading the matches was stopped, perhaps for lack of memory. Try again."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


_WORKER_OPENER = Opener()


def _read_in_worker(job: Sequence[Copies]) -> Batch:
    return _read(job, _WORKER_OPENER)


def _follow_parent(lifeline: Connection) -> None:
    """End this worker when its parent's end of `lifeline` closes, as it does if the parent is killed."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=wait, daemon=True).start()
