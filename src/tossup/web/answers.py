"""The shapes of the answers, for OpenAPI. They list the lasting fields, and an answer may have more."""

from pydantic import BaseModel, ConfigDict, Field


class Answer(BaseModel):
    model_config = ConfigDict(extra="allow")


class Problem(BaseModel):
    detail: str = Field(description="The cause and the remedy, as the command line gives them.")


class Spread(Answer):
    mean: float | None
    p10: float | None
    p50: float | None
    p90: float | None


class Explanation(Answer):
    base: float
    factors: dict[str, float] = Field(description="With `base`, these sum to `win`.")


class NextBowler(Answer):
    bowler: str
    overs_left: str
    runs: float = Field(description="Expected from the over.")
    wicket: float = Field(description="The chance of at least one in the over.")
    win: float = Field(description="The bowling side's chance, if this bowler takes the over.")


class Forecast(Answer):
    win: float | None = Field(description="The batting side's chance, a tie counting half.")
    tie: float | None
    total: Spread | None = Field(description="Of this innings.")
    next_ball: dict[str, float] | None
    win_after: dict[str, float] | None = Field(description="`win` after each class of ball.")
    passing: dict[str, float] | None
    explanation: Explanation | None = None
    next_bowlers: list[NextBowler] | None = None


class Row(Answer):
    win: float | None
    total_p10: float | None
    total_p50: float | None
    total_p90: float | None


class ReplayRow(Row):
    match_id: str
    innings: int
    delivery: int
    win_batting_first: float


class Preview(Answer):
    win: float = Field(description="team_a's chance.")
    tie: float
    classes: dict[str, float]
    totals: dict[str, Spread]
    explanation: Explanation | None = None


class Innings(Answer):
    team: str
    runs: int
    wickets: int
    overs: str
    max_overs: str
    target: int | None
    super_over: bool


class Scores(Answer):
    id: str
    revision: int
    innings: list[Innings]
    finished: bool
    result: str | None


class Par(Answer):
    score: int = Field(description="The score that would tie if play ended now.")
    target: int


class Scoreboard(Scores):
    forecast: Forecast | None = Field(description="Null in a super over, and when there is no result.")
    awaiting_target: bool = Field(description="Until the officials' target is entered, it is an estimate.")
    par_estimate: Par | None = Field(description="Duckworth-Lewis Standard Edition: never official.")
    next_bowlers: list[NextBowler]


class RemovedMatch(Answer):
    match_id: str
    date: str
    batting_first: str
    batting_second: str
    event: str | None
    gender: str
    format: str


class Game(Answer):
    win: float = Field(description="team_a's chance.")
    spread: float
    total: float
    explanation: Explanation | None = None


class Contender(Answer):
    team_id: int
    team: str
    seed: int
    champion: float


class Bracket(Answer):
    season: int
    rounds: list[str]
    teams: list[Contender]
