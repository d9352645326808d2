"""The columns of tables of fixtures and situations, each with its other headers in order of precedence."""

type Columns = dict[str, tuple[str, ...]]

_MATCH_COLUMNS: Columns = {
    "format": ("match format", "game format"),
    "gender": ("sex", "match gender", "team gender"),
    "date": (
        *("match date", "start date", "game date", "event date", "fixture date", "local date", "date local"),
        *("date time", "date and time", "start date time", "date utc", "date gmt", "date ist", "dates"),
    ),
    "competition": (
        *("league", "tournament", "event", "competition name", "league name", "tournament name"),
        *("event name", "comp", "series", "series name"),
    ),
    "venue": ("ground", "stadium", "venue name", "ground name", "stadium name", "match venue", "location"),
}

FIXTURE_COLUMNS: Columns = {
    "team_a": (
        *("team 1", "team 1 name", "team a name", "team one", "first team", "side a", "side 1"),
        *("home team", "home team name", "home side", "team", "home"),
    ),
    "team_b": (
        *("team 2", "team 2 name", "team b name", "team two", "second team", "side b", "side 2"),
        *("away team", "away team name", "away side", "visiting team", "opponent", "opposition", "away"),
        *("visitor", "visitors"),
    ),
    "toss_winner": ("toss won by", "toss won", "won toss", "toss winner name"),
    "toss_decision": ("decision", "toss choice", "toss winner choice", "elected to", "chose to", "opted to"),
    "eleven_a": (
        "eleven 1",
        "xi a",
        "xi 1",
        "team a xi",
        "team 1 xi",
        "playing xi a",
        "playing xi 1",
        "home xi",
    ),
    "eleven_b": (
        "eleven 2",
        "xi b",
        "xi 2",
        "team b xi",
        "team 2 xi",
        "playing xi b",
        "playing xi 2",
        "away xi",
    ),
    **_MATCH_COLUMNS,
}

SITUATION_COLUMNS: Columns = {
    "score": ("current score", "team score"),
    "runs": ("current runs", "team runs"),
    "wickets": ("wickets lost", "wickets down", "wkts", "wickets fallen", "current wickets", "team wickets"),
    "overs": ("overs bowled", "overs completed", "overs done", "current overs", "ovs", "over"),
    "balls": ("balls bowled", "legal balls"),
    "innings": ("inning", "inns", "innings number", "innings no"),
    "target": ("target runs", "target score", "runs target", "chase target", "revised target", "tgt"),
    "max_overs": ("maximum overs", "total overs", "overs limit", "overs per side", "target overs"),
    **_MATCH_COLUMNS,
    "format": (*_MATCH_COLUMNS["format"], "match type"),
    "batting": ("batting team", "batting side", "bat team", "team batting"),
    "bowling": ("bowling team", "bowling side", "fielding", "fielding team", "fielding side", "bowl team"),
    "striker": ("batter", "batsman", "on strike", "striker name"),
    "non_striker": ("non striker name",),
    "bowler": ("current bowler", "bowler name"),
    "to_bat": ("yet to bat",),
    "overs_left": (),
    # These three are read only if the table has no `target`, or no wickets.
    "runs_needed": ("runs required", "runs left", "runs remaining", "runs to win", "required runs", "to win"),
    "required_rate": ("required run rate", "rrr", "req rate", "req rr"),
    "wickets_left": ("wickets in hand", "wickets remaining", "wkts left"),
}
