"""Resolving a publisher's abbreviations ("UVA", "N. Iowa") in a table that lists a whole tournament field."""

from collections.abc import Collection, Mapping, Sequence

from tossup.common.names import fold


def resolve_abbreviations(
    candidates: Mapping[str, Collection[int]], team_names: Sequence[str]
) -> dict[str, int]:
    """Match unknown names to distinct teams. A name that fits none or several is absent from the result.

    Args:
        candidates: By unknown name, the indices of the teams that no known name in the table has taken.
        team_names: The teams' names, by index.
    """
    resolved: dict[str, int] = {}
    for _ in candidates:  # each match can eliminate a candidate of another name
        for name in (name for name in candidates if name not in resolved):
            indices = [index for index in candidates[name] if index not in resolved.values()]
            if len(indices) > 1:
                indices = [index for index in indices if _is_abbreviation(name, team_names[index])]
            if len(indices) == 1:
                resolved[name] = indices[0]
    return resolved


def _is_abbreviation(text: str, team_name: str) -> bool:
    """Whether a part of `text`, less a U for University, is a subsequence of `team_name` with its initial."""
    name = fold(team_name)
    for part in map(fold, text.split("/")):
        for letters in (part, part.removeprefix("u"), part.removesuffix("u")):
            remaining_letters = iter(name)
            if letters[:1] == name[:1] and all(letter in remaining_letters for letter in letters):
                return True
    return False
