"""The measured process, which may be a peer's: `python child.py SETUP EACH STATEMENT SECONDS`.

It prints the median seconds of the statement. `EACH` comes before every run and is not timed; `n` counts
the runs. With no statement, it only runs the set-up.
"""

import statistics
import sys
import time

LONG_SECONDS, MOST_RUNS = 3, 500


def repeated(run, enough):
    """The median of the seconds that `run(n)` returns, over runs that add up to `enough`.

    The first run only warms up, unless it is long or `enough` is 0.
    """
    first, taken = run(0), []
    while first < LONG_SECONDS and sum(taken) < enough and len(taken) < MOST_RUNS:
        taken.append(run(len(taken) + 1))
    return statistics.median(taken or [first])


def _refuse_network(event, _):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        raise PermissionError("The benchmarks give no network")


def main(setup, each="", statement="", enough="0"):
    sys.addaudithook(_refuse_network)
    names, timed = {}, compile(statement, "<statement>", "exec")
    exec(setup, names)

    def run(n):
        names["n"] = n
        exec(each, names)
        start = time.perf_counter()
        exec(timed, names)
        return time.perf_counter() - start

    if statement:
        print(repeated(run, float(enough)))


if __name__ == "__main__":
    main(*sys.argv[1:])
