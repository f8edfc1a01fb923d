"""Say what is wrong with a SPARQL query.

The engine names only what it last tried, such as OPTIONAL. So small repairs are tried near the
fault, and the one that makes the query parse names it.
"""

import re
from collections.abc import Callable, Container, Iterator

from ontocrawl.errors import InputError

_TOKEN = re.compile(r"""#.*|<[^<>\s]*>|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[?$]?[\w:-]+|\S""")
_PLACE = re.compile(r"error at (\d+):(\d+)")
_DECLARED = re.compile(r"prefix\s+([\w.-]*):", re.IGNORECASE)
_OWN_WORDS = re.compile(r"\b[A-Z][a-z]+ [^,]{12,}")
_SIGNS = {".": "a dot", "}": "a closing brace", "{": "an opening brace", ")": "a closing bracket"}
_NEAR = 12
"""How many tokens before the place that the engine names may hold the fault."""


class QuerySyntaxError(InputError):
    def __init__(self, problem: str, text: str, place: int) -> None:
        super().__init__(problem, text, place)
        self.problem, self.number = problem, text.count("\n", 0, place) + 1
        start = text.rfind("\n", 0, place) + 1
        self.before, self.after = text[start:place], text[place:].partition("\n")[0].rstrip()

    def __str__(self) -> str:
        return f"line {self.number}, column {len(self.before) + 1}: {self.problem}"


def diagnose(
    text: str, message: str, prefixes: Container[str], parses: Callable[[str], bool]
) -> QuerySyntaxError:
    """Return an error that places and explains a query's fault, given the engine's `message`."""
    line, column = map(int, found.groups()) if (found := _PLACE.search(message)) else (1, 1)
    end = sum(len(each) + 1 for each in text.split("\n")[: line - 1]) + column - 1
    tokens = [each for each in _TOKEN.finditer(text) if not each[0].startswith("#")]
    declared = _DECLARED.findall(text)
    for token in tokens:
        prefix, is_name, _ = token[0].partition(":")
        if token[0] in "\"'":
            return QuerySyntaxError("this text has no closing quote", text, token.start())
        if is_name and prefix.isalnum() and prefix not in prefixes and prefix not in declared:
            problem = f"the prefix {prefix}: is not set; declare it with PREFIX"
            return QuerySyntaxError(problem, text, token.start())
    if said := _OWN_WORDS.search(message):
        return QuerySyntaxError(said[0][0].lower() + said[0][1:], text, 0)
    near = [each for each in tokens if each.start() <= end][-_NEAR:]
    for problem, place, repaired in _repairs(text, near):
        if parses(repaired):
            return QuerySyntaxError(problem, text, place)
    place = near[-1].start() if near else 0
    return QuerySyntaxError("the query cannot be read, here or shortly before", text, place)


def _repairs(text: str, near: list[re.Match[str]]) -> Iterator[tuple[str, int, str]]:
    """Yield each possible problem with its place and the repaired text, the likeliest first."""
    for token in reversed(near):
        start, end = token.span()
        if token[0][0].isalpha() and ":" not in token[0]:
            problem = f"{token[0]} is no keyword here; a term needs a prefix, as in :{token[0]}"
            yield problem, start, f"{text[:start]}<urn:{token[0]}>{text[end:]}"
    for sign, name in _SIGNS.items():
        for end in (token.end() for token in reversed(near)):
            yield f"{name} is missing here", end, f"{text[:end]} {sign} {text[end:]}"
    for token in reversed(near):
        start, end = token.span()
        yield f"{token[0]} does not belong here", start, text[:start] + text[end:]
