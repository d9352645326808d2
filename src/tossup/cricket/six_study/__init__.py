"""The six-features study: under its published protocol, and walking forward against the engine."""
