"""The column synonyms of ball tables and match tables. Supporting another edition means adding to them.

Case and punctuation are ignored. If a table has several spellings of one column, the canonical name wins,
and then the earliest synonym: IPL.csv has `runs_batter` for the ball and `batter_runs` for the innings.
"""

from typing import Any

import polars as pl

from tossup.common.tables.headers import Synonyms

MATCH_ID = pl.col("match_id").str.strip_suffix(".0")
"""pandas writes an integer column as 1.0 once it has contained a null."""

type Columns = dict[str, list[Any]]
"""The cells of one match's deliveries by canonical name, as text or None, with their `LINE` numbers."""

KEY_COLUMNS: Synonyms = {
    "match_id": ("id", "game_id", "match_code", "p_match"),
    "match_number": ("match_no", "event_match_no"),
}
DELIVERY_COLUMNS: Synonyms = {
    "innings": ("inning", "innings_no", "inning_no", "innings_number", "inning_number", "inns"),
    "is_super_over": (),
    "over": ("overs", "over_number", "over_no", "over_num", "over_id", "over_ball"),
    "ball": ("ball_number", "ball_no", "ball_in_over", "ball_num", "delivery"),
    "batting_team": ("team_batting", "bat_team", "team_bat", "team"),
    "bowling_team": ("team_bowling", "bowl_team", "team_bowl", "fielding_team"),
    "batter": ("striker", "batsman", "batter_name", "batsman_name", "striker_name"),
    "non_striker": ("non_striker_name",),
    "bowler": ("bowler_name",),
    "runs_off_bat": (
        *("runs_of_bat", "runs_batter", "runs_batsman", "batsman_runs", "batsman_run", "batter_runs"),
        *("batter_run", "bat_runs", "batsman_scored", "runs_scored", "runs"),
    ),
    "extra_runs": ("extras_run", "extras_runs", "extra_run", "runs_extras", "extras"),
    "runs_total": ("total_runs", "total_run", "runs_from_ball"),
    "extras_type": ("extra_type", "extra_kind", "extras_kind"),
    "wides": ("wide_runs", "wide_ball_runs", "extras_wides", "wide", "is_wide", "is_wide_ball"),
    "noballs": ("noball_runs", "extras_noballs", "noball", "is_no_ball"),
    "byes": ("bye_runs", "extras_byes", "bye", "is_bye"),
    "legbyes": ("legbye_runs", "extras_legbyes", "legbye", "is_leg_bye"),
    "penalty": ("penalty_runs", "extras_penalty", "is_penalty"),
    "valid_ball": ("is_legal", "is_legal_delivery", "is_legal_ball"),
    "is_wicket": ("is_wicket_delivery", "wicket"),
    "player_dismissed": ("player_out", "dismissed_player", "wicket_player_out", "batter_out"),
    "wicket_type": (
        *("dismissal_kind", "wicket_kind", "dismissal_type", "dismissal_method", "kind", "dismissal"),
        *("out_type", "how_out"),
    ),
    "other_player_dismissed": (),
    "other_wicket_type": (),
    "innings_runs": ("team_runs",),
}
FACT_COLUMNS: Synonyms = {
    "date": ("start_date", "match_date", "date1"),
    "season": (),
    "event": ("event_name", "competition", "tournament"),
    "venue": ("venue_name", "ground", "stadium"),
    "city": ("city_name",),
    "gender": ("sex",),
    "team_type": (),
    "match_type": ("format",),
    "balls_per_over": (),
    "bat_first": ("batting_first",),
    "bat_second": ("batting_second",),
    "team1": ("home_team",),
    "team2": ("away_team",),
    "team1_players": (),
    "team2_players": (),
    "toss_winner": ("toss_won",),
    "toss_decision": ("toss_choice", "toss_name"),
    "winner": ("match_winner", "winning_team", "match_won_by"),
    "result": ("result_type", "outcome", "match_result"),
    "won_by": ("win_type", "win_by", "margin_type"),
    "margin": ("result_margin", "win_margin", "win_outcome"),
    "winner_runs": ("win_by_runs", "won_by_runs", "wb_runs"),
    "winner_wickets": ("win_by_wickets", "won_by_wickets", "wb_wickets"),
    "method": ("dl_applied", "dls_applied"),
    "super_over_winner": ("eliminator",),
    "bowl_out": (),
    "target_runs": ("runs_target", "target_score", "target"),
    "target_overs": (),
    "innings1_score": ("first_ings_score", "first_innings_score"),
    "innings2_score": ("second_ings_score", "second_innings_score"),
}
BALL_TABLE_COLUMNS: Synonyms = {**KEY_COLUMNS, **DELIVERY_COLUMNS, **FACT_COLUMNS}
MATCH_TABLE_COLUMNS: Synonyms = {**KEY_COLUMNS, **FACT_COLUMNS}

IGNORED_HEADERS = (
    *(spelling for name, synonyms in BALL_TABLE_COLUMNS.items() for spelling in (name, *synonyms)),
    *(
        "wickets",
        "balls",
        "teams",
        "date2",
        "super_over",
        "season_id",
        "innings_id",
        "batter_id",
        "bowler_id",
    ),
)
"""Headers that are not typos, although they are close to a known column."""

# A ball table needs one column of each group.
REQUIRED_BALL_COLUMNS = (
    ("innings",),
    ("over", "ball"),
    ("batting_team", "bat_first"),
    ("batter",),
    ("bowler",),
    ("runs_off_bat",),
    ("extra_runs", "runs_total", "wides"),
    ("wicket_type",),
)
