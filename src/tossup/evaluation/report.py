"""The report: one HTML file with its charts drawn in, no script and nothing to fetch."""

import os
from importlib.resources import files
from itertools import count
from pathlib import Path

from tossup.common.errors import InputError
from tossup.common.files import atomic, require_writable, writing
from tossup.common.progress import report
from tossup.evaluation import display
from tossup.evaluation.results import Results


def check_report_path(path: str | os.PathLike[str]) -> Path:
    """Refuse a place where the report could not be written, before any long work."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f'The report is a web page. End "{path}" in .html.')
    with writing(path):
        require_writable(path)
    return path


def write_report(results: Results, path: str | os.PathLike[str]) -> None:
    path = check_report_path(path)
    page = render(results)
    with writing(path), atomic(path) as scratch:
        scratch.write_bytes(page.encode())


def render(results: Results) -> str:
    import jinja2

    from tossup.common.charts import Chart, svg
    from tossup.evaluation.figures import Section

    about, numbers = results.about, count()
    found = set(results.headline.select("period", "group", "task").iter_rows())
    # The widest period comes last in the results, and first in the report.
    parts = {
        (period, group): sections
        for period in reversed(results.scores["period"].unique(maintain_order=True))
        for group in about["groups"]
        if (
            sections := [
                Section(results, period, group, task)
                for task in about["tasks"]
                if (period, group, task) in found
            ]
        )
    }

    def draw(chart: Chart) -> str:
        report("Drawing the report", 0, 0)
        return svg(chart, f"chart{next(numbers)}")

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    return template.render(results=results, about=about, parts=parts, draw=draw, display=display)
