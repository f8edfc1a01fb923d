"""The data that frameworks leave in a page's scripts, as far as it is about the page's subject."""

import json
import re
from collections.abc import Iterator

from ontocrawl.page.embedded import EmbeddedThing, json_at, things_in_json
from ontocrawl.page.tree import Element
from ontocrawl.text.text import tidy

IN_A_SCRIPT = "@script"
"""The key that marks a thing whose other keys are a program's, and no vocabulary's."""
_START = re.compile(r'\[\s*(?:\d+\s*,\s*)?["{]|\{\s*"')
_MAX_LENGTH, _MAX_TRIES, _MAX_THINGS, _MAX_KEYS = 2_000_000, 50, 3, 80


def scripted_things(root: Element) -> list[EmbeddedThing]:
    """Return JSON-LD that a script would add, and the objects named as the main heading is."""
    heading = next((tidy("".join(map(str, each.itertext()))) for each in root.iter("h1")), "")
    signs = ["@context", *((heading, json.dumps(heading)[1:-1]) if heading else ())]
    found: list[EmbeddedThing] = []
    for script in root.iter("script"):
        text = "" if "ld+json" in script.get("type", "") else script.text or ""
        if len(text) <= _MAX_LENGTH and any(sign in text for sign in signs):
            found += _things_in(text, heading, signs)
    return sorted(found, key=len, reverse=True)[:_MAX_THINGS]


def _things_in(text: str, heading: str, signs: list[str]) -> Iterator[EmbeddedThing]:
    waiting = list(_json_in(text))
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, str):  # frameworks pass JSON around in strings
            waiting += _json_in(value) if '{"' in value and any(x in value for x in signs) else ()
        elif isinstance(value, dict) and "@context" in value:
            yield from things_in_json(value)
        elif isinstance(value, dict) and heading and heading in map(value.get, ("name", "title")):
            yield from things_in_json(_shallow(value, 1) | {IN_A_SCRIPT: "yes"})
        elif isinstance(value, dict):
            waiting += value.values()


def _json_in(text: str) -> Iterator[object]:
    end, failures = 0, 0
    while failures < _MAX_TRIES and (start := _START.search(text, end)):
        value, end = json_at(text, start.start())
        failures += value is None
        yield value


def _shallow(value: dict[str, object], depth: int) -> dict[str, object]:
    """Cut off a program's state at a depth, since what lies deep in it is about other things."""

    def kept(each: object) -> object:
        if isinstance(each, dict):
            return _shallow(each, depth - 1) if depth else None
        if isinstance(each, list):
            return [kept(entry) for entry in each[:20] if not isinstance(entry, list)]
        return each

    return {key: kept(each) for key, each in list(value.items())[:_MAX_KEYS]}
