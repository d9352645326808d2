"""Small files of each kind that tossup reads, and seeded damage to them.

`TOSSUP_FUZZ=50 pytest tests/test_fuzz.py` runs a campaign 50 times the usual size.
"""

import re

_CELL = re.compile(rb"[^,\r\n]+")
_ODD = [
    *(b"", b" ", b"0", b"-1", b"1.5", b"7", b"300", b"40000", b"9" * 25, b"1e308", b"nan", b"inf", b"NA"),
    *(b"0001-01-01", b"9999-12-31", b"true", b"x", b"=1+1", b"'", b'"', b'""', b"/", b"%", b"{}", b"[]"),
    *("é²".encode(), "\u0663".encode(), "\u2028".encode(), b"\0", b"\x1f", b"\xff", b"x" * 300, b"_line"),
]


def mutated(content, rng):
    """With one to three changes, of the kinds that editing, saving and copying make."""
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        content = rng.choices(_CHANGES, (4, 2, 2, 1, 2))[0](content, rng) if content else content
    return content


def flipped(content, rng):
    """With one bit changed, as often near either end as between."""
    near = rng.randrange(min(len(content), 400))
    at = rng.choice((rng.randrange(len(content)), rng.randrange(len(content)), near, len(content) - 1 - near))
    return content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]


def _odd_cell(content, rng):
    return _replaced(content, rng, rng.choice(_ODD))


def _other_cell(content, rng):
    return _replaced(content, rng, rng.choice(_CELL.findall(content) or [b""]))


def _replaced(content, rng, value):
    start, end = rng.choice([each.span() for each in _CELL.finditer(content)] or [(0, 0)])
    key = re.match(rb'.*"?: ', content[start:end])  # in JSON and YAML, the value alone
    return content[: start + (key.end() if key else 0)] + value + content[end:]


def _line(content, rng):
    lines = content.splitlines(keepends=True)
    moved = lines.pop(rng.randrange(len(lines)))
    for _ in range(rng.randrange(3)):
        lines.insert(rng.randrange(len(lines) + 1), moved)
    return b"".join(lines)


def _cut(content, rng):
    return content[: rng.randrange(len(content))]


_CHANGES = (_odd_cell, _other_cell, _line, _cut, flipped)
