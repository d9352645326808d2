"""The options that basketball's commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tossup import basketball
from tossup.cli.shell import MAX_TOP


def load_games(path: Path) -> object:
    """Load `path`, and print the reader's notes of skipped rows to standard error."""
    data = basketball.load(path)
    for note in data.league(None).notes:
        typer.echo(note, err=True)
    return data


def file_option(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help)


Games = Annotated[
    Path, typer.Argument(metavar="PATH", help="Kaggle's directory or zip, or a file or directory of games.")
]
Kaggle = Annotated[
    Path, typer.Argument(metavar="PATH", help="Kaggle's March Machine Learning Mania folder or zip.")
]
Gender = Annotated[
    str | None, typer.Option(metavar="NAME", help="men or women, in Kaggle's files. By default men.")
]
Season = Annotated[int | None, typer.Option(metavar="YEAR", help="By default the latest.")]
Day = Annotated[
    str | None, typer.Option("--date", metavar="DATE", help="Use only the games before this day.")
]
Model = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="ratings, efficiency-ensemble, another model's name or a saved .npz file."
    ),
]
Submission = Annotated[Path | None, file_option("A Kaggle submission, to use in place of the model.")]
Adjustments = Annotated[
    Path | None, file_option("Rows of team and points, or of team, opponent and probability.")
]
Lines = Annotated[
    Path | None, file_option("Market lines: team, opponent, and a spread, probability or moneylines.")
]
MarketWeight = Annotated[
    float, typer.Option(metavar="SHARE", help="The lines' share of the blend, from 0 to 1.")
]
Results = Annotated[Path | None, file_option("Results so far: winner, and optionally loser.")]
Html = Annotated[Path | None, file_option("Draw the bracket as a web page.")]
Png = Annotated[Path | None, file_option("Draw the bracket as a picture.")]
Top = Annotated[int, typer.Option(min=0, max=MAX_TOP, metavar="N", help="Rows to show. 0 shows all.")]
MARKET_WEIGHT = 0.7
