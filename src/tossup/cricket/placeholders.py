"""The names that the scorer writes for teams and players that were not named. They identify nobody."""

PLACEHOLDER_TEAMS = ("Team A", "Team B")


def format_placeholder(team: str, number: int) -> str:
    """The name of a team's unnamed player, such as "India no. 3"."""
    return f"{team} no. {number}"


def is_placeholder(name: str, team: str) -> bool:
    """Whether `name` is one that `format_placeholder` gives for `team`."""
    return name.startswith(team) and name.removeprefix(f"{team} no. ").isdigit()
