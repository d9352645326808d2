"""Matching a table's headers to known columns, and detecting misspelt headers."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache

from tossup.common.errors import InputError
from tossup.common.names import fold, words

type Synonyms = Mapping[str, Sequence[str]]
"""The other spellings of each known column, by its canonical name."""
type HeaderMatcher = Callable[[str], str | None]
"""Returns the canonical name for a header, or None if the header is unknown."""

_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_MAX_EDITS = 2
# Terms of sports tables that are within `_MAX_EDITS` of a column name ("round" and "ground").
_VALID_WORDS = frozenset(
    {
        *("bails", "batted", "betting", "bowled", "calls", "composition", "data", "even", "fielded"),
        *("found", "layer", "match", "played", "player", "rate", "reason", "round"),
        *("score", "scored", "scorer", "stake", "state", "store", "strike", "strikes", "tickets", "watch"),
    }
)
_fold_spelling = lru_cache(maxsize=2048)(fold)  # every read folds the same few hundred synonyms


def build_matcher(columns: Synonyms) -> HeaderMatcher:
    """Case and punctuation are ignored. "AST%" is `ast_pct` if that is known, and only otherwise `ast`."""
    names = {
        _fold_spelling(spelling): name for name, synonyms in columns.items() for spelling in (*synonyms, name)
    }

    def match_header(header: str) -> str | None:
        name = names.get(fold(header.replace("%", " pct")))
        return name or (names.get(fold(header)) if "%" in header else None)

    return match_header


def apply_precedence(headers: Sequence[str], names: Sequence[str], columns: Synonyms) -> list[str]:
    """Return `names`, but with its own header for a column that an earlier spelling of its name overrides."""
    ranks = {
        _fold_spelling(spelling): rank
        for name, synonyms in columns.items()
        for rank, spelling in enumerate((name, *synonyms))
    }
    header_ranks = [ranks.get(fold(header), 0) for header in headers]
    best_ranks = dict(sorted(zip(names, header_ranks, strict=True), reverse=True))
    return [
        name if rank == best_ranks[name] else header
        for header, name, rank in zip(headers, names, header_ranks, strict=True)
    ]


def number_duplicates(headers: Sequence[str]) -> list[str]:
    """Suffix each repeat of a header with its occurrence number: PTS, PTS_2, PTS_3."""
    counts: Counter[str] = Counter()
    numbered = []
    for header in headers:
        counts[header] += 1
        numbered.append(header if counts[header] == 1 else f"{header}_{counts[header]}")
    return numbered


def check_duplicates(label: str, headers: Sequence[str], names: Sequence[str]) -> None:
    """Raise `InputError` if two `headers` have the same entry in `names`."""
    seen: dict[str, str] = {}
    for header, name in zip(headers, names, strict=True):
        if name in seen:
            raise InputError(
                f'The columns "{seen[name]}" and "{header}" of {label} both mean {name}. Keep only one.'
            )
        seen[name] = header


def check_spelling(label: str, names: Sequence[str], columns: Synonyms, ignored: Collection[str]) -> None:
    """Raise `InputError` if an unknown entry of `names` is a typo of a known column that is absent."""
    ignored_keys = set(map(fold, ignored))
    unknown_headers = [name for name in names if name not in columns and fold(name) not in ignored_keys]
    if not unknown_headers:
        return
    candidates = [
        (_split_words(spelling), spelling, name)
        for name, synonyms in columns.items()
        if name not in names
        for spelling in (name, *synonyms)
    ]
    for header in unknown_headers:
        header_words = _split_words(header)
        for known_words, spelling, name in candidates:
            if _is_misspelt(header_words, known_words):
                alias = "" if spelling == name else f" (read as {name})"
                raise InputError(
                    f'Unknown column "{header[:40]}" in {label}. Did you mean "{spelling}"{alias}? '
                    "Correct the header, or give the column an unrelated name if it is not an input."
                )


@lru_cache(maxsize=2048)
def _split_words(header: str) -> list[str]:
    return words(_CAMEL_CASE_BOUNDARY.sub(" ", header))


def _is_misspelt(header_words: list[str], known_words: list[str]) -> bool:
    """An added word (`score_a`), another number (`team2`) or another abbreviation (`orb_pct`) is no typo."""
    typed, known = "".join(header_words), "".join(known_words)
    if abs(len(typed) - len(known)) > _MAX_EDITS or len(set(typed) ^ set(known)) > 2 * _MAX_EDITS:
        return False
    if set(header_words) > set(known_words) or set(header_words) < set(known_words):
        return False
    if re.findall(r"\d+", typed) != re.findall(r"\d+", known):
        return False
    if len(header_words) == len(known_words) > 1:
        differences = [pair for pair in zip(header_words, known_words, strict=True) if pair[0] != pair[1]]
        if len(differences) == 1:
            return _is_typo(*differences[0], min_length=4)
    # "hscore" and "WScore" are other columns than "score", although each is one insertion from it.
    if (typed[1:] == known and typed[0] != known[0]) or [typed] == known_words[1:]:
        return False
    return _is_typo(typed, known, min_length=5)


def _is_typo(typed: str, known: str, min_length: int) -> bool:
    """Allow one edit from `min_length` letters, two from 10, and only a transposition at one letter fewer."""
    if typed in _VALID_WORDS or len(known) < min_length - 1:
        return False
    if len(known) < min_length and sorted(typed) != sorted(known):
        return False
    if typed[1:] == known[1:] and len(known) < 7:  # a one-letter prefix, as in "ascore" and "hscore"
        return False
    from rapidfuzz.distance import OSA

    max_edits = _MAX_EDITS if len(known) >= 10 and typed[:1] == known[:1] else 1
    return OSA.distance(typed, known, score_cutoff=max_edits) <= max_edits
