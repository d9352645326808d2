"""The file names and column names of March Machine Learning Mania, whose editions spell them differently."""

import re

from tossup.basketball.data.bundle import Bundle

PREFIXES = {"men": "M", "women": "W"}

# Editions before 2018 use the synonyms.
COLUMN_SYNONYMS = {
    "TeamID": ("Team",),
    "WTeamID": ("WTeam",),
    "LTeamID": ("LTeam",),
    "TeamNameSpelling": ("name_spelling",),
    "SystemName": ("sys_name",),
    "RankingDayNum": ("rating_day_num",),
    "OrdinalRank": ("orank",),
}
_SAMPLE_SUFFIXES = ("stage2", "", r"\d{4}", "stage1", ".+")  # in order of preference


def find_table(bundle: Bundle, prefix: str, table_name: str) -> str | None:
    """The bundle's name for a table such as `NCAATourneySeeds`, or None if it has no such file.

    Men's files have no prefix before 2020, and tournament files have no "NCAA" before 2018. The rankings
    of Selection Sunday come in a file such as `MMasseyOrdinals_thru_day128`, which supersedes the plain one.
    """
    for stem in _list_stems(prefix, table_name):
        if updates := bundle.find_names(rf"{stem}thru\w+"):
            return updates[-1]
        if stem in bundle:
            return stem
    return None


def find_slot_tables(bundle: Bundle, prefix: str) -> dict[str, range | None]:
    """Each slots file, with the seasons that its name states, as in `WNCAATourneySlots1998thru2021`."""
    tables: dict[str, range | None] = {}
    for stem in _list_stems(prefix, "NCAATourneySlots"):
        for name in bundle.find_names(rf"{stem}\d{{4}}(thru\d{{4}})?"):
            years = [int(year) for year in re.findall(r"\d{4}", name)]
            tables[name] = range(years[0], years[-1] + 1)
    if name_without_years := find_table(bundle, prefix, "NCAATourneySlots"):
        tables[name_without_years] = None
    return tables


def find_samples(bundle: Bundle) -> list[str]:
    """The latest stage's sample submission. The editions of 2020 to 2022 have one for each gender."""
    for suffix in _SAMPLE_SUFFIXES:
        if shared := bundle.find_names(f"samplesubmission{suffix}"):
            return [shared[-1], *bundle.find_names(f"wsamplesubmission{suffix}")[-1:]]
        if by_gender := bundle.find_names(f"[mw]samplesubmission{suffix}"):
            return by_gender
    return []


def _list_stems(prefix: str, table_name: str) -> list[str]:
    prefixes = (prefix, "") if prefix == "M" or table_name == "Cities" else (prefix,)
    spellings = dict.fromkeys((table_name, table_name.removeprefix("NCAA")))
    return [f"{start}{spelling}".lower() for start in prefixes for spelling in spellings]
