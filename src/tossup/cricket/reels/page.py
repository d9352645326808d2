"""The reel as one web page. Its charts are drawn beforehand, at two widths, and a script moves a cursor."""

import base64
import hashlib
from importlib.resources import files
from itertools import count
from typing import TYPE_CHECKING, Any

import jinja2

from tossup.common import charts
from tossup.cricket.reasons.factors import FACTORS
from tossup.cricket.reels import captions, panels, story
from tossup.cricket.reels.clock import Clock
from tossup.cricket.reels.marks import SIDES, STAGE, Panel, sheet

if TYPE_CHECKING:
    from tossup.cricket.reels.reel import Reel

WIDE, NARROW = 720, 300
_LEFT, _TOP, _RIGHT, _BOTTOM = 42, 12, 14, 26


def page(reel: Reel, *, refresh: bool) -> str:
    clock, numbers = Clock(reel), count()

    def drawn(panel: Panel) -> dict[str, Any]:
        """The SVG, and how far its plot is from the top, right, bottom and left, for the cursor."""
        width, height = _LEFT + panel.width + _RIGHT, _TOP + panel.height + _BOTTOM
        panel.add(STAGE, sheet(-_LEFT, -_TOP, width, height))
        inset = (_TOP / height, _RIGHT / width, _BOTTOM / height, _LEFT / width)
        svg = charts.svg(panel.spec() | {"padding": 0}, f"reel{next(numbers)}")
        return {"svg": svg, "inset": " ".join(f"{each:.2%}" for each in inset)}

    timed = {
        name: [drawn(panel) for panel in (draw(clock, WIDE, wide), draw(clock, NARROW, narrow)) if panel]
        for name, draw, wide, narrow in (
            ("win", panels.win_chance, 300, 230),
            ("totals", panels.projections, 220, 170),
            ("leverage", panels.leverage, 140, 100),
            ("weights", panels.weights, 200, 140),
        )
    }
    folder = files(__package__)
    script = folder.joinpath("page.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(folder.joinpath("page.html").read_text(encoding="utf-8")).render(
        reel=reel,
        captions=captions,
        colours=SIDES,
        factors=[(label, panels.FACTOR_COLOURS[name]) for name, label in FACTORS.items()],
        timed=timed,
        worm=drawn(panels.worm(clock, NARROW, 210)),
        moments=_moments(clock),
        refresh=refresh,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _moments(clock: Clock) -> list[dict[str, Any]]:
    """What the page shows as the cursor passes each moment."""
    reel, rows = clock.reel, clock.moments.to_dicts()
    shown = []
    for number, now in enumerate(rows):
        ball = rows[number - 1]
        said = f"{now['batting']} to bat"
        if now["delivery"] > 1:
            said = f"{story.ball_name(ball['bowled'], reel.format)}: {story.commentary(ball)}"
        board = captions.scoreboard(reel, -1 if now is rows[-1] else number)
        shown.append(
            {
                "at": round(now["x"] / clock.domain[1], 4),
                "id": f"{now['innings']}-{now['delivery']}",
                "text": [*(each for line in board for each in line[1:]), said, _ahead(now)],
            }
        )
    return shown


def _ahead(now: dict[str, Any]) -> str:
    parts = []
    if now["total_p50"] is not None and (now["outcome"] or now["total_p50"] != now["runs"]):
        wickets = "" if now["wickets_mean"] is None else f"/{now['wickets_mean']:.0f}"
        band = "" if now["total_p10"] is None else f" ({now['total_p10']} to {now['total_p90']})"
        parts.append(f"Projected {now['total_p50']}{wickets}{band}")
    if now["leverage"] is not None:
        parts.append(f"Next ball's leverage {100 * now['leverage']:.1f}")
    return " · ".join(parts)
