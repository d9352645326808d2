"""Writing a table that need never be whole in memory."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from queue import SimpleQueue

import polars as pl
from polars.io.plugins import register_io_source

from tossup.common.files import atomic, writing


def through_parquet(pieces: Iterator[pl.DataFrame], path: Path) -> Generator[pl.DataFrame]:
    """The pieces, written as they pass. The file appears after the last of them, whole or not at all."""
    first = next(pieces)
    waiting: SimpleQueue[pl.DataFrame | None] = SimpleQueue()

    def source(*_: object) -> Iterator[pl.DataFrame]:
        while (piece := waiting.get()) is not None:
            yield piece

    def write(scratch: Path) -> None:
        try:
            register_io_source(source, schema=first.schema).sink_parquet(scratch)
        except pl.exceptions.ComputeError as error:  # as Polars calls a full disk
            raise OSError(str(error).partition("\n")[0]) from error

    with writing(path), atomic(path) as scratch, ThreadPoolExecutor(1) as pool:
        written = pool.submit(write, scratch)
        try:
            for piece in chain([first], pieces):
                if written.done():
                    break
                waiting.put(piece)
                yield piece
        finally:
            waiting.put(None)
        written.result()
