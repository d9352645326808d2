"""Many separate forecasts worked out at once. Most of one forecast's time is fixed, and can be shared."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tossup.cricket.engine.forecasts import batches
from tossup.cricket.forecast import Forecast
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.situations import Situations


def joined(parts: Sequence[Situations]) -> Situations:
    """The rows of situations that share their cards."""
    columns = {
        name: [getattr(each, name) for each in parts] for name in ("board", "crease", "figures", "form")
    }
    rows = {name: type(each[0]).concat(each) for name, each in columns.items()}
    return replace(parts[0], card=np.concatenate([each.card for each in parts]), **rows)


def to_dicts(asked: Sequence[tuple[Forecast, Sequence[float]]]) -> list[dict[str, Any]]:
    """`to_dict(passing)` of each typed forecast. They must come from one model."""
    if len(asked) == 1:
        return [asked[0][0].to_dict(asked[0][1])]
    parts = [forecast._situation for forecast, _ in asked]
    cards = Cards.concat([each.cards for each in parts])
    situations = replace(joined(parts), cards=cards, card=np.arange(len(parts)))
    found = {}
    for rows, batch in batches(asked[0][0].model.engine, situations):
        for place, row in enumerate(rows.tolist()):
            forecast, passing = asked[row]
            found[row] = replace(forecast, _among=batch, _row=place).to_dict(passing)
    return [found[row] for row in range(len(asked))]
