"""Requests that arrive together are forecast together, which costs each a fraction of the time."""

import asyncio
from collections.abc import Sequence
from typing import Any

from tossup.cricket.forecast import Forecast
from tossup.cricket.together import to_dicts

Waiting = tuple[tuple[Forecast, Sequence[float]], asyncio.Future[dict[str, Any]]]


_MOST = 32
_IDLE_TURNS = 2  # the event loop takes one turn to read a request, and another to start on it


class Queue:
    """Nobody waits on a timer: the queue is emptied as soon as the event loop finds nothing more to read."""

    def __init__(self) -> None:
        self._waiting: list[Waiting] = []

    async def to_dict(self, forecast: Forecast, passing: Sequence[float]) -> dict[str, Any]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._gather, 1, 0)
        answer: asyncio.Future[dict[str, Any]] = loop.create_future()
        self._waiting.append(((forecast, passing), answer))
        return await answer

    def _gather(self, before: int, idle: int) -> None:
        now = len(self._waiting)
        idle = idle + 1 if now == before else 0
        if idle > _IDLE_TURNS or now >= _MOST:
            self._answer()
        else:
            asyncio.get_running_loop().call_soon(self._gather, now, idle)

    def _answer(self) -> None:
        waiting, self._waiting = [each for each in self._waiting if not each[1].cancelled()], []
        if not waiting:
            return
        try:
            results = to_dicts([asked for asked, _ in waiting])
        except Exception as error:  # raised in each request, none of which may be left waiting
            for _, answer in waiting:
                answer.set_exception(error)
        else:
            for (_, answer), result in zip(waiting, results, strict=True):
                answer.set_result(result)
