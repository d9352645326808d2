"""Published methods, each a model that trains, saves, loads, forecasts and is backtested."""
