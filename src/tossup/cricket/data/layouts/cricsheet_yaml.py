"""Cricsheet's YAML."""

from typing import Any

import yaml

from tossup.cricket.data import limits
from tossup.cricket.data.layouts.shapes import Ball, Shape, group_innings, parse_count
from tossup.cricket.data.rejection import BadMatchError

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml_match(content: bytes) -> Shape:
    """Convert a match to the shape of the JSON. Fields that the formats share are passed through."""
    document = _load_document(content)
    info, innings = document["info"], []
    for number, (fields,) in enumerate(named.values() for named in document.get("innings") or ()):
        balls = (
            Ball(
                number, fields["team"], parse_count(key.partition(".")[0], "over"), 0, _convert_delivery(ball)
            )
            for keyed in fields.get("deliveries") or ()
            for key, ball in keyed.items()
        )
        overs = [over for group in group_innings(balls) for over in group["overs"]]
        innings.append(fields | {"overs": overs, "super_over": number >= 2})
    return {"info": info | {"event": info.get("competition")}, "innings": innings}


def _load_document(data: bytes) -> Any:
    """Every value stays text, so that ball 0.10 is not ball 0.1 and no tag builds an object.

    PyYAML's own loader overflows the C stack on deep nesting, and lets a few aliases stand for billions.
    """
    unclosed: list[list[Any]] = [[]]
    for event in yaml.parse(data, _LOADER):
        if isinstance(event, yaml.ScalarEvent):
            unclosed[-1].append(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(unclosed) > limits.MAX_YAML_DEPTH:
                raise BadMatchError("too_large", f"It nests past the limit of {limits.MAX_YAML_DEPTH} levels")
            unclosed.append([])
        elif isinstance(event, yaml.CollectionEndEvent):
            items, keyed = unclosed.pop(), isinstance(event, yaml.MappingEndEvent)
            unclosed[-1].append(dict(zip(items[::2], items[1::2], strict=True)) if keyed else items)
        elif isinstance(event, yaml.AliasEvent):
            raise BadMatchError("bad_field", f"It has the alias *{event.anchor}. Write each value out")
    if len(unclosed[0]) != 1:
        raise BadMatchError("bad_field", f"It has {len(unclosed[0])} YAML documents, and a match is one")
    return unclosed[0][0]


def _convert_delivery(ball: dict[str, Any]) -> Shape:
    outs = ball.get("wickets") or ball.get("wicket") or []
    return ball | {
        "batter": ball["batsman"],
        "runs": ball["runs"] | {"batter": ball["runs"]["batsman"]},
        "wickets": [outs] if isinstance(outs, dict) else outs,
    }
