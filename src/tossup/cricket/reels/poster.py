"""The reel as one picture, in the shape of a television screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tossup.common.charts import INK, MUTED, THEME, Spec
from tossup.cricket.reels import captions, panels
from tossup.cricket.reels.clock import Clock
from tossup.cricket.reels.marks import SIDES, STAGE, STEPS, Panel, layer, marks, printable, sheet, words

if TYPE_CHECKING:
    import altair as alt

    from tossup.cricket.reels.reel import Reel

WIDTH, HEIGHT = 1280, 720
LEFT, TOP, RIGHT, BOTTOM = 72, 22, 36, 50
BOARD = (440, 64)
"""The size of the scoreboard, in the top right corner."""

KEY_ROW = 55
_AXIS = 38  # titles start this far left of their charts, above the axis
_ROWS_APART, _COLUMNS_APART, _SIDE = 66, 66, 316
_INNER = WIDTH - LEFT - RIGHT
_MAIN = _INNER - _COLUMNS_APART - _SIDE
_BELOW_HEADER = HEIGHT - TOP - BOTTOM - BOARD[1] - _ROWS_APART - 12


class Place(NamedTuple):
    panel: Panel
    left: int
    top: int


class Poster:
    """`key` and `worm` are places, and `timed` are those of the charts that run through both innings."""

    def __init__(self, reel: Reel) -> None:
        self.reel, self.clock = reel, Clock(reel)
        self.key: Place | None = None
        self.timed: list[Place] = []
        self._panels: list[Panel] = []  # below the header, two to a row
        top, left = TOP + BOARD[1] + _ROWS_APART, LEFT + _MAIN + _COLUMNS_APART
        height = _BELOW_HEADER
        if win := panels.win_chance(self.clock, _MAIN, 5 * KEY_ROW):
            win.head("Chance of winning", "Dots are wickets, in the batting side's colour", -_AXIS)
            self.key = Place(self._turning_points(win.height), left, top)
            self.timed.append(Place(win, LEFT, top))
            self._panels += [win, self.key.panel]
            top, height = top + win.height + _ROWS_APART, height - win.height - _ROWS_APART
        if totals := panels.projections(self.clock, _MAIN, height):
            totals.head("Projected score", captions.how_to_read_totals(reel), -_AXIS)
            self.timed.append(Place(totals, LEFT, top))
        worm = panels.worm(self.clock, _SIDE if totals else _MAIN, height)
        worm.head("Runs", indent=-_AXIS)
        self.worm = Place(worm, left if totals else LEFT, top)
        self._panels += [totals, worm] if totals else [worm]
        foot, bottom = totals or worm, height + 44
        foot.add(STAGE, words(captions.credit(reel), _INNER, bottom, 12, MUTED, align="right", limit=520))
        foot.add(marks(1), words(captions.caveat(reel), -_AXIS, bottom, 12, MUTED))

    def spec(self, steps: int = STEPS, *, told: bool = True) -> Spec:
        """The first `steps` of the drawing. Unless `told`, the header gives nothing away."""
        cells = [self._header(told), Panel(1, 1), *self._panels]
        return {
            "concat": [panel.spec(steps) for panel in cells],
            "columns": 2,
            "align": "none",
            "bounds": "flush",
            "spacing": {"row": _ROWS_APART, "column": _COLUMNS_APART},
            "padding": 0,
        }

    def chart(self) -> alt.ConcatChart:
        import altair as alt

        spec = self.spec()
        with alt.utils.schemapi.debug_mode(False):  # `from_dict`, or checking each part, would take seconds
            for number, panel in enumerate(spec["concat"]):
                layers = [
                    alt.Chart(**each | {"encoding": alt.FacetedEncoding(**each["encoding"])})
                    for each in panel["layer"]
                ]
                spec["concat"][number] = alt.LayerChart(**panel | {"layer": layers})
            return alt.ConcatChart(**spec, config=THEME)

    def _header(self, told: bool) -> Panel:
        reel, room = self.reel, _INNER + _AXIS - BOARD[0] - 24
        title = captions.headline(reel) if told else captions.fixture(reel)
        size = max(min(32, 1.8 * room / len(title)), 18)
        header = Panel(_MAIN, BOARD[1])
        header.add(
            STAGE,
            sheet(-LEFT, -TOP, WIDTH, HEIGHT),
            words(title, -_AXIS, 20, size, fontWeight="bold", limit=room),
            words(captions.setting(reel), -_AXIS, 52, 14, MUTED, limit=room),
        )
        if told:
            header.add(STAGE, *scoreboards([captions.scoreboard(reel)], _INNER - BOARD[0]))
        return header

    def _turning_points(self, height: int) -> Panel:
        reel, key = self.reel, Panel(_SIDE, height, (0, _SIDE), (height, 0))
        key.head("Turning points", indent=-_AXIS)
        for number, point in enumerate(reel.turning_points, 1):
            y, colour = KEY_ROW * (number - 1), SIDES[reel.teams.index(point["favours"])]
            key.add(
                marks(point["innings"] - 1),
                *panels.badge(number, panels.BADGE - _AXIS, y + 19, colour),
                words(point["text"], -6, y + 11, 14, fontWeight="bold", limit=_SIDE + 24),
                words(captions.effect(reel, point), -6, y + 29, 12, MUTED, limit=_SIDE + 36),
            )
        if not reel.turning_points:
            key.add(marks(0), words("No over has moved the match by 2 points.", -_AXIS, 11, 14, MUTED))
        return key


def scoreboards(boards: Sequence[list[captions.Line]], left: float) -> list[Spec]:
    """Scoreboards, one below the other, in pixels."""
    rows = [
        (BOARD[1] * number + 17 + 31 * side, side, line)
        for number, board in enumerate(boards)
        for side, line in enumerate(board)
    ]
    chance = 58 * any(line.chance for *_, line in rows)
    right = left + BOARD[0] - chance

    def column(name: str, x: float, sides: tuple[int, ...] = (0, 1), **style: object) -> Spec:
        values = [{"y": y, "text": printable(getattr(line, name))} for y, side, line in rows if side in sides]
        spec = layer("text", values, **style)
        spec["encoding"] |= {"x": {"value": x}, "y": {"field": "y", "type": "quantitative", "scale": None}}
        return spec

    bold: dict[str, Any] = {"fontWeight": "bold", "align": "right"}
    return [
        *(
            each
            for side, colour in enumerate(SIDES)
            for each in (
                column(
                    "team",
                    right - 138,
                    (side,),
                    fontSize=16,
                    color=colour,
                    limit=BOARD[0] - chance - 138,
                    **bold,
                ),
                column("chance", left + BOARD[0], (side,), fontSize=20, color=colour, **bold),
            )
        ),
        column("score", right - 60, fontSize=22, color=INK, **bold),
        column("overs", right - 54, fontSize=12, color=MUTED, align="left", dy=2),
    ]
