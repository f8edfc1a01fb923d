"""Tell whether a request that a page's script makes plainly asks for data."""

import json
import re
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, urlsplit

from ontocrawl.navigation.orders import says_order, words_of
from ontocrawl.text.paging import reading_words

_GRAPHQL_TOKEN = re.compile(r'#.*|"(?:\\.|[^"\\])*+"|\w+|[{}]')
_MULTIPART_FIELD = re.compile(r'; name="([^"]*)"\r\n\r\n(.*)\r\n')
_WRITES = ("add", "save", "delete", "remove", "update", "create", "set")
_OPERATIONS = ("operationName", "action", "method", "op", "operation", "cmd", "command", "task")
_PAGE_KEYS = ("page", "paged", "offset", "start", "from", "skip", "cursor", "after")


def is_query(url: str, body: bytes, headers: Mapping[str, str]) -> bool:
    """For a POST: its operation is named as a query is, or it sends only a query's parameters."""
    if any("method" in name.lower() for name in headers):
        return False
    return all(_is_query(url, fields) for fields in _calls(body.decode(errors="replace")))


def asks_for_a_page(url: str, body: bytes) -> bool:
    """Whether a request says which part of a list it wants."""
    sent = (key for fields in _calls(body.decode(errors="replace")) for key in fields)
    words = words_of(" ".join((*sent, *urlsplit(url)[2:4]))).split()
    return any(key in words for key in _PAGE_KEYS)


def _is_query(url: str, sent: Mapping[str, object]) -> bool:
    address = urlsplit(url)
    fields = dict(parse_qsl(address.query)) | dict(sent)
    if "_method" in fields:
        return False
    if isinstance(document := fields.get("query"), str) and "{" in document:
        return set(_operations(document)) <= {"query", "fragment", "{"}
    if says_order(url, "") or any(words_of(key) in _WRITES for key in fields):
        return False
    named = [str(fields[key]) for key in _OPERATIONS if key in fields]
    last = re.sub(r"\.\w{2,5}$", "", address.path.rstrip("/").rpartition("/")[2])
    if all(map(_names_a_query, named or [last])):
        return True
    keys = {words_of(key.partition("[")[0]).replace(" ", "") for key in fields}
    wanted = reading_words("query_keys")
    return not (named or keys.isdisjoint(wanted)) and keys <= wanted | reading_words(
        "query_options"
    )


def _operations(document: str) -> Iterator[str]:
    """The first token of each definition in a GraphQL document."""
    depth, is_first = 0, True
    for token in _GRAPHQL_TOKEN.findall(document):
        if is_first and token[0] != "#":
            is_first = False
            yield token
        depth += (token == "{") - (token == "}")
        is_first |= token == "}" and depth <= 0


def _names_a_query(name: str) -> bool:
    """As in `search`, `getCourses` or `courses.list`, but not in `save-search`."""
    words, verbs = words_of(name).split(), reading_words("query_verbs")
    if not words or {"and", "or"} & set(words):
        return False
    return words[0] in verbs or (words[-1] in verbs and all(w.endswith("s") for w in words[:-1]))


def _calls(body: str) -> Iterator[Mapping[str, object]]:
    """The fields of a body; several sets of them for a batch."""
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        yield dict(_MULTIPART_FIELD.findall(body) or parse_qsl(body, keep_blank_values=True))
        return
    for each in data if data and isinstance(data, list) else [data]:
        yield each if isinstance(each, dict) else {"": each}
