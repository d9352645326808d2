"""`tossup basketball`."""

import typer

from tossup.cli import basketball_brackets, basketball_forecasts, basketball_studies

app = typer.Typer(
    help="From one game to a whole bracket.\n\nExample: tossup basketball bracket mania.zip --gender women",
    no_args_is_help=True,
)
for command in (
    basketball_forecasts.ratings,
    basketball_forecasts.match,
    basketball_forecasts.submit,
    basketball_brackets.bracket,
    basketball_brackets.pool,
    basketball_studies.lineup,
    basketball_studies.train,
    basketball_studies.backtest,
):
    app.command()(command)
