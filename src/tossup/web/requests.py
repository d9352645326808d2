"""The bodies that the API takes. Their values are checked by the library, in the command line's words."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt, model_validator

from tossup.cricket.scoring.events import Event
from tossup.cricket.scoring.sheet import MAX_EVENTS

MAX_SITUATIONS = 10_000
MAX_TOTALS = 50

Text = Annotated[str, Field(max_length=4000)]
Number = Text | StrictInt | StrictFloat
Players = Annotated[list[Text], Field(max_length=100)] | Text
Totals = Annotated[list[Number], Field(max_length=MAX_TOTALS)] | Number
MatchFile = dict[str, Any]


def about(description: str, default: Any = None) -> Any:
    return Field(default, description=description)


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def given(self, kind: type[Body]) -> dict[str, Any]:
        """Those of `kind`'s fields that have a value."""
        return {name: value for name in kind.model_fields if (value := getattr(self, name)) is not None}


class Setting(Body):
    format: Text | None = about("t20 (the default), odi or hundred.")
    gender: Text | None = about("men (the default) or women.")
    date: Text | None = about("Use only ratings from before this day.")
    competition: Text | None = about("Such as IPL. By default, where the teams last played.")
    venue: Text | None = about("The ground.")


class Situation(Setting):
    score: Number | None = about("Runs and wickets, such as 120/3.")
    overs: Number | None = about('Overs bowled, such as 15.2 or "92 balls".')
    target: Number | None = about("The winning score, in a chase.")
    max_overs: Number | None = about("The length of a shortened innings.")
    batting: Text | None = about("The side batting now.")
    bowling: Text | None = about("The side in the field.")
    striker: Text | None = about("The batter on strike.")
    non_striker: Text | None = about("The other batter.")
    bowler: Text | None = about("Who bowls the next ball.")
    to_bat: Players | None = about("The batters to come, in order.")
    overs_left: dict[Text, Number] | Text | None = about("The overs that each bowler has left.")


class Live(Situation):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"score": "120/3", "overs": "15.2", "target": 181, "explain": True}]}
    )

    situations: Annotated[list[Situation], Field(max_length=MAX_SITUATIONS)] | None = about(
        "Many situations. The other fields fill in what each lacks."
    )
    match: MatchFile | None = about("A match so far, in Cricsheet's JSON.")
    passing: Totals = about("Totals whose chance of being passed is wanted.", [])
    explain: bool = about("Add the reasons.", False)
    next_bowlers: bool = about("Add a comparison of those who could bowl the next over.", False)
    brief: bool = about("Of many situations, only the win chance, total and next ball.", False)
    model: Text | None = about("builtin, trained or a trained recipe. By default the server's.")

    @model_validator(mode="before")
    @classmethod
    def _a_list_is_many(cls, body: Any) -> Any:
        return {"situations": body} if isinstance(body, list) else body


class Fixture(Setting):
    team_a: Text = about("The side whose chance is given.", ...)
    team_b: Text = about("Its opponent.", ...)
    toss_winner: Text | None = about("With the decision, or neither.")
    toss_decision: Text | None = about("bat or field.")
    eleven_a: Players | None = about("All eleven starters.")
    eleven_b: Players | None = about("All eleven starters.")
    small_runs: StrictInt | None = about("The largest small win by runs; 20 by default.")
    small_wickets: StrictInt | None = about("The largest small win by wickets; 5 by default.")
    explain: bool = about("Add the reasons.", False)

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"team_a": "India", "team_b": "Australia", "venue": "Wankhede"}]}
    )


class Recorded(Body):
    match: MatchFile | None = about("A match in Cricsheet's JSON.")
    match_id: Text | None = about("Or the id of a stored or a scored match.")


class Replay(Recorded):
    passing: Totals = about("Totals whose chance of being passed is wanted.", [])
    brief: bool = about("Only the win chance, total and next ball.", False)


class Reel(Recorded):
    kind: Literal["json", "html", "png", "svg"] = about("json (the default), html, png or svg.", "json")


class Removal(Body):
    match_ids: list[Text] = Field(min_length=1, description="The ids of the stored matches to remove.")


class Change(Body):
    revision: StrictInt | None = about("Refuse with 409 unless the match is still at this revision.")


class Entries(Change):
    model_config = ConfigDict(json_schema_extra={"examples": [{"events": [{"type": "ball", "runs": 4}]}]})

    events: list[Annotated[Event, Field(discriminator="type")]] = Field(
        min_length=1, max_length=MAX_EVENTS, description="Balls and other entries: all are kept, or none."
    )


class Game(Body):
    team_a: Number = about("A name or Kaggle's id.", ...)
    team_b: Number = about("Its opponent.", ...)
    home: Number | None = about("The host. By default the court is neutral.")
    date: Text | None = about("Use only the games before this day.")
    gender: Text | None = about("men (the default) or women.")
    explain: bool = about("Add the reasons.", False)

    model_config = ConfigDict(json_schema_extra={"examples": [{"team_a": "Duke", "team_b": "Houston"}]})


class Result(Body):
    winner: Number
    loser: Number | None = None
    slot: Text | None = None


class Tournament(Body):
    season: StrictInt | None = about("By default the latest.")
    gender: Text | None = about("men (the default) or women.")
    date: Text | None = about("Count the files' games before this day as played.")
    results: list[Result] = Field([], max_length=300, description="Winners, each with its loser or slot.")

    model_config = ConfigDict(json_schema_extra={"examples": [{"results": [{"winner": "Duke"}]}]})
