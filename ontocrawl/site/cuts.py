"""Ways to cut names out of a column's texts: a list of them, a part, or a citation's title."""

import re
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ontocrawl.memo import remembered
from ontocrawl.text.name_kinds import kinds_of_name
from ontocrawl.text.names import personal, split_names, without_lead_in, without_titles
from ontocrawl.text.text import without_footnotes

_ASIDES = re.compile(r"\s*[(\[（][^()\[\]（）]*[)\]）]|(?<=[^\W\d])[\d*†‡,]+(?=\s|$)(?<!,)")
_STARTS_AN_ASIDE = re.compile(r"[(\[（\d*†‡]")
_SEPARATORS = {
    "dash": re.compile(r"\s+[-|/•·]\s+|\s*[–—]\s+|\s+[–—]"),
    "colon": re.compile(r":\s+|："),
    "bracket": re.compile(r"\s*[(（\[]"),
    "comma": re.compile(r",\s+"),
    "by": re.compile(r",?\s(?:by|with|por|par|von|door|av)\s(?=[A-ZÀ-Þ])"),
}
_NUMBERED = re.compile(
    r"^(?!\d{4}\s)(?:[#№]?\s?\d[\d.,/:-]*[.):]?|[A-Z]{2,5}[ -]?\d{2,5}\w?[.:]?)\s+(?=\S)"
)
_TRAILING_NUMBER = re.compile(r"[\s.…]+\D{0,3}\d[\d.,]*\D{0,3}$")
_QUOTED = re.compile(r"[\"“«„‘]\s*([^\"“”«»]{4,}?)[,.]?\s*[\"”»“’](?!\w)")
_LISTING = re.compile(r"[,;、，·]|\s(?:and|e|y|et|und|en|&|/|\+)\s")
_YEAR = re.compile(r"^[\s,.]*\(?(?:1[5-9]|20)\d\d[a-z]?\)?[\s,.:]+")
_SENTENCE_END = re.compile(r"(?<=[?!])\s+(?=[A-Z])|(?<!\bvs)(?<![A-Z])\.(?:\s+|$)")
_AUTHORS_END = re.compile(r"[.:]\s+|,?\s*(?=[\"“«„(])|,?\s+(?=(?:19|20)\d\d)")
_MIN_SHARE, _MIN_LISTS = 0.5, 0.15
_MAX_LISTED_WORDS = 5
_SAMPLE = 30
_BETWEEN_PARTS = re.compile(
    r"(?=[\W\d])(?::\s|\s[-|•·]\s|[–—\"“”«»、，：]|(?<![A-Z])\d(?: ?[ap]\.?m\b\.?)?"
    r"|(?<=\w\w\w)\.\s(?<!Prof\.\s)(?<!Profa\.\s)"
    r"|(?<=[A-Z]\.)\s(?=\w+ [a-z]+ )|\s(?:by|with|por|par|door|avec|mit)\s|;(?=.*,.*,))"
)
WHOLE, LIST, PEOPLE = "whole", "list", "people"


class NameCut(NamedTuple):
    name: str
    apply: Callable[[str], list[str]]


def cuts_for(texts: Sequence[str]) -> Iterator[NameCut]:
    """Yield the whole text, and each other cut that most of these texts call for."""
    sample = list(dict.fromkeys(texts[:: len(texts) // _SAMPLE + 1]))
    found = {text: people_in(text) for text in sample}
    has_people = sum(map(bool, found.values())) >= _MIN_SHARE * len(sample)
    are_people = sum(names == [text] for text, names in found.items()) >= 0.8 * sum(
        map(bool, found.values())
    )
    yield NameCut(WHOLE, lambda text: [text])
    if has_people and not are_people:
        yield NameCut(PEOPLE, people_in)
    for cut in _fitting(sample):
        parts = [part for text in sample for part in cut.apply(text)]
        if not (has_people and fmean(map(_is_only_people, parts or [""])) > _MIN_SHARE):
            yield cut
    if _are_lists(sample) and not (has_people and fmean(map(_is_only_people, sample)) > _MIN_SHARE):
        yield NameCut(LIST, lambda text: _listed([text]))


@remembered
def people_in(text: str) -> list[str]:
    """Return the people's names in a byline, a citation or a line such as "Ana Reis (Porto): A
    title".
    """
    bare = without_footnotes(text)
    parts = (part for part in _BETWEEN_PARTS.split(_without_asides(bare, ",")) if part)
    listed = [name.strip() for part in parts for name in split_names(without_lead_in(part.strip()))]
    names = [without_titles(name.rstrip("*†‡,")) for name in listed]
    scores = list(map(personal, names))
    # Among people, an unusual name is one too.
    least = 0.15 if len(scores) > 2 and fmean(scores) > 0.65 else 0.5
    return [name for name, score in zip(names, scores, strict=True) if score > least]


def _without_asides(text: str, instead: str = "") -> str:
    """Remove what stands in brackets, and the marks of footnotes."""
    return _ASIDES.sub(instead, text) if _STARTS_AN_ASIDE.search(text) else text


def _is_only_people(text: str) -> bool:
    return 2 * sum(map(len, people_in(text))) > len(_without_asides(text))


def _fitting(sample: list[str]) -> Iterator[NameCut]:
    def is_usual(test: Callable[[str], object], share: float = _MIN_SHARE) -> bool:
        return sum(map(bool, map(test, sample))) >= max(2, share * len(sample))

    if not sample[1:]:
        return
    for name, separator in _SEPARATORS.items():
        count = sum(map(bool, map(separator.search, sample)))
        if count >= max(2, len(sample) * (_MIN_SHARE if name in ("comma", "colon") else 0.3)):
            yield NameCut(f"before {name}", lambda text, s=separator: s.split(text, 1)[:1])  # type: ignore[misc]
        if count >= max(2, len(sample) * _MIN_SHARE):
            yield NameCut(f"after {name}", lambda text, s=separator: _after(s, text))  # type: ignore[misc]
    if is_usual(_NUMBERED.match):
        yield NameCut("after number", lambda text: [_NUMBERED.sub("", text)])
    stems = (_TRAILING_NUMBER.sub("", text) for text in sample)
    if is_usual(_TRAILING_NUMBER.search, 0.7) and 2 * len(set(stems)) > len(sample):
        yield NameCut("before number", lambda text: [_TRAILING_NUMBER.sub("", text)])
    if is_usual(_QUOTED.search):
        yield NameCut("quoted", lambda text: _QUOTED.findall(text)[:1])
    if is_usual(lambda text: len(text) > 50) and is_usual(_is_citation):
        yield NameCut("title", lambda text: list(filter(None, split_citation(text)[1:2])))


def _is_citation(text: str) -> bool:
    return len(text) > 50 and bool(split_citation(text)[1])


def _after(separator: re.Pattern[str], text: str) -> list[str]:
    parts = separator.split(text, 1)[1:]
    return [part.partition(")")[0] if text.count("(") > part.count("(") else part for part in parts]


def _are_lists(texts: list[str]) -> bool:
    if sum(bool(_LISTING.search(_without_asides(text))) for text in texts) < _MIN_LISTS * len(
        texts
    ):
        return False
    names = _listed(texts)
    return bool(names) and fmean(name.count(" ") < _MAX_LISTED_WORDS for name in names) > 0.8


def _listed(texts: list[str]) -> list[str]:
    bare = (_without_asides(without_lead_in(text)).replace("、", ",") for text in texts)
    return [name for text in bare for name in split_names(text.replace("，", ","))]


@remembered
def split_citation(text: str) -> tuple[str, str, str]:
    """Return the authors, the title and the rest of a reference that starts with its authors."""
    best = "", "", ""
    for end in _AUTHORS_END.finditer(text, 3):
        names = split_names(text[: end.start()])
        if not names or (kinds_of_name(names[-1]).person < 0.1 and len(names[-1]) > 25):
            break
        if fmean(kinds_of_name(name).person for name in names) < 0.5:
            continue
        rest = _YEAR.sub("", text[end.end() :])
        if quoted := _QUOTED.match(rest):
            return text[: end.start()], quoted[1], rest[quoted.end() :]
        title, *after = _SENTENCE_END.split(rest, maxsplit=1)
        start = split_names(title)[:1]
        if title.count(" ") > 1 and not (start and kinds_of_name(start[0]).person > 0.8):
            if not re.match(r"\S+,|\S+ (?:and|&) [A-Z]\b|(?:and|&|et al)\b", title):
                return text[: end.start()], title, "".join(after)
    return best
