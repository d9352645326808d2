"""Cricket forecasts and the stored matches. No forecast keeps any state between requests."""

import mimetypes
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from tossup import cricket
from tossup.common.errors import InputError
from tossup.common.temporary import create_temporary_directory
from tossup.cricket import completion
from tossup.cricket.context import as_text
from tossup.cricket.data.read import read_match
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.store import Store
from tossup.cricket.knowledge import Knowledge, knowledge
from tossup.cricket.model import BUILT_IN, Model
from tossup.cricket.recipes.catalogue import RECIPES
from tossup.cricket.replays import replay_tables
from tossup.cricket.scoring.folder import NoSuchMatchError
from tossup.cricket.state.notation import parse_gender, parse_totals
from tossup.web import answers
from tossup.web.guards import may_write, require_local_client
from tossup.web.requests import Fixture, Live, Recorded, Reel, Removal, Replay, Situation
from tossup.web.site import Here, Site, reply

router = APIRouter(prefix="/api/cricket", tags=["Cricket"])
Word = Annotated[str | None, Query(max_length=200)]

_AT_THE_CREASE = {"striker", "non_striker", "bowler"}


@router.post("/live", response_model=answers.Forecast | list[answers.Row])
async def live(asked: Live, request: Request) -> Response:
    """Forecast one situation as `live --json` does, or many, or the next ball of a match so far."""
    site: Site = request.app.state.site
    plain = asked.situations is None and asked.match is None and not (asked.explain or asked.next_bowlers)
    if not plain or asked.date is not None or asked.model is not None:
        return reply(await run_in_threadpool(_live, asked, site))
    # These are too quick to be worth a thread, in which they would only contend for the interpreter.
    forecast = cricket.live(model=site.model, **asked.given(Situation))
    return reply(await site.queue.to_dict(forecast, parse_totals(asked.passing)))


def _live(asked: Live, site: Site) -> Any:
    options, model = asked.given(Situation), _model(asked.model, site)
    wants_more = asked.explain or asked.next_bowlers
    if wants_more and asked.model in RECIPES:
        raise InputError(f'The recipe "{asked.model}" gives only a forecast. Leave out the model.')
    passing = parse_totals(asked.passing)
    if asked.situations is not None:
        if wants_more or asked.match is not None:
            raise InputError("explain, next_bowlers and match are for one forecast. Leave out situations.")
        rows = [
            {"score": None, "overs": None} | _as_cells(each.given(Situation)) for each in asked.situations
        ]
        table = cricket.live(rows, passing=passing, brief=asked.brief, model=model, **options)
        return table.write_json().encode()
    so_far = None
    if asked.match is None:
        forecast: Any = cricket.live(model=model, **options)
    elif extra := options.keys() - _AT_THE_CREASE:
        raise InputError(f"A match so far has its own {min(extra)}. Leave that out.")
    else:
        so_far = cricket.so_far(asked.match, model=model, **options)
        forecast = so_far.forecast
    result = forecast.to_dict(passing)
    if asked.explain:
        result["explanation"] = forecast.explain().to_dict()
    if asked.next_bowlers:
        result["next_bowlers"] = so_far.next_bowlers() if so_far else cricket.next_bowlers(forecast)
    return result


def _as_cells(situation: dict[str, Any]) -> dict[str, str]:
    return {name: str(as_text(value)) for name, value in situation.items()}


def _model(name: str | None, site: Site) -> Model | str:
    if name not in (None, "builtin", "trained", "engine", *RECIPES):
        raise InputError("A request cannot name a model's file. Give builtin, trained or a recipe's name.")
    return name or site.model


@router.post("/match", response_model=answers.Preview)
def match(asked: Fixture, site: Here) -> Response:
    """Forecast a match before its first ball, as `match --json` does."""
    forecast = cricket.match(model=site.model, **asked.model_dump(exclude={"explain"}, exclude_none=True))
    return reply(
        forecast.to_dict() | ({"explanation": forecast.explain().to_dict()} if asked.explain else {})
    )


@router.post("/replay", response_model=list[answers.ReplayRow])
def replay(asked: Replay, site: Here) -> Response:
    """A row before each delivery of one match, as `replay --json` gives."""
    table = replay_tables(
        _tables(asked, site), site.model, brief=asked.brief, passing=parse_totals(asked.passing)
    )
    return reply(table.write_json().encode())


@router.post("/reel")
def reel(asked: Reel, site: Here) -> Response:
    """The story of one match: its turning points, leverage and players, as data, a page or a picture."""
    found = cricket.reel(_tables(asked, site), model=site.model)
    if asked.kind == "json":
        return reply(found.to_dict())
    with create_temporary_directory() as directory:
        path = found.save(directory / f"reel.{asked.kind}")
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), headers=headers, media_type=mimetypes.guess_type(path)[0])


def _tables(asked: Recorded, site: Site) -> MatchTables:
    if (asked.match is None) == (asked.match_id is None):
        raise InputError("Give either a match in Cricsheet's JSON, or the match_id of one on this server.")
    if asked.match is not None:
        tables = read_match(asked.match)
    elif (match_id := str(asked.match_id)) in site.scored.ids():
        tables = read_match(site.scored.file(match_id).read_bytes(), match_id)
    elif not len(tables := Store().load([match_id])):
        raise NoSuchMatchError(f'No match "{match_id[:100]}" is stored or scored here. Check the id.')
    if tables.deliveries.is_empty():
        raise InputError("No ball has been bowled yet. For the start of a match, use `live`.")
    return tables


@router.get("/stored")
def stored(q: Word = None) -> Response:
    """The latest 30 stored matches that have every word of `q` in their teams, event, ground, date or id."""
    return reply(completion.stored_matches(q or "").write_json().encode())


@router.post(
    "/remove",
    response_model=list[answers.RemovedMatch],
    dependencies=[Depends(may_write), Depends(require_local_client)],
)
def remove(removal: Removal) -> Response:
    """Remove stored matches, all or none, as `remove --json` does. Only from the server's own machine."""
    return reply(cricket.remove(*removal.match_ids).write_json().encode())


@router.get("/ratings")
def ratings(
    site: Here,
    table: Word = None,
    competition: Word = None,
    format: Word = None,
    gender: Word = None,
    date: Word = None,
) -> Response:
    """Rank teams, batters, bowlers or grounds, as `ratings --json` does."""
    ranked = cricket.rank(
        table or "teams", competition=competition, format=format, gender=gender, date=date, model=site.model
    )
    return reply(ranked.write_json().encode())


@router.get("/ratings/history")
def history(
    site: Here, table: Word = None, competition: Word = None, format: Word = None, gender: Word = None
) -> Response:
    """The same table over ten years: each name's `rank`, `rating` and `sd` on each `ratings_date`."""
    return reply(_history(knowledge(site.model), table or "teams", competition, format, gender))


@lru_cache(maxsize=16)
def _history(
    known: Knowledge, table: str, competition: str | None, format_: str | None, gender: str | None
) -> bytes:
    past = cricket.rating_history(
        table, competition=competition, format=format_, gender=gender, model=known.model
    )
    rating = "margin" if table == "teams" else "worth"
    names = [name for name in ("id", "name", "ratings_date", "rank") if name in past]
    return past.select(*names, rating=rating, sd=f"{rating}_sd").write_json().encode()


@router.get("/names")
def names(
    site: Here, kind: completion.Kind, q: Word = None, gender: Word = None, team: Word = None
) -> Response:
    """Names that `q` could become. `team` brings its own players forward."""
    known, among = knowledge(site.model), parse_gender(gender or "men")
    return reply(_completer(known).complete(kind, q or "", gender=among, team=team))


@router.get("/record")
def record() -> Response:
    """How the built-in engine, trained to an earlier date, scored on the matches that followed."""
    return reply(BUILT_IN.with_name("record.json").read_bytes())


_completer = lru_cache(maxsize=1)(completion.Completer)


@router.get("/eleven")
def eleven(
    site: Here, team: Annotated[str, Query(max_length=200)], gender: Word = None, format: Word = None
) -> Response:
    """Those who last played for a team, in their usual batting order."""
    return reply(completion.latest_eleven(knowledge(site.model), team, gender=gender, format=format))
