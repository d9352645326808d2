"""Pictures: the bracket, and a model's SHAP values."""

import os
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import altair as alt
import jinja2
import numpy as np
import polars as pl
import vl_convert

from tossup.basketball.tournament.odds import best_picks
from tossup.common.arrays import Array
from tossup.common.charts import BLUE, GREY, INK, MUTED, ORANGE, Chart, data, svg
from tossup.common.files import atomic, writing
from tossup.common.pictures import check_picture, percent

if TYPE_CHECKING:
    from tossup.basketball.brackets import Bracket

_BOX, _GAP, _HIGH, _ROW = 138, 12, 20, 25  # pixels


def draw_bracket(
    bracket: Bracket, path: str | os.PathLike[str], picks: Array | None = None, entry: str | None = None
) -> None:
    write_picture(bracket_chart(bracket, picks, entry), path, bracket)


def write_picture(chart: Chart, path: str | os.PathLike[str], bracket: Bracket | None = None) -> None:
    """A page has no script and fetches nothing. With a bracket, its table of odds follows the picture."""
    target: Path = check_picture(path, ".html", ".png", ".svg")
    drawn = svg(chart, "picture")
    if target.suffix.lower() == ".html":
        page = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
        template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(page)
        drawn = template.render(picture=drawn, bracket=bracket, percent=percent)
    content = vl_convert.svg_to_png(drawn, scale=1.5) if target.suffix.lower() == ".png" else drawn.encode()
    with writing(target), atomic(target) as scratch:
        scratch.write_bytes(content)


def bracket_chart(bracket: Bracket, picks: Array | None = None, entry: str | None = None) -> Chart:
    """Two halves that meet in the middle. Each box has a pick and its chance of getting there."""
    picks = best_picks(bracket.tree, bracket.by_game) if picks is None else picks
    boxes, links, notes = _layout(bracket, picks)
    width, height = max(box["x"] for box in boxes) + _BOX, max(note["y"] for note in (*boxes, *notes)) + _HIGH
    x = alt.X("x:Q", scale=alt.Scale(domain=[0, width], nice=False), axis=None)
    y, top = (
        alt.Y(f"{name}:Q", scale=alt.Scale(domain=[height, 0], nice=False), axis=None)
        for name in ("y", "top")
    )
    table = pl.DataFrame(boxes).with_columns(
        x2=pl.col("x") + _BOX, top=pl.col("y") - _HIGH / 2, bottom=pl.col("y") + _HIGH / 2
    )
    base = alt.Chart(data(table)).encode(x=x, y=y)
    shade = alt.Fill(
        "shade:Q",
        scale=alt.Scale(domain=[0, 1], range=["#f7f8fa", "#9fd0ee"], interpolate="rgb"),
        legend=None,
    )
    chart = alt.layer(
        alt.Chart(data(pl.DataFrame(links))).mark_rule(color=GREY).encode(x=x, y=y, x2="x2:Q", y2="y2:Q"),
        base.mark_rect(cornerRadius=3, stroke="#d0d5dd").encode(x2="x2:Q", y=top, y2="bottom:Q", fill=shade),
        base.mark_text(align="right", dx=17, fontSize=10, color=MUTED).encode(text="seed:N"),
        base.mark_text(align="left", dx=22, fontSize=11.5, color=INK, limit=_BOX - 52)
        .transform_filter("datum.chance != ''")
        .encode(text="team:N"),
        base.mark_text(align="left", dx=22, fontSize=11.5, color=INK, limit=_BOX - 26)
        .transform_filter("datum.chance == ''")
        .encode(text="team:N"),
        base.mark_text(align="right", dx=_BOX - 4, fontSize=10.5, color=INK).encode(text="chance:N"),
        base.mark_rect(cornerRadius=3, filled=False, stroke=INK, strokeWidth=2)
        .encode(x2="x2:Q", y=top, y2="bottom:Q")
        .properties(data=data(table.tail(1))),
        alt.Chart(data(pl.DataFrame(notes)))
        .mark_text(fontSize=11.5, color=MUTED)
        .encode(x=x, y=y, text="text:N"),
    )
    title = alt.Title(
        bracket.title + (f": {entry}" if entry else ""),
        subtitle="Each pick has its chance of getting that far."
        + ("" if entry else " These picks get the most games right on average."),
        anchor="start",
        fontSize=22,
        fontWeight="normal",
        color=INK,
        subtitleColor=MUTED,
        subtitleFontSize=13,
        offset=14,
    )
    return chart.properties(width=width, height=height, title=title, padding=20)


def _layout(bracket: Bracket, picks: Array) -> tuple[list[dict[str, Any]], ...]:
    tree, step = bracket.tree, _BOX + _GAP
    rounds = tree.rounds
    columns = max(rounds - 1, 1)  # of each half; the finalists and the champion stand between them
    middle = (columns - 0.35 * (rounds > 3)) * step
    tall = max(2 ** (rounds - 1), 8) * _ROW
    boxes: list[dict[str, Any]] = []
    links: list[dict[str, Any]] = []

    def box(node: int, x: float, y: float) -> None:
        team = node if node < tree.size else int(picks[node - tree.size])
        chance, played = float(bracket.survival[node, team]), node >= tree.size
        label = "" if not played else "won" if node - tree.size in bracket.winners else percent(chance)
        boxes.append(
            {
                "x": x,
                "y": y,
                "team": bracket.names[team],
                "seed": str(tree.seeds[team]),
                "chance": label,
                "shade": chance * played,
            }
        )

    def link(*points: tuple[float, float]) -> None:
        links.extend({"x": x, "y": y, "x2": x2, "y2": y2} for (x, y), (x2, y2) in pairwise(points))

    def place(node: int, depth: int, right: bool, top: float, span: float) -> tuple[float, float]:
        x, y = float((rounds - depth) * step), top + span / 2
        x = 2 * middle - x if right else x
        if depth == 1:
            x, y = middle, y + (1.6 * _ROW if right else -1.6 * _ROW)
        box(node, x, y)
        if node >= tree.size and depth < rounds:
            for side, feeder in enumerate(tree.games[node - tree.size].feeders):
                from_x, from_y = place(feeder, depth + 1, right, top + side * span / 2, span / 2)
                bend = from_x - _GAP / 2 if right else from_x + _BOX + _GAP / 2
                if depth == 1:
                    bend = (
                        max(from_x + _BOX / 2, x + _BOX + _GAP) if right else min(from_x + _BOX / 2, x - _GAP)
                    )
                link((from_x + _BOX / 2, from_y), (bend, from_y), (bend, y), (x + _BOX / 2, y))
        return x, y

    for right, finalist in enumerate(tree.games[-1].feeders):
        x, y = place(finalist, 1, bool(right), 0, tall)
        link((x + _BOX / 2, y), (x + _BOX / 2, tall / 2))
    box(tree.size + len(tree.games) - 1, middle, tall / 2)
    notes = [{"x": middle + _BOX / 2, "y": tall / 2 - 2.5 * _ROW, "text": "Final and champion"}]
    early = [game for game in tree.games if game.depth >= rounds]
    for row, game in enumerate(early):
        sides = [
            f"{bracket.names[team]} {percent(bracket.by_game[tree.games.index(game), team])}"
            for team in np.arange(tree.size)[game.teams]
        ]
        across = (row % 4 - (min(len(early), 4) - 1) / 2) * middle / 2
        notes.append(
            {
                "x": middle + _BOX / 2 + across,
                "y": tall + 22 + row // 4 * 18,
                "text": "Play-in: " + ", ".join(sides),
            }
        )
    return boxes, links, notes


def shap_chart(shap: pl.DataFrame, model: str) -> Chart:
    """A dot for each game and feature, with the features in order of their mean absolute value."""
    size = pl.col("shap").abs().mean().over("feature")
    label = pl.format("{} ({})", pl.col("feature").str.replace_all("_", " "), (100 * size).round(1))
    spread = pl.col("value").abs().quantile(0.9).over("feature")
    dots = shap.with_columns(
        size=size,
        label=label,
        level=(pl.col("value") / spread).fill_nan(0).clip(-1, 1),
        jitter=np.random.default_rng(0).uniform(-1, 1, len(shap)),
    ).sort("size", descending=True, maintain_order=True)
    ends = "datum.value < 0 ? 'lower than the opponent' : 'higher'"
    legend = alt.Legend(values=[-1, 1], labelExpr=ends, gradientLength=240)
    return (
        alt.Chart(data(dots))
        .mark_circle(size=18, opacity=0.8)
        .encode(
            x=alt.X("shap:Q", title="Change in win chance", axis=alt.Axis(format="+.0%")),
            y=alt.Y("label:N", sort=dots["label"].unique(maintain_order=True).to_list(), title=None),
            yOffset=alt.YOffset("jitter:Q", scale=alt.Scale(domain=[-1.6, 1.6])),
            color=alt.Color("level:Q", title=None, legend=legend).scale(
                domain=[-1, 0, 1], range=[BLUE, "#d0d5dd", ORANGE], interpolate="rgb"
            ),
        )
        .properties(
            width=520,
            height=40 * dots["label"].n_unique(),
            padding=16,
            title=alt.Title(
                f"What moves {model}",
                subtitle="SHAP values of recent games. In brackets, the mean size in percentage points.",
                anchor="start",
                subtitleColor=MUTED,
            ),
        )
    )
