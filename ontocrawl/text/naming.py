"""What makes a text a name, and how two names compare."""

import re

from ontocrawl.memo import remembered
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.names import name_key
from ontocrawl.text.text import plain, without_footnotes

MAX_NAME_LENGTH = 300
_COUNT = re.compile(r"\s*[(\[]\s*\d{1,3}\s*[)\]]$")
_PICTURES = "\U0001f300-\U0001faff\u2600-\u27bf\u2b50\ufe0f"
EDGES = re.compile(
    rf"^(?:[\s•·*>»→←‹›,;:|–—{_PICTURES}-]|(?:[A-Z]\.)?\d{{1,3}}(?:\.\d{{1,3}})*[.)]\s|\[\d+\])+"
    rf"|[\s,;:|·•»→←›¶–—(\[{_PICTURES}-]+$|\s#$"
)
_QUOTED = re.compile(r"[\"“«„]\s*([^\"“”«»]+?)[,.]?\s*[\"”»“]\.?")
_ARGUMENTS = re.compile(
    r"(?<=\w)(?:<[\w\s,.?<>]+>|\((?:[^()]*[,=*_][^()]*|[a-z]*)\)(?:\s*(?:->|→|:|throws ).*)?)$"
)
_QUALIFIED = re.compile(r"(?:[a-z]\w*\.){2,}([A-Z][\w.]*)")
_GLOSS = re.compile(r"(.{4,}?) ?[(（]([A-Z][A-Z&.-]+|[^\x00-\u024f]+)[)）]")


@remembered
def clean_name(text: str) -> str:
    """Return a name without bullets, numbering, quotation marks or a count after it."""
    name = without_footnotes(text)
    if name[:2].isalpha() and name[-1].isalnum() and "(" not in name:  # as most are
        return name
    name = EDGES.sub("", _COUNT.sub("", name))
    if quoted := _QUOTED.fullmatch(name):
        return quoted[1]
    name = _ARGUMENTS.sub("", name)
    return name.removesuffix(".") if name[-1:] == "." and re.search(r"\w{5}\.$", name) else name


def split_gloss(name: str) -> list[str]:
    """Split off a name's other form: an acronym or script in brackets, or "org.example.Name"."""
    if qualified := _QUALIFIED.fullmatch(name):
        return [qualified[1], name]
    gloss = _GLOSS.fullmatch(name)
    return [gloss[1], gloss[2]] if gloss else [name]


@remembered
def is_name(text: str) -> bool:
    key = plain(text)
    if not key or len(text) > MAX_NAME_LENGTH or key.replace(" ", "").isdecimal():
        return False
    operates = key in in_any_language("controls", "nothing", "loading")
    is_cut = ")" in text and "(" not in text and not text[0].isupper()
    return not operates and not is_cut and not text.startswith(("http://", "https://"))


def is_sentence(text: str) -> bool:
    count = text.count(" ") + 1
    return count > 30 or (count > 5 and text[-1] in ".;:") or (count > 12 and ". " in text)


def names_agree(one: str, other: str) -> bool:
    """Whether one is part of the other, as a shortened or a fuller name is."""
    short, long = sorted((name_key(one), name_key(other)), key=len)
    if short in long:
        return bool(short)
    few, many = sorted((set(plain(one).split()), set(plain(other).split())), key=len)
    return len(few & many) >= 0.7 * len(few)
