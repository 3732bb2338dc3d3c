"""A question's title, beside the key by which files and formulas know it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from app.domain.table import Table


def titled(key: str, title: str) -> str:
    """A question in a heading or caption."""
    return f"{key}: {title}" if title and title != key else key


def told_apart(titles: Sequence[str]) -> list[str]:
    """For narrow labels: without the opening that they all share, if it ends in punctuation."""
    openings = (titles[0][: mark.end()] for mark in re.finditer(r"[,:;–—] ", titles[0]))
    cut = max((len(o) for o in openings if all(t.startswith(o) for t in titles)), default=0)
    return [f"… {title[cut:]}" if cut else title for title in titles]


def shared_opening(titles: Sequence[str]) -> str:
    """The whole words that they all start with, without the space that follows."""
    places = zip(*(title.split(" ")[:-1] for title in titles), strict=False)
    return " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"


def cut_apart(titles: Iterable[str], length: int) -> list[str]:
    """Each cut to about `length`. Those that would then read alike lose their middle instead."""
    whole, alike = list(titles), defaultdict[str, set[str]](set)
    for title in whole:
        alike[_cut(title, length)].add(title)
    short = {}
    for cut, group in alike.items():
        if len(group) == 1:
            short[group.pop()] = cut
            continue
        opening = shared_opening(list(group))
        start = _cut(opening, length // 2)
        short |= {t: start + _cut(t[len(opening) :], length - len(start)) for t in group}
    return [short[title] for title in whole]


def in_reading_order(name: str) -> list[str]:
    """A key to sort by, under which "Group 2" comes before "Group 10"."""
    parts = re.split(r"(\d+)", name.casefold())
    return [part.zfill(20) if part.isdecimal() else part for part in parts]


def with_titles(table: Table, titles: Mapping[str, str]) -> Table:
    """With a last column of titles, if it has one of questions and the study uses titles."""
    if not titles or "question" not in table.columns or "title" in table.columns:
        return table
    at = table.columns.index("question")
    rows = [[*row, titles.get(str(row[at]), "")] for row in table.rows]
    return Table([*table.columns, "title"], rows)
