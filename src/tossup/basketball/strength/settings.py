"""How the ratings weigh the evidence. `tools/tune_basketball.py` searches these."""

from dataclasses import dataclass, replace

from tossup.basketball.data.league import League


@dataclass(frozen=True)
class Settings:
    half_life: float  # days
    ridge: float  # the prior is worth this many games
    carry: float  # the share of last season's strength in the prior
    carry_older: float  # and of the season before
    cap: float  # margins bend toward this many points
    win_bonus: float  # points added to the winner's margin
    luck: float  # the share of hot or cold three-point shooting that is taken out of a margin
    form_half_life: float
    form_ridge: float
    training_seasons: int  # how many earlier seasons a model learns from
    tuned_until: int  # the last season that chose these
    conference_pull: float = 0  # how far the prior lets a conference's teams move together
    conference_carry: float = 0  # the share of the conference's mean prior that is added to each team's


COLLEGE = Settings(
    half_life=150,
    ridge=4,
    carry=0.8,
    carry_older=0.1,
    cap=60,
    win_bonus=3.5,
    luck=0.2,
    form_half_life=20,
    form_ridge=3,
    training_seasons=20,
    tuned_until=2019,
    conference_pull=0.8,
    conference_carry=0.1,
)
PROFESSIONAL = Settings(
    half_life=60,
    ridge=18,
    carry=0.5,
    carry_older=-0.1,
    cap=30,
    win_bonus=4,
    luck=0.3,
    form_half_life=10,
    form_ridge=10,
    training_seasons=5,
    tuned_until=2021,
)
SHORT_SEASON = replace(
    PROFESSIONAL,
    half_life=340,
    ridge=8,
    carry=0.7,
    carry_older=0.1,
    cap=120,
    win_bonus=1,
    training_seasons=20,
)
_LONG_SEASON = 60  # games for one team


def settings_for(league: League) -> Settings:
    """College's, the NBA's for a league that plays as often, and otherwise those chosen on the EuroLeague."""
    if league.college:
        return COLLEGE
    played = league.games.unpivot(["team_a", "team_b"], index="season").group_by("season", "value").len()
    return PROFESSIONAL if (played["len"] >= _LONG_SEASON).any() else SHORT_SEASON
