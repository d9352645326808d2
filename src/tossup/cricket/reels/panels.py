"""The reel's charts. Each takes its size in pixels, and is None if the model forecasts nothing for it."""

from itertools import pairwise, product
from typing import Any

import numpy as np
import polars as pl

from tossup.common.charts import GREEN, GREY, INK, MUTED, Spec
from tossup.cricket.reasons.factors import EVEN, FACTORS
from tossup.cricket.reels import story
from tossup.cricket.reels.clock import Clock
from tossup.cricket.reels.marks import SIDES, STAGE, Panel, Rows, layer, lines, marks, printable, words
from tossup.cricket.reels.moments import WIN
from tossup.cricket.summaries import precedes_revision

FACTOR_COLOURS = dict(
    zip(FACTORS, ("#d0d5dd", "#e69f00", "#56b4e9", "#6a51a3", GREEN, "#f0e442", "#cc79a7"), strict=True)
)
BADGE = 11  # radius
_NARROW = 500


def win_chance(clock: Clock, width: int, height: int) -> Panel | None:
    if not clock.moments[WIN].count():
        return None
    folded = "format(max(datum.value, 1 - datum.value), '.0%')"
    panel = _stage(clock, width, height, (0, 1), {"values": [0, 0.25, 0.5, 0.75, 1], "labelExpr": folded})
    panel.add(STAGE, layer("rule", [{"x": 0, "x2": clock.domain[1], "y": EVEN}], color=GREY))
    known = clock.moments.drop_nulls(WIN)
    curve = np.column_stack(panel.pixels(known["x"].to_numpy(), known[WIN].to_numpy()))
    taken = _name_the_halves(panel, clock, curve)
    for side, innings in enumerate(known.partition_by("innings")):
        points = innings.select("x", y=WIN)
        crossed = _with_crossings(points)
        for colour, half in zip(SIDES, (pl.col("y").clip(EVEN), pl.col("y").clip(None, EVEN)), strict=True):
            panel.add(
                lines(side), layer("area", crossed.select("x", half, y2=EVEN), color=colour, opacity=0.3)
            )
        panel.add(lines(side), layer("line", points, color=INK, strokeWidth=_pen(panel), strokeJoin="round"))
        panel.add(marks(side), _wickets(innings, "x", WIN, side, width))
    if len(
        joint := known.filter(pl.col("innings").diff().abs().gt(0) | pl.col("innings").diff(-1).abs().gt(0))
    ):
        panel.add(
            lines(1), layer("line", joint.select("x", y=WIN), color=MUTED, strokeWidth=1, strokeDash=[2, 2])
        )
    for number, point in enumerate(clock.reel.turning_points, 1):
        _mark_turning_point(panel, clock, number, point, curve, taken)
    return panel


def projections(clock: Clock, width: int, height: int) -> Panel | None:
    """Each side's total: its median, its 80% range, and labels that add the expected wickets."""
    if not clock.moments["total_p50"].count():
        return None
    played = clock.innings()
    series = [(side, side, _total(innings, "")) for side, innings in enumerate(played)]
    if played[0]["chase_total_p50"].count():
        series.insert(0, (0, 1, _total(played[0], "chase_")))
    totals = pl.concat(rows for *_, rows in series).select("low", "y", "high").to_numpy()
    low, high = float(np.nanmin(totals)), float(np.nanmax(totals))
    if len(played) > 1:
        high = max(high, *played[1]["target"].unique())
    room = max(high - low, 20) * 22 / height
    panel = _stage(clock, width, height, (max(low - room, 0), high + room), {"format": "d"})
    for innings, side, rows in series:
        colour, waiting = SIDES[side], innings != side
        band = rows.select("x", y="low", y2="high").drop_nulls()
        style = {"strokeWidth": 1.5, "strokeDash": [4, 3]} if waiting else {"strokeWidth": 2}
        panel.add(
            lines(innings),
            layer("area", band, color=colour, opacity=0.1 if waiting else 0.2),
            layer("line", rows.select("x", "y"), color=colour, strokeJoin="round", **style),
        )
        panel.add(marks(innings), *_scores(rows, clock, panel, colour, above=side == 0))
    if len(played) > 1:
        changes = played[1].filter(pl.col("target").rle_id().is_first_distinct()).select("x", y="target")
        spans = changes.with_columns(x2=pl.col("x").shift(-1, fill_value=clock.domain[1]))
        labels = changes.with_columns(text=pl.format("Target {}", "y")).to_dicts()
        panel.add(lines(1), layer("rule", spans, color=SIDES[0], strokeWidth=1.5))
        panel.add(marks(1), *_haloed(labels, SIDES[0], align="left", dx=4, dy=-9))
    return panel


def worm(clock: Clock, width: int, height: int) -> Panel:
    played, length = clock.innings(), max(clock.spans)
    heading_for = 0 if clock.reel.match["finished"] else pl.col("total_p50").drop_nulls().last()
    most = clock.moments.select(pl.max_horizontal(pl.max("runs"), pl.max("target"), heading_for, 20)).item()
    panel = Panel(width, height, (0, length), (0, 1.05 * most), {"format": "d"})
    panel.add(STAGE, _field([(0, length)], panel), clock.ticks(width, 0, overlaid=True))
    for side, innings in enumerate(played):
        colour, team = SIDES[side], clock.reel.teams[side]
        panel.add(STAGE, words(team, 10, 14 + 17 * side, 13, colour, fontWeight="bold", limit=0.65 * width))
        panel.add(lines(side), layer("line", innings.select(x="ball", y="runs"), color=colour, strokeWidth=2))
        panel.add(marks(side), _wickets(innings, "ball", "runs", side, width))
    return panel


def leverage(clock: Clock, width: int, height: int) -> Panel | None:
    if not clock.moments["leverage"].count():
        return None
    most = 100 * clock.moments.select(pl.max("leverage")).item()
    panel = _stage(
        clock, width, height, (0, max(1.05 * most, 1)), {"tickCount": 3, "format": "d", "tickMinStep": 1}
    )
    for side, innings in enumerate(clock.innings()):
        rows = innings.select("x", y=100 * pl.col("leverage").forward_fill(), y2=0)
        panel.add(lines(side), layer("area", rows, color=SIDES[side], interpolate="step-after", opacity=0.8))
    return panel


def weights(clock: Clock, width: int, height: int) -> Panel | None:
    """Each group's share of the sum of the Shapley values' sizes, over by over."""
    if clock.reel.reasons.is_empty():
        return None
    panel = _stage(clock, width, height, (0, 1), {"values": [0, 0.5, 1], "format": ".0%"})
    reasons = clock.reel.reasons.join(
        clock.moments.select("innings", "delivery", "x"), ["innings", "delivery"]
    )
    for side, innings in enumerate(reasons.sort("x").partition_by("innings")):
        end = clock.innings()[side]["x"][-1]
        innings = pl.concat([innings, innings[-1].with_columns(x=end)])
        sizes = np.abs(innings.select(*FACTORS).to_numpy()[:, ::-1]) + 1e-12
        tops = np.cumsum(sizes, axis=1) / sizes.sum(axis=1, keepdims=True)
        for name, top in zip(FACTORS, tops.T[::-1], strict=True):
            rows = innings.select("x", y=top, y2=0)
            panel.add(lines(side), layer("area", rows, color=FACTOR_COLOURS[name]))
    return panel


def badge(number: int, x: float, y: float, colour: str) -> list[Spec]:
    row = {"x": x, "y": y}
    return [
        layer(
            "circle", [row], size=(2 * BADGE) ** 2, color=colour, opacity=1, stroke="white", strokeWidth=1.5
        ),
        layer("text", [row | {"text": number}], color="white", fontSize=13, fontWeight="bold", dy=1),
    ]


def _stage(clock: Clock, width: int, height: int, up: tuple[float, float], axis: Spec) -> Panel:
    panel = Panel(width, height, clock.domain, up, axis)
    innings = [(start, start + span) for start, span in zip(clock.starts, clock.spans, strict=True)]
    panel.add(STAGE, _field(innings, panel), clock.ticks(width, up[0]))
    for (start, end), colour in zip(innings, SIDES, strict=False):
        panel.add(STAGE, layer("rule", [{"x": start, "x2": end, "y": up[0]}], color=colour, strokeWidth=2))
    return panel


def _pen(panel: Panel) -> float:
    return 1.5 if panel.width < _NARROW else 2


def _field(innings: list[tuple[float, float]], panel: Panel) -> Spec:
    assert panel.up
    rows = [{"x": start, "x2": end, "y": panel.up[0], "y2": panel.up[1]} for start, end in innings]
    return layer("rect", rows, color=INK, opacity=0.03)


def _with_crossings(points: pl.DataFrame) -> pl.DataFrame:
    """Add the points at which the curve passes an even chance, where its colour changes."""
    x, lead = pl.col("x"), pl.col("y") - EVEN
    crossings = points.select(x=x - x.diff() * lead / lead.diff(), y=EVEN, crosses=lead * lead.shift() < 0)
    return pl.concat([points, crossings.filter("crosses").drop("crosses")]).sort("x")


def _wickets(innings: pl.DataFrame, x: str, y: str, side: int, width: int) -> Spec:
    """A dot on the moment after each wicket."""
    rows = innings.to_dicts()
    dots = [
        {"x": after[x], "y": after[y], "tooltip": printable(story.commentary(ball))}
        for ball, after in pairwise(rows)
        if ball["fell"]
    ]
    size = 56 if width < _NARROW else 90
    return layer("circle", dots, size=size, color=SIDES[side], opacity=1, stroke="white", strokeWidth=1.2)


def _name_the_halves(panel: Panel, clock: Clock, curve: Any) -> list[tuple[float, float]]:
    """Write each side's name in its half, clear of the curve. Returns points that the names cover."""
    covered: list[tuple[float, float]] = []
    for team, colour, y in zip(clock.reel.teams, SIDES, (14, panel.height - 13), strict=True):
        length = min(8.2 * len(team), panel.width - 20)
        near = curve[np.abs(curve[:, 1] - y) < 15, 0]
        places = np.arange(10, max(panel.width - length, 11), 10)
        x = float(min(places, key=lambda x: np.count_nonzero((x - 6 < near) & (near < x + length + 6))))
        panel.add(STAGE, words(team, x, y, 15, colour, fontWeight="bold", limit=panel.width - 20))
        covered += [(along, y) for along in np.arange(x, x + length + 1, 8)]
    return covered


def _mark_turning_point(
    panel: Panel,
    clock: Clock,
    number: int,
    point: dict[str, Any],
    curve: Any,
    taken: list[tuple[float, float]],
) -> None:
    """Thicken its stretch of the curve, and number it at the nearest place that is clear."""
    side, colour = point["innings"] - 1, SIDES[clock.reel.teams.index(point["favours"])]
    during = pl.col("delivery").is_between(point["first_delivery"], point["delivery"] + 1)
    during &= ~precedes_revision().shift(1, fill_value=False) | (pl.col("delivery") <= point["delivery"])
    stretch = clock.innings()[side].filter(during).select("x", y=WIN)
    x = float(np.mean(stretch["x"].to_numpy()[[0, -1]]))
    y = float(np.interp(x, stretch["x"], stretch["y"]))
    anchor = np.array(panel.pixels(x, y))
    along = np.linspace(0, len(curve) - 1, 6 * len(curve))
    line = np.column_stack([np.interp(along, np.arange(len(curve)), each) for each in curve.T])
    turns = np.exp(2j * np.pi * np.arange(24) / 24)
    reach = np.array([far * turn for far, turn in product((24, 32, 42, 54, 68), turns)])
    places = anchor + np.column_stack([reach.real, reach.imag])

    def crowding(others: Any, room: float) -> Any:
        return np.maximum(room - np.linalg.norm(places[:, None] - others, axis=2).min(axis=1), 0)

    outside = ((places < BADGE) | (places > np.array([panel.width, panel.height]) - BADGE)).any(axis=1)
    cost = np.abs(reach) + 6 * crowding(line, BADGE + 8) + 12 * crowding(np.array(taken), 2 * BADGE + 3)
    across, down = places[np.argmin(cost + 1e4 * outside)]
    taken.append((across, down))
    panel.pointers.append((*anchor, across, down))
    at = (float(across / panel.width * clock.domain[1]), float(1 - down / panel.height))
    pointer = {"x": x, "y": y, "x2": at[0], "y2": at[1]}
    panel.add(
        lines(side),
        layer(
            "line", stretch, color=colour, strokeWidth=2 * _pen(panel), strokeJoin="round", strokeCap="round"
        ),
    )
    panel.add(marks(side), layer("rule", [pointer], color=colour), *badge(number, *at, colour))


def _total(innings: pl.DataFrame, whose: str) -> pl.DataFrame:
    levels = {"low": "p10", "y": "p50", "high": "p90"}
    return innings.select(
        "x",
        "ball",
        wickets=f"{whose}wickets_mean",
        **{name: pl.col(f"{whose}total_{level}").cast(pl.Int32) for name, level in levels.items()},
    ).drop_nulls("y")


def _scores(rows: pl.DataFrame, clock: Clock, panel: Panel, colour: str, *, above: bool) -> list[Spec]:
    """The projection in figures at some of the ticks, and at the latest ball."""
    balls_a_pixel = clock.domain[1] / panel.width
    last, apart = rows["ball"][-1], 44 * balls_a_pixel
    ticks = pl.col("ball") % clock.step(1.1 * balls_a_pixel) == 0
    wanted = ticks & pl.col("ball").is_between(apart / 2, last - apart) | (pl.row_index() == pl.len() - 1)
    score = pl.format("{}/{}", "y", pl.col("wickets").round().cast(pl.Int8)).fill_null(
        pl.col("y").cast(pl.String)
    )
    dots = rows.filter(wanted).select("x", "y", text=score)
    start = rows["x"][0]
    end = start + clock.spans[bool(start)]
    inside = dots.with_columns(
        pl.col("x").clip(upper_bound=end - 16 * balls_a_pixel).clip(start + 18 * balls_a_pixel)
    )
    return [
        layer("circle", dots.drop("text"), size=28, color=colour, opacity=1),
        *_haloed(inside, colour, dy=-12 if above else 14),
    ]


def _haloed(rows: Rows, colour: str, **style: Any) -> list[Spec]:
    style |= {"fontSize": 12, "fontWeight": "bold"}
    halo = {"stroke": "white", "strokeWidth": 3, "strokeJoin": "round", "opacity": 0.8}
    return [layer("text", rows, color="white", **halo, **style), layer("text", rows, color=colour, **style)]
