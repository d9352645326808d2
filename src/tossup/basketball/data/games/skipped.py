"""Identifying the rows of a games table that are not games, and counting them for the user."""

from dataclasses import dataclass, field

import polars as pl

from tossup.basketball.data import nba
from tossup.common.cells import Cells
from tossup.common.tables import LINE, locate

_UNFINISHED_STATUS = r"(?i)sched|postpon|ppd|cancel|suspend|progress|live|not started|qtr|half|\d *[ap]m\b"
_NO_SCORE = r"(?i)^([-\u2013\u2014?]+|tb[adc]|ppd|postponed|cancell?ed)$"
_ZERO_SCORE = r"^0+([.,]0*)?$"
_EXHIBITIONS = {
    "preseason": (nba.PRESEASON, r"(?i)pre.?season|exhibition"),
    "All-Star": (nba.ALL_STAR, r"(?i)all.?star"),
}


@dataclass
class SkippedRows:
    """The number of skipped rows and the location of the first, by reason."""

    counts: dict[str, int] = field(default_factory=dict)
    first_locations: dict[str, str] = field(default_factory=dict)

    def record(self, reason: str, row_count: int, first_location: str) -> None:
        self.counts[reason] = self.counts.get(reason, 0) + row_count
        self.first_locations.setdefault(reason, first_location)

    def remove(self, cells: Cells, mask: pl.Series, reason: str) -> Cells:
        """Return `cells` without the rows in which `mask` is true, and record those under `reason`."""
        if not mask.any():
            return cells
        lines = cells.table[LINE].filter(mask)
        self.record(reason, len(lines), locate(cells.source, lines[0]))
        return Cells(cells.table.filter(~mask.fill_null(False)), cells.source)

    def relabel_source(self, path: str, label: str) -> None:
        """Replace `path`, the temporary copy of a zip member, with `label` in the recorded locations."""
        self.first_locations = {
            reason: text.replace(path, label) for reason, text in self.first_locations.items()
        }

    def format_notes(self) -> list[str]:
        return [
            f"Skipped {count:,} row{'s' * (count != 1)} ({reason}), "
            f"the first on {self.first_locations[reason]}."
            for reason, count in self.counts.items()
        ]


def remove_non_games(cells: Cells, sides: tuple[str, ...], skipped: SkippedRows) -> Cells:
    """Remove headings, other leagues, exhibitions and unfinished games. `sides` prefixes the scores."""
    cells = skipped.remove(cells, _find_headings(cells, sides), "heading")
    cells = _remove_other_leagues(cells, skipped)
    for reason, (game_type, pattern) in _EXHIBITIONS.items():
        is_exhibition = (cells.table["nba_game_type"] == game_type).fill_null(False)
        for name in ("game_type", "phase"):
            is_exhibition |= cells.text(name).str.contains(pattern).fill_null(False)
        cells = skipped.remove(cells, is_exhibition, reason)
    cells = skipped.remove(cells, _find_unfinished(cells, sides), "unplayed or unfinished")
    scores = pl.DataFrame(cells.text(f"{side}_score") for side in sides)
    has_zero = scores.select(pl.any_horizontal(pl.all().str.contains(_ZERO_SCORE))).to_series()
    return skipped.remove(cells, has_zero, "a score of 0: cancelled or forfeited")


def _find_headings(cells: Cells, sides: tuple[str, ...]) -> pl.Series:
    """A heading such as "Playoffs" has no digit in its date, and repeats that text as its score."""
    dates = cells.text("date")
    return ~dates.str.contains(r"\d") & (cells.text(f"{sides[0]}_score") == dates)


def _remove_other_leagues(cells: Cells, skipped: SkippedRows) -> Cells:
    """Keep the NBA if the table has it. Otherwise keep the league of NBA-style game ids with most rows."""
    if len(codes := cells.table["nba_league"].drop_nulls()):
        kept_code = nba.NBA if nba.NBA in codes else codes.mode().min()
        for code in codes.filter(codes != kept_code).unique().sort():
            reason = nba.LEAGUE_NAMES.get(code, "another league")
            cells = skipped.remove(cells, cells.table["nba_league"] == code, reason)
    names = cells.text("league").str.to_uppercase()
    if "NBA" in names:  # the BAA became the NBA in 1949
        cells = skipped.remove(cells, ~names.is_in(["NBA", "BAA"]), "another league")
    return cells


def _find_unfinished(cells: Cells, sides: tuple[str, ...]) -> pl.Series:
    scores = pl.DataFrame(cells.text(f"{side}_score") for side in sides)
    is_unfinished = scores.select(
        pl.all_horizontal(pl.all().str.contains(_NO_SCORE).fill_null(True))
    ).to_series()
    is_unfinished |= cells.text("status").str.contains(_UNFINISHED_STATUS).fill_null(False)
    if cells.has("win_loss"):  # blank in a game in progress, and in a stub
        is_unfinished |= cells.text("win_loss").is_null()
    return is_unfinished
