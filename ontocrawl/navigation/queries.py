"""Tell whether a request that a page's script makes plainly asks for data."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from urllib.parse import parse_qsl, unquote, urlsplit

from ontocrawl.navigation.orders import is_order, says_order, words_of
from ontocrawl.text.paging import paging_words, reading_words

_GRAPHQL_TOKEN = re.compile(r'#.*|"(?:\\.|[^"\\])*+"|\w+|[{}]')
_MULTIPART_FIELD = re.compile(r'; name="([^"]*)"\r\n\r\n(.*)\r\n')
_WRITES = ("add", "save", "delete", "remove", "update", "create", "set")
_OPERATIONS = ("operationName", "action", "method", "op", "operation", "cmd", "command", "task")
_VERB_KEYS = (*_OPERATIONS, "do", "act")
_PAGE_KEYS = ("page", "paged", "offset", "start", "from", "skip", "cursor", "after")
_PAGER = re.compile(r"\bpag(?:e|er|ing|inat\w+)\b")
_EVENT_TARGET, _EVENT_ARGUMENT = "__EVENTTARGET", "__EVENTARGUMENT"
_MAX_EVENT_LENGTH = 200
_OF_ANY_API = frozenset(("api", "json", "ajax", "rest", "data", "rsc", "tab"))
_CODE_FILE = re.compile(r"\.(?:m?js|css)(?:\?(?:(?:v|ver|version|t)=)?[\w.-]*)?$")
_CLOCK = re.compile(r"\d{10,}|0\.\d{6,}")
"""A timestamp or a random number, which a script adds only to get past caches."""


_Parameters = dict[str, str]


class Press(Enum):
    """The kind of control that was pressed last. The less sure its purpose, the less is allowed."""

    NONE = auto()
    MORE = auto()
    TAB = auto()
    NEXT = auto()
    NUMBER = auto()
    ROW = auto()
    UNKNOWN = auto()


class ScriptRequests:
    """Judges the requests of one page."""

    def __init__(self, url: str) -> None:
        self._url, self._press = url, Press.NONE
        self._read = {url.partition("?")[0]: [_parameters(url, b"")]}
        """The parameters that each address has been read with."""
        self._words, self._tab_words = _words_in(url), set[str]()

    @property
    def is_paging(self) -> bool:
        return self._press in (Press.NEXT, Press.NUMBER)

    def expect(self, press: Press, caption: str = "") -> None:
        self._press = press
        self._words |= _words_in(caption) if press is Press.ROW else set()
        self._tab_words = _words_in(caption) if press is Press.TAB else set()

    def is_code(self, url: str) -> bool:
        """Tell whether a request for a script or a style sheet is safe to send.

        One that is no plain file may be a call, as in JSONP.
        """
        if self._press is Press.NONE:
            return bool(_CODE_FILE.search(url)) or not is_order(url)
        is_file = self._press is not Press.UNKNOWN and _CODE_FILE.search(url)
        return not is_order(url) if is_file else self.is_read("GET", url, b"", {})

    def is_read(self, method: str, url: str, body: bytes, headers: Mapping[str, str]) -> bool:
        """Tell whether a request for data only reads. If so, later ones are judged by it too."""
        if method == "POST" and self.is_post_back(url, body):
            return True
        if method == "POST":
            is_plain = is_query(url, body, headers)
        else:
            is_plain = method in ("GET", "HEAD") and not is_order(url)
        if not (is_plain and self._fits_the_press(method, url, body)):
            return False
        self._read.setdefault(url.partition("?")[0], []).append(_parameters(url, body))
        self._words |= _words_in(url)
        if self.is_paging and asks_for_a_page(url, body):
            self._press = Press.NONE  # its new rows may ask for what they need
        return True

    def is_post_back(self, url: str, body: bytes) -> bool:
        """Whether a pager sends the page's form to the page itself, and says that it pages."""
        if not (self.is_paging and self._is_own(url)):
            return False
        fields = next(_calls(body.decode(errors="replace")))
        short = {k: str(v) for k, v in fields.items() if len(str(v)) < _MAX_EVENT_LENGTH}
        event = [short.get(key, "") for key in (_EVENT_TARGET, _EVENT_ARGUMENT, *_OPERATIONS)]
        said = words_of(re.sub(r"[\d_]", " ", " ".join(event)))
        if "_method" in fields or is_order(url):
            return False
        if any(word in _WRITES or says_order("", word) for word in said.split()):
            return False
        if short.get(_EVENT_TARGET):  # the control that was pressed names itself
            return self._press is Press.NUMBER or bool(_PAGER.search(said)) or "next" in said
        keys = words_of(re.sub(r"[\d_]", " ", " ".join(short)))
        is_paging = _PAGER.search(f"{keys} {said}") or asks_for_a_page(url, body)
        return bool(is_paging) and set(keys.split()).isdisjoint(_WRITES)

    def is_further_page(self, url: str) -> bool:
        """Tell whether an address that a pager wants to go to is a further page of the list."""
        is_pager = self.is_paging or self._press is Press.MORE
        return is_pager and not is_order(url) and (asks_for_a_page(url, b"") or self._is_known(url))

    def _fits_the_press(self, method: str, url: str, body: bytes) -> bool:
        sent, earlier = _parameters(url, body), self._read.get(url.partition("?")[0], [])
        if self._press is Press.UNKNOWN:
            return any(_only_turns_the_page(each, sent) for each in earlier)
        if method == "POST" or self._press in (Press.NONE, Press.MORE):
            return True
        if self._press is Press.TAB:
            return self._is_tab_content(url, sent, earlier)
        return self._is_known(url) or (self._press is not Press.ROW and asks_for_a_page(url, body))

    def _is_tab_content(self, url: str, sent: _Parameters, earlier: list[_Parameters]) -> bool:
        """Whether it asks for what the tab is called, or for a known list with other values."""
        operations = (sent[key] for key in _VERB_KEYS if key in sent)
        if not all(self._is_known(each) or _names_a_query(each) for each in operations):
            return False
        is_same_query = any(sent and each.keys() == sent.keys() for each in earlier)
        return is_same_query or self._is_known(" ".join(_words_in(url) - self._tab_words))

    def _is_known(self, url: str) -> bool:
        """Tell whether an address has only words of reading and those of earlier requests."""
        reading = (reading_words(x) for x in ("details", "neutral", "query_verbs", "query_options"))
        known = self._words.union(_OF_ANY_API, paging_words("unit"), *reading)
        return all({word, f"{word}s"} & known for word in _words_in(url))

    def _is_own(self, url: str) -> bool:
        """Tell whether an address is the page's own, or the default document of its folder."""
        own, other = urlsplit(self._url), urlsplit(url)
        folder = other.path.rpartition("/")[0] + "/"
        is_default = re.search(r"/(?:default|index)\.\w+$", other.path, re.IGNORECASE)
        return own.netloc == other.netloc and own.path in (other.path, is_default and folder)


def operations_in(url: str) -> _Parameters:
    """The parameters of an address that say what is to be done, such as `action`."""
    asked = parse_qsl(url.partition("?")[2]) if "?" in url else ()
    return {key: value for key, value in asked if key.lower() in _VERB_KEYS}


def _parameters(url: str, body: bytes) -> _Parameters:
    posted = (pair for fields in _calls(body.decode(errors="replace")) for pair in fields.items())
    asked = parse_qsl(urlsplit(url).query, keep_blank_values=True)
    return {key: str(value) for key, value in (*asked, *posted)}


def _only_turns_the_page(earlier: _Parameters, sent: _Parameters) -> bool:
    """Tell whether `sent` only asks for a later part of the list that `earlier` asked for."""
    changed = {key: value for key, value in sent.items() if earlier.get(key) != value}
    places = {key for key in changed if not set(words_of(key).split()).isdisjoint(_PAGE_KEYS)}
    is_later = any(changed[key] not in ("", "0", "1") or earlier.get(key) == "0" for key in places)
    return is_later and all(
        value.isdecimal() and key.lower() in reading_words("query_options")
        for key, value in changed.items()
        if key not in places and not (key in ("_", *earlier) and _CLOCK.fullmatch(value))
    )


def _words_in(address: str) -> set[str]:
    """Return the words of an address, without identifiers: single letters and words with digits."""
    words = words_of(unquote(address).replace("_", " ")).split()
    return {word for word in words if word.isalpha() and word[1:]}


def is_query(url: str, body: bytes, headers: Mapping[str, str]) -> bool:
    """Tell whether a POST only reads, by its operation's name or by its parameters."""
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
    """Tell whether a name is a query's, as `getCourses` is and `save-search` is not."""
    words, verbs = words_of(name).split(), reading_words("query_verbs")
    if not words or {"and", "or"} & set(words):
        return False
    return words[0] in verbs or (words[-1] in verbs and all(w.endswith("s") for w in words[:-1]))


def _calls(body: str) -> Iterator[Mapping[str, object]]:
    """Yield the fields of each call in a request's body. Only a batch has several calls."""
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        yield dict(_MULTIPART_FIELD.findall(body) or parse_qsl(body, keep_blank_values=True))
        return
    for each in data if data and isinstance(data, list) else [data]:
        yield each if isinstance(each, dict) else {"": each}
