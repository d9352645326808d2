"""The poster as an animation, over by over.

Drawing every frame would take minutes. The poster is drawn once after each of its steps, and a frame
takes each pixel from the latest step that has reached it: lines as a wipe, and marks whole.
"""

import io
from collections.abc import Iterator

import numpy as np
import polars as pl
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import KDTree

from tossup.common import charts
from tossup.common.arrays import Array
from tossup.common.progress import counter
from tossup.cricket.reels import captions
from tossup.cricket.reels.marks import STAGE, Panel, lines, marks, sheet
from tossup.cricket.reels.panels import BADGE
from tossup.cricket.reels.poster import BOARD, HEIGHT, KEY_ROW, RIGHT, TOP, WIDTH, Place, Poster, scoreboards

_PLAYING_MS, _SHORTEST_MS, _LONGEST_MS, _PAUSE_MS, _END_MS = 16_000, 200, 500, 1_200, 5_000
_MARGIN = 24  # pixels around a panel into which its marks can reach
_JOIN = 5  # marks closer than this many pixels appear together, as the digits of one label must


def gif(poster: Poster) -> bytes:
    clock = poster.clock
    over = pl.col("bowled") // poster.reel.format.balls_per_over
    stops = clock.moments.filter(pl.struct("innings", over).is_first_distinct() | pl.col("ended"))
    steps = marks(stops["innings"][-1] - 1) + 1
    done = counter("Drawing the animation", steps + 2)

    def drawn(spec: charts.Spec) -> Image.Image:
        image = Image.open(io.BytesIO(charts.png(spec, 1))).convert("RGB")
        done(1)
        return image

    drawings = [drawn(poster.spec(step + 1, told=False)) for step in range(steps)]
    boards, final = drawn(_boards(poster, stops["moment"].to_list())), drawn(poster.spec())
    palette = final.quantize(255, Image.Quantize.MEDIANCUT)

    def indexed(image: Image.Image) -> Array:
        return _indexed(image, palette)

    def frames() -> Iterator[Image.Image]:
        for pixels in (
            *_frames(poster, stops, list(map(indexed, drawings)), indexed(boards)),
            indexed(final),
        ):
            frame = Image.fromarray(pixels)
            frame.putpalette(palette.getpalette() or [])
            yield frame

    each = int(np.clip(_PLAYING_MS / len(stops), _SHORTEST_MS, _LONGEST_MS))
    durations = [_PAUSE_MS if ended else each for ended in stops["ended"]] + [_END_MS]
    first, *rest = frames()
    saved = io.BytesIO()
    first.save(saved, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return saved.getvalue()


def _indexed(image: Image.Image, palette: Image.Image) -> Array:
    """Each pixel's nearest colour. Pillow's own search is coarse enough to turn white grey."""
    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    packed = np.asarray(image.convert("RGBX")).view("<u4")[..., 0]
    distinct = np.unique(packed)
    channels = distinct.view(np.uint8).reshape(-1, 4)[:, :3]
    nearest = KDTree(colours).query(channels)[1].astype(np.uint8)
    return np.asarray(nearest[np.searchsorted(distinct, packed)])


def _boards(poster: Poster, moments: list[int]) -> charts.Spec:
    """The scoreboard at each of the moments, in one tall picture."""
    strip = Panel(BOARD[0], BOARD[1] * len(moments))
    boards = scoreboards([captions.scoreboard(poster.reel, moment) for moment in moments], 0)
    strip.add(STAGE, sheet(0, 0, strip.width + RIGHT, strip.height), *boards)
    return strip.spec() | {"padding": 0}


def _frames(poster: Poster, stops: pl.DataFrame, drawings: list[Array], boards: Array) -> Iterator[Array]:
    number, turning = 0, _turning_points(poster)
    for side, innings in enumerate(stops.partition_by("innings")):
        before, wiped, marked = (drawings[step] for step in (lines(side) - 1, lines(side), marks(side)))
        reached = _reached(poster, side)
        numbered = np.isfinite(turning) & (marked != wiped)
        whole = np.where(numbered, turning, _whole(reached, (marked != wiped) & ~numbered))
        for now, ended in innings.select("x", "ended").rows():
            frame = (
                marked.copy()
                if ended
                else np.where(whole <= now, marked, np.where(reached <= now, wiped, before))
            )
            frame[TOP : TOP + BOARD[1], -BOARD[0] - RIGHT :] = boards[BOARD[1] * number :][: BOARD[1]]
            number += 1
            yield frame


def _reached(poster: Poster, side: int) -> Array:
    """By pixel: the time on the match's clock at which one innings' drawing gets there."""
    clock, times = poster.clock, np.zeros((HEIGHT, WIDTH), np.float32)

    def wipe(place: Place, start: float, balls: float) -> None:
        across = np.arange(-_MARGIN, place.panel.width + _MARGIN)
        rows = slice(place.top - _MARGIN, place.top + place.panel.height + _MARGIN)
        times[rows, place.left + across] = start + balls * across / place.panel.width

    for place in poster.timed:
        wipe(place, *clock.domain)
    wipe(poster.worm, clock.starts[side], max(clock.spans))
    return times


def _turning_points(poster: Poster) -> Array:
    """By pixel: the time of the turning point whose number or entry in the key is there, else infinity."""
    times = Image.new("F", (WIDTH, HEIGHT), np.inf)
    pen = ImageDraw.Draw(times)
    for number, point in enumerate(poster.reel.turning_points):
        assert poster.key
        win, top = poster.timed[0], poster.key.top + KEY_ROW * number
        when = (
            poster.clock.moments.filter(innings=point["innings"], delivery=point["delivery"])["x"][0] + 0.01
        )
        ends = np.add(win.panel.pointers[number], (win.left, win.top) * 2).tolist()
        pen.line(ends, when, width=4)
        pen.circle(ends[2:], BADGE + 2, when)
        pen.rectangle((poster.key.left - 2 * _MARGIN, top, WIDTH, top + KEY_ROW), when)
    return np.asarray(times)


def _whole(times: Array, marked: Array) -> Array:
    """By pixel: the time at the middle of the mark that covers it, or never."""
    labels, count = ndimage.label(ndimage.maximum_filter(marked, _JOIN))
    middles = ndimage.mean(times, labels, np.arange(1, count + 1))
    return np.where(marked, np.concatenate([[np.inf], middles])[labels], np.inf)
