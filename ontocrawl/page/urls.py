"""Web addresses: resolving them as a browser does, and telling when two are the same page."""

import re
from string import punctuation
from urllib.parse import quote, unquote, urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from ontocrawl.memo import remembered

MAX_URL_LENGTH = 2000
_SESSION_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sid)=[^/?#]*|/\((?:[A-Z]\(\w+\))+\)(?=/)", re.IGNORECASE
)
_NOISE_PARAMETER = re.compile(
    r"(?:utm_\w+|fbclid|gclid|mc_[ce]id|jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken)=.*"
    r"|(?:sid|s|sessionid|session_id|sessid)=[0-9a-z]{24,}",
    re.IGNORECASE,
)
_SAFE = r"(?:[\w~.,+=()@-]++|%[0-9A-Fa-f]{2})"
_PLAIN = re.compile(
    rf"(?:(https?://[a-z0-9.-]+(?::(?!80/|443/)(?:[1-9]\d{{1,3}}|[1-5]\d{{4}}))?/)|/(?!/)|(?=\w))"
    rf"(?:{_SAFE}++/)*+{_SAFE}*+(?:\?(?:{_SAFE}|[&/:])++)?(?:#{_SAFE}++)?",
    re.ASCII,
)
_HAS_PATH = re.compile(r"(?:https?://|//?)\w|[\w.][^:]*$")
_QUERY = re.compile(r"\?[^#]*")
_ROUTE = re.compile(r"#(?:!/?|/)(?=\w)")
_INDEX_FILE = re.compile(r"/index\.html?$")
_SIMPLE = re.compile(r"https?://(?:www\.)?+([\w.:-]++(?:/(?!index\.)[\w.-]++)*+)/?", re.ASCII)
_FILE_TYPE = re.compile(r"\.\w{2,5}$")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SPACING = str.maketrans("-_+.", "    ")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_NOT_IN_IRI = re.compile(r"[^\w\-.~:/?@!$&'()*+,;=%]|%(?![0-9A-Fa-f]{2})", re.ASCII)


class Resolver:
    """Resolves one page's references. Menus repeat on every page, so results are shared."""

    def __init__(self, base: str, charset: str = "utf-8", *, has_routes: bool = False) -> None:
        self._charset, self._has_routes = charset, has_routes
        self._base = base.partition("#")[0]
        parts = urlsplit(base)
        self._origin = f"{parts.scheme}://{parts.netloc}/" if parts.netloc else base
        self.site = self._origin, charset, has_routes
        """All that it needs to resolve an absolute reference, or one that starts with a slash."""
        self._folder = urljoin(base, ".") if base else ""
        self._is_clean = not base or bool(_PLAIN.fullmatch(self._folder))

    def __call__(self, reference: str) -> str:
        """Return the absolute URL, or "" if there is none."""
        reference = reference.strip()
        # Most references need no repair, and the general way costs ten times as much.
        if (plain := _PLAIN.fullmatch(reference)) and not _is_suspect(reference):
            if plain[1]:
                return reference
            if self._is_clean:
                return (self._origin[:-1] if reference[0] == "/" else self._folder) + reference
        if not reference.isascii() and not self._charset.startswith("utf"):
            reference = _QUERY.sub(self._in_own_charset, reference, 1)
        if not self._has_routes and "#" in reference:
            reference = _ROUTE.sub("#", reference)
        if not _HAS_PATH.match(reference):
            return _resolve(self._base, reference)
        rooted = reference.startswith(("/", "http://", "https://"))
        return _resolve(self._origin if rooted else self._folder, reference)

    def _in_own_charset(self, query: re.Match[str]) -> str:
        return quote(query[0], punctuation, self._charset, "xmlcharrefreplace")


def _is_suspect(reference: str) -> bool:
    parameters = reference.partition("#")[0].partition("?")[2].split("&")
    is_noisy = "?" in reference and any(map(_NOISE_PARAMETER.fullmatch, parameters))
    has_dots = "/." in reference or "%2e" in reference.lower()
    return is_noisy or has_dots or len(reference) > MAX_URL_LENGTH


@remembered
def _resolve(base: str, reference: str) -> str:
    if len(reference) > MAX_URL_LENGTH:
        return ""
    path, question, query = reference.partition("?")
    try:
        url = urljoin(base, path.replace("\\", "/") + question + query)
        scheme = urlsplit(url).scheme
        if scheme in _DEFAULT_PORTS:
            return _repaired(url)
    except ValueError:
        return ""
    return url if scheme in ("", "mailto", "tel", "ftp") and url.isprintable() else ""


def clean_url(url: str) -> str:
    """Return an http(s) URL as a valid IRI, with no credentials, session ids or tracking.

    Raises ValueError if it is no such URL.
    """
    if (plain := _PLAIN.fullmatch(url)) and plain[1] and not _is_suspect(url):
        return url
    return _repaired(url)


def _repaired(url: str) -> str:
    parts = urlsplit(safe_url_string(url))
    if parts.scheme not in _DEFAULT_PORTS or not re.fullmatch(r"[\w.:-]+", parts.hostname or ""):
        raise ValueError(url)
    host = f"[{parts.hostname}]" if ":" in str(parts.hostname) else str(parts.hostname)
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    path = _SESSION_IN_PATH.sub("", parts.path) or "/"
    query = "&".join(p for p in parts.query.split("&") if not _NOISE_PARAMETER.fullmatch(p))
    return urlunsplit((parts.scheme, host + port, *map(_escape, (path, query, parts.fragment))))


def _escape(part: str) -> str:
    return _NOT_IN_IRI.sub(lambda match: f"%{ord(match[0]):02X}", part)


@remembered
def page_key(url: str) -> str:
    """Return a key that is the same for all the usual spellings of one page's address."""
    if simple := _SIMPLE.fullmatch(url):  # as most are, and this is asked very often
        return simple[1]
    return _key_of_parts(url)


def _key_of_parts(url: str) -> str:
    parts = urlsplit(url)
    path = _INDEX_FILE.sub("", re.sub("//+", "/", _unquote(parts.path))).rstrip("/")
    query = "&".join(sorted(_unquote(pair) for pair in parts.query.split("&") if pair))
    key = parts.netloc.removeprefix("www.") + path + (f"?{query}" if query else "")
    if route := parts.fragment and _ROUTE.match(f"#{parts.fragment}"):
        return f"{key}/#/{_unquote(parts.fragment[route.end() - 1 :])}".rstrip("/")
    return key


def _unquote(text: str) -> str:
    return unquote(text, errors="backslashreplace")


def site_name_of(url: str) -> str:
    """Return the "example" of "https://www.example.org/"."""
    return url.split("/")[2].split(".")[-2:][0]


def address_of(url: str) -> str:
    """Return an address without its fragment, unless that is a script's route."""
    page, mark, fragment = url.partition("#")
    return url if mark and _ROUTE.match(mark + fragment) else page


def is_in_page(url: str) -> bool:
    return "#" in url and not _ROUTE.search(url)


def path_of(url: str) -> str:
    """Return a page's key without the host."""
    return "/" + re.sub(r"^[^/?]*/?", "", page_key(url))


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


@remembered
def segments(url: str) -> tuple[str, ...]:
    """Return the words of each folder and of the file name, then of the query if there is one."""
    path, _, query = page_key(url).partition("?")
    parts = [_FILE_TYPE.sub("", part) if "." in part else part for part in path.split("/")[1:]]
    parts += [re.sub("[&=]", ", ", query)] if query else []
    return tuple((p if p.islower() else _CAMEL_HUMP.sub(" ", p)).translate(_SPACING) for p in parts)


def folder_of(url: str) -> str:
    """Return what a page's address shares with its siblings': its folder, or its query's keys."""
    path, _, query = page_key(url).partition("?")
    if query:
        keys = sorted({pair.partition("=")[0] for pair in query.split("&")})
        return f"{path}?{'&'.join(keys)}"
    return re.sub(r"(?<=/)\d+(?=/|$)", "0", path.rpartition("/")[0] or path)


def folder_path_of(url: str) -> str:
    """`folder_of`, without the host."""
    return "/" + folder_of(url).partition("/")[2]


def folders_over(url: str) -> list[str]:
    """Return the keys of a page's folders, nearest first and short of the site's root."""
    parts = page_key(url).partition("?")[0].split("/")
    return ["/".join(parts[:end]) for end in range(len(parts) - 1, 1, -1)]
