"""Load on `POST /api/cricket/live`, with varied situations, on a server that this starts on loopback.

The client is one more process on the same machine. At a fixed rate, a request's time counts from when it
was due, so a stall is charged to every request that it delays.
"""

import asyncio
import json
import random
import re
import statistics
import time
from itertools import count, cycle

from benchmarks.measure import Watch
from benchmarks.page import duration, table

SECONDS, CONNECTIONS, RATE = 5, 16, 500
MATCHES = [
    {},
    {"batting": "India", "bowling": "Australia", "venue": "MCG"},
    {"batting": "CSK", "bowling": "MI", "venue": "Wankhede"},
    {"batting": "England", "bowling": "New Zealand", "gender": "women"},
    {"batting": "RCB", "bowling": "MI", "striker": "Kohli", "non_striker": "Salt", "bowler": "Bumrah"},
    {"batting": "Pakistan", "bowling": "South Africa", "format": "odi"},
]


def requests(number):
    """Half are first innings and half chases. A sixth are one-day, and a sixth name players."""
    rng = random.Random(1)
    for _ in range(number):
        match = rng.choice(MATCHES)
        length, rate = (300, 0.95) if match.get("format") == "odi" else (120, 1.35)
        balls = rng.randrange(length)
        runs, wickets = (
            int(balls * rate * rng.uniform(0.7, 1.3)),
            min(int(rng.uniform(0, 11) * balls / length), 9),
        )
        asked = {"score": f"{runs}/{wickets}", "overs": f"{balls // 6}.{balls % 6}", **match}
        if rng.random() < 0.5:
            asked["target"] = runs + 1 + int((length - balls) * rate * rng.uniform(0.7, 1.4))
        body = json.dumps(asked)
        yield (
            "POST /api/cricket/live HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        ).encode()


async def _load(port, pool, seconds, rate=None):
    """Each request's seconds: as fast as the answers come, or at `rate` a second."""
    began, numbers, times = time.perf_counter(), count(), []

    async def connection():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (due := began + next(numbers) / rate if rate else time.perf_counter()) < began + seconds:
            if time.perf_counter() > began + 1.5 * seconds:
                break
            if (wait := due - time.perf_counter()) > 0:
                await asyncio.sleep(wait)
            writer.write(next(pool))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(body.decode())
            times.append(time.perf_counter() - due)
        writer.close()

    await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    return times, time.perf_counter() - began


def load(bench):
    return table(("One worker", "Requests a second", "Median", "99th percentile", "Memory"), _rows(bench))


def _rows(bench):
    pool, seconds = cycle(list(requests(30_000))), 1 if bench.trial else SECONDS
    with bench.empty.serving() as server:
        port = server.client.base_url.port
        asyncio.run(_load(port, pool, seconds / 2))
        for label, rate in (("Flat out", None), (f"At {RATE} a second", RATE)):
            with Watch(server.pid) as watch:
                times, took = asyncio.run(_load(port, pool, seconds, rate))
            cuts = statistics.quantiles(times, n=100)
            rate = f"{len(times) / took:,.0f}"
            yield label, rate, duration(cuts[49]), duration(cuts[98]), f"{watch.peak / 1e6:,.0f} MB"
