"""English terms in other languages, so that an English ontology fits their sites."""

from collections import defaultdict
from functools import cache
from importlib.resources import files

from ontocrawl.text.text import plain


@cache
def from_english(code: str) -> dict[str, list[str]]:
    """Map each English word or phrase to its translations, if the language has any."""
    text = (files("ontocrawl.text") / "data" / "glossary.tsv").read_text(encoding="utf-8")
    header, *rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    if code not in header[1:]:
        return {}
    column = header.index(code)
    return {plain(row[0].replace("'s", "")): row[column].split("|") for row in rows}


@cache
def to_english(code: str) -> dict[str, list[str]]:
    """Map folded translations to their English terms. One word never stands for several."""
    found = defaultdict(list)
    for english, translations in from_english(code).items():
        for word in map(plain, translations):
            if " " in word or " " not in english:
                found[word].append(english)
    return dict(found)
