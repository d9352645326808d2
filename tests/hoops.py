"""Made-up basketball: leagues whose true strengths are known, in each layout that tossup reads."""

import re
from datetime import date, timedelta

import numpy as np
import polars as pl

from tossup import basketball
from tossup.basketball.tournament.tree import Tree

TEAMS = 20
SEASONS = range(2021, 2027)
HOME_COURT = 3
FIRST_ID = {"M": 1101, "W": 3101}
NAMES = [f"{word} St" for word in "Alder Birch Cedar Dogwood Elm Fir Gum Hazel Ivy Juniper".split()]  # noqa: SIM905
NAMES += [name.replace("St", "Tech") for name in NAMES]
STRENGTH = np.linspace(14, -14, TEAMS)


def field(size, play_ins=0):
    """The seeds and slots of a bracket of `size` lines, the lowest of which are played for."""
    order = [1]
    while len(order) < size:
        order = [seed for each in order for seed in (each, 2 * len(order) + 1 - each)]
    names, slots = [f"W{seed:02}" for seed in order], {}
    seeds = sorted(names)
    for line in seeds[size - play_ins :]:
        slots[line] = (f"{line}a", f"{line}b")
    seeds = [each for line in seeds for each in slots.get(line, [line])]
    for number in range(1, size.bit_length()):
        pairs = {f"R{number}G{at}": pair for at, pair in enumerate(zip(names[::2], names[1::2], strict=True))}
        slots, names = slots | pairs, list(pairs)
    return seeds, slots


def tree_of(size, play_ins=0, seed=0):
    """A tree, and chances for it that follow no ranking."""
    seeds, slots = field(size, play_ins)
    tree = Tree.from_slots({name: number for number, name in enumerate(seeds)}, slots)
    upper = np.triu(np.random.default_rng(seed).uniform(0.1, 0.9, (tree.size, tree.size)), 1)
    return tree, upper + np.tril(1 - upper.T, -1) + np.eye(tree.size) / 2


def play(rng, a, b, home):
    margin = round(STRENGTH[a] - STRENGTH[b] + HOME_COURT * home + rng.normal(0, 10)) or 1
    return 70 + (margin + 1) // 2, 70 - margin // 2


def _row(rng, first, season, day, a, b, home):
    scores = play(rng, a, b, home)
    if scores[0] < scores[1]:
        a, b, home, scores = b, a, -home, scores[::-1]
    row = {"Season": season, "DayNum": day, "WLoc": "NHA"[home], "NumOT": 0}
    for side, team, score in zip("WL", (a, b), scores, strict=True):
        box = {"TeamID": first + team, "Score": score, "FGM": score // 3, "FGA": 58, "FGM3": 6, "FGA3": 18}
        box |= {"FTM": score - 2 * (score // 3) - 6, "FTA": 24, "DR": 24, "Ast": 13}
        box |= {
            name: int(rng.poisson(mean)) for name, mean in {"OR": 10, "TO": 12, "Stl": 6, "Blk": 3}.items()
        }
        row |= {side + name: value for name, value in box.items()}
    return row


def kaggle_tables():
    """By file name. Each season has a field of 17, and the last has not been played."""
    rng, tables = np.random.default_rng(1), {}
    seeds, slots = field(16, 1)
    for prefix, first in FIRST_ID.items():
        regular, knockout = [], []
        for season in SEASONS:
            for day in range(10, 130, 6):
                for a, b in rng.permutation(TEAMS).reshape(-1, 2).tolist():
                    regular.append(_row(rng, first, season, day, a, b, 1))
            alive = dict(zip(seeds, range(TEAMS), strict=False))
            for slot, (upper, lower) in slots.items() if season < SEASONS[-1] else ():
                day = 134 + 2 * int(slot[1]) * slot.startswith("R")
                knockout.append(_row(rng, first, season, day, alive[upper], alive[lower], 0))
                alive[slot] = knockout[-1]["WTeamID"] - first
        tables |= {
            f"{prefix}RegularSeasonDetailedResults": regular,
            f"{prefix}NCAATourneyDetailedResults": knockout,
            f"{prefix}Teams": [{"TeamID": first + at, "TeamName": name} for at, name in enumerate(NAMES)],
            f"{prefix}NCAATourneySeeds": [
                {"Season": season, "Seed": seed, "TeamID": first + at}
                for season in SEASONS
                for at, seed in enumerate(seeds)
            ],
            f"{prefix}NCAATourneySlots": [
                {"Season": season, "Slot": slot, "StrongSeed": upper, "WeakSeed": lower}
                for season in SEASONS
                for slot, (upper, lower) in slots.items()
            ],
        }
    return {name: pl.DataFrame(rows) for name, rows in tables.items()}


def write(folder, tables):
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv")
    return folder


def plain_games(seasons=3):
    rng, rows = np.random.default_rng(2), []
    for year in range(2020, 2020 + seasons):
        for week in range(26):
            for a, b in rng.permutation(TEAMS).reshape(-1, 2).tolist():
                day = date(year, 10, 1) + timedelta(weeks=week)
                rows.append((day, NAMES[a], NAMES[b], *play(rng, a, b, 1)))
    return pl.DataFrame(rows, ["date", "home", "away", "home_score", "away_score"], orient="row")


def list_games(source):
    """(season, date, name, score, name, score, home) for each game, with the names in sorted order."""
    league, games = basketball.load(source).league(None), []
    for game in league.games.iter_rows(named=True):
        sides = [(league.teams[game[f"team_{side}"]], game[f"score_{side}"]) for side in "ab"]
        first, second = sorted(sides)
        home = game["home"] if first == sides[0] else -game["home"]
        games.append((game["season"], str(game["date"]), *first, *second, home))
    return games


def get_skipped_counts(league):
    """The number of skipped rows by reason, from the league's notes."""
    matches = (re.match(r"Skipped (\d+) rows? \((.+?)\)", note) for note in league.notes)
    return {match[2]: int(match[1]) for match in matches if match}
