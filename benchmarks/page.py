"""Tables of costs, and their places in docs/speed.md."""

import platform
import re
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tossup.common.files import atomic

PAGE = Path(__file__).parents[1] / "docs" / "speed.md"


def figure(value):
    """To two significant digits, or to the nearest whole number."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def duration(seconds):
    return f"{figure(seconds)} s" if seconds >= 0.0995 else f"{figure(1000 * seconds)} ms"


def _cell(value):
    if hasattr(value, "peak"):
        return f"{duration(value.seconds)}, {value.peak / 1e6:,.0f} MB"
    return "" if value is None else str(value)


def table(header, rows):
    """Markdown, with each row shown on standard error as it is measured."""
    lines = [f"| {' | '.join(header)} |", f"|---|{'--:|' * (len(header) - 1)}"]
    for row in rows:
        lines.append(f"| {' | '.join(map(_cell, row))} |")
        print(lines[-1], file=sys.stderr, flush=True)
    return "\n".join(lines)


def judged(target, met):
    return f"{target}: {'met' if met else '**missed**'}"


def beside(work, ours, theirs, most=None):
    """A row of costs, with tossup's share of the other's time and the `most` that it should be."""
    share = ours.seconds / theirs.seconds
    return work, ours, theirs, figure(share), most and judged(most, share <= most)


def comparison(other, rows):
    return table(("Work", "tossup", other, "Share of its time", "Target"), rows)


def machine():
    processor = platform.processor() or platform.machine()
    with suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"))[1]
    return f"On {psutil.cpu_count()} cores ({processor}), with Python {platform.python_version()}."


def publish(group, text, page=PAGE):
    """Replace what stands between the group's marks."""
    before, mark, rest = page.read_text("utf-8").partition(f"<!-- {group} -->")
    after = rest[rest.index("<!-- end -->") :]
    with atomic(page) as scratch:
        scratch.write_text(f"{before}{mark}\n\n{text}\n\n{machine()}\n\n{after}", "utf-8", newline="\n")
