"""An explanation as a chart."""

import textwrap
from typing import TYPE_CHECKING, Any

import altair as alt

from tossup.common import charts
from tossup.common.charts import BLUE, INK, MUTED, ORANGE

if TYPE_CHECKING:
    from tossup.cricket.reasons.explanation import Explanation

_ROW = 30
_ROOM_FOR_A_NUMBER = 44


def bars(explanation: Explanation, width: int) -> alt.LayerChart:
    """`width` is that of the bars' area, in pixels."""
    side, other = explanation.side, explanation.other
    rows = [
        {"factor": label, "points": 100 * value, "text": f"{100 * value:+z.1f}", "for": value >= 0}
        for label, value in explanation.ranked
    ]
    reach = max(2, *(100 * abs(value) for value in explanation.given.values()))
    reach /= max(1 - 2 * _ROOM_FOR_A_NUMBER / width, 0.2)
    x = alt.X("points:Q", scale=alt.Scale(domain=[-reach, reach], nice=False), axis=None)
    base = alt.Chart(alt.InlineData(values=rows)).encode(
        x=x,
        y=alt.Y(
            "factor:N",
            scale=alt.Scale(domain=[label for label, _ in explanation.ranked]),
            axis=alt.Axis(title=None, labelFontSize=13, labelColor=INK),
        ),
    )
    layers = []
    for favours, colour, way, team in ((True, BLUE, 1, side), (False, ORANGE, -1, other)):
        own = base.transform_filter(alt.FieldEqualPredicate(field="for", equal=favours))
        text: dict[str, Any] = {
            "align": "left" if favours else "right",
            "dx": 6 * way,
            "fontSize": 13,
            "fontWeight": "bold",
        }
        heading = alt.Chart(alt.InlineData(values=[{"text": f"For {team}"}]))
        layers += [
            own.mark_bar(color=colour, height=18, cornerRadiusEnd=3),
            own.mark_text(color=INK, **text).encode(text="text:N"),
            heading.mark_text(color=colour, x=width / 2, y=-12, limit=width / 2 - 6, **text).encode(
                text="text:N"
            ),
        ]
    axis = alt.Chart(alt.InlineData(values=[{"points": 0}])).mark_rule(color=MUTED).encode(x=x)
    title = alt.Title(
        textwrap.wrap(explanation.sentence, (width + 140) // 8),
        subtitle="Percentage points of win chance. Data: Cricsheet.",
        anchor="start",
        color=INK,
        fontSize=15,
        offset=14,
        subtitleColor=MUTED,
        subtitlePadding=6,
    )
    return alt.LayerChart(
        layer=[*layers, axis], title=title, width=width, height=_ROW * len(rows), config=charts.THEME
    )
