"""What a page or a record is called."""

import re
from collections import Counter, defaultdict

from ontocrawl.knowledge.site import Line, Site, SitePage, split_title
from ontocrawl.matching.labels import LabelMatcher
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import ASIDE, BREADCRUMB, HEADING, HIDDEN, STRONG, UNSEEN, text_of

MAX_NAME_LENGTH = 300
MAX_NAMESAKE_PAGES = 4
MIN_DECORATED_PAGES = 4
_COUNT = re.compile(r"\s*[(\[]\s*\d{1,3}\s*[)\]]$")
_PICTURES = "\U0001f300-\U0001faff\u2600-\u27bf\u2b50\ufe0f"
_EDGES = re.compile(
    rf"^(?:[\s•·*>»→,;:|–—{_PICTURES}-]|(?:[A-Z]\.)?\d{{1,3}}(?:\.\d{{1,3}})*[.)]\s|\[\d+\])+"
    rf"|[\s,;:|·•»→¶–—(\[{_PICTURES}-]+$|\s#$"
)
_TAG = re.compile(r"^(?:\S+ ){0,2}\d{4} \| ")
_QUOTED = re.compile(r"[\"“«„]\s*([^\"“”«»]+?)[,.]?\s*[\"”»“]\.?")
_SEPARATED = re.compile(r"^\s*[-–—:|(,]|[-–—:|]\s*$")
_ARGUMENTS = re.compile(r"(?<=\w)(?:<[\w\s,.?<>]+>|\((?:[^()]*[,=*_][^()]*|[a-z]*)\).*)$")
_QUALIFIED = re.compile(r"(?:[a-z]\w*\.){2,}([A-Z][\w.]*)")
_GLOSS = re.compile(r"(.{4,}?) ?[(（]([A-Z][A-Z&.-]+|[^\x00-\u024f]+)[)）]")


def clean_name(text: str) -> str:
    """A name without bullets, numbering, quotation marks, a tag before it or a count after it."""
    name = _EDGES.sub("", _COUNT.sub("", text))
    name = _TAG.sub("", name)
    if quoted := _QUOTED.fullmatch(name):
        return quoted[1]
    name = _ARGUMENTS.sub("", name)
    return name.removesuffix(".") if re.search(r"\w{5}\.$", name) else name


def split_gloss(name: str) -> list[str]:
    """A name, and its other form: an acronym or script in brackets, or "org.example.Name"."""
    if qualified := _QUALIFIED.fullmatch(name):
        return [qualified[1], name]
    gloss = _GLOSS.fullmatch(name)
    return [gloss[1], gloss[2]] if gloss else [name]


def is_name(text: str) -> bool:
    key = plain(text)
    if not key or len(text) > MAX_NAME_LENGTH or key.replace(" ", "").isdecimal():
        return False
    operates = key in in_any_language("controls") or key in in_any_language("nothing")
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


def name_pages(site: Site, vocabulary: Vocabulary) -> None:
    for page in site.pages.values():
        _name_page(page, site, vocabulary)
    _drop_decorations(site)
    # A heading that many pages have is a section's, whatever it says.
    counts = Counter(page.name for page in site.pages.values())
    for page in site.pages.values():
        page.has_own_name = is_name(page.name) and counts[page.name] <= MAX_NAMESAKE_PAGES


def _drop_decorations(site: Site) -> None:
    """Words that many pages add to what their links call them: "Module x", "x (Hardcover)"."""
    splits: dict[SitePage, list[tuple[str, tuple[str, str]]]] = defaultdict(list)
    for page in site.pages.values():
        spans = page.name_line.spans if page.name_line else []
        first = [span.text for span in spans[:1] if span.text in page.title]
        for text in map(clean_name, (*(text for text, _ in page.anchors.most_common(2)), *first)):
            before, found, after = page.name.partition(text) if is_name(text) else ("", "", "")
            if found and (before or after) and before[-1:] in ("", " ") and after[:1] in ("", " "):
                splits[page].append((text, (before, after)))
    uses = Counter(rest for found in splits.values() for rest in {rest for _, rest in found})
    for page, ways in splits.items():
        for text, rest in ways:
            if uses[rest] >= MIN_DECORATED_PAGES:
                page.name = text
                page.beside_name += [_EDGES.sub("", part) for part in rest if part.strip()]
                break


def _witnesses(page: SitePage) -> list[str]:
    """What the title, the markup and the links to a page call it."""
    observation = page.observation
    stated = [n for thing in observation.embedded for n in thing.get("name", ())[:1]]
    texts = [page.title, *split_title(page.title)[:2], observation.meta.get("og:title", "")]
    texts.append(observation.title)
    texts += [name for name in stated[:6] if isinstance(name, str) and name in observation.title]
    texts += [text for text, _ in page.anchors.most_common(3)]
    return [text for text in dict.fromkeys(map(clean_name, texts)) if is_name(text)]


def _name_page(page: SitePage, site: Site, vocabulary: Vocabulary) -> None:
    """Prefer a heading that the title or the links to the page agree with."""
    witnesses = [text for text in _witnesses(page) if text != site.name]
    classes = vocabulary.classes(page.language)
    score, heading = _main_heading(page, site, witnesses, classes)
    if heading is None or (page.title and score < 2):
        page.name = clean_name(next(iter(split_title(page.title)), "")) or next(iter(witnesses), "")
        page.name = page.name if " " in page.name else clean_name(page.title) or page.name
        return
    page.name_line, page.name = heading, clean_name(_heading_text(heading))
    first = next(span.text for span in heading.spans if not span.style & UNSEEN)
    for witness in (*witnesses, *[clean_name(first)] * (first in page.title)):
        before, found, after = page.name.partition(witness)
        rest = [part for part in (before, after) if part.strip()]
        is_title_start = page.title.startswith(first + " ") and page.name not in page.title
        is_apart = witness == clean_name(first) and (witness in witnesses or is_title_start)
        if found and rest and all(is_apart or _is_extra(p, classes.best(p)) for p in rest):
            page.name, page.beside_name = witness, [_EDGES.sub("", part) for part in rest]
            return


def _main_heading(
    page: SitePage, site: Site, witnesses: list[str], classes: LabelMatcher
) -> tuple[float, Line | None]:
    keys, title = {plain(text) for text in witnesses}, f" {plain(page.title)} "
    best: tuple[float, Line | None] = 0.0, None
    title_words = set(plain(page.observation.title).split())
    # After the name, a title goes on with the author, the format or the section.
    later_parts = set(map(plain, split_title(page.title)[1:])) - set(map(plain, page.anchors))
    candidates = 0
    for line in page.lines:
        if line.style & (ASIDE | BREADCRUMB) or not 0 < len(line.text) <= MAX_NAME_LENGTH:
            continue
        level = line.spans[0].style & HEADING or line.style & HEADING
        if not level and (line.spans[0].link or line.spans[0].text[:12] not in page.title):
            continue
        key = plain(text := _heading_text(line))
        is_part = title_words.issuperset(key.split()) and 3 * len(key) >= len(title) - 2
        is_whole = any(f" {each} " in f" {key} " for each in keys)
        is_typed = key.partition(" ")[2] in keys and classes.best(key.partition(" ")[0]) >= 0.9
        agreement = 2 if key in keys or is_typed else 1.5 if is_part else is_whole
        is_title = key == title.strip() or is_typed or text == page.observation.title
        if key in later_parts:
            agreement = min(agreement, 1.5 if level else 0)
        if not is_name(text) or text == site.name or (not level and agreement < 1.5):
            continue
        if not agreement and site.is_common(line.text):
            continue
        score = 2 * agreement + {0: -1.0, 1: 2.5, 2: 1.2}.get(level, 0.8) - 0.2 * min(candidates, 5)
        score -= 1.5 * (site.frequency[line.text] > 3 and not agreement) + bool(line.style & HIDDEN)
        score += 0.3 * bool(not level and line.style & STRONG)
        score += 1.2 * is_title * (2 if not level and not candidates else 1)
        score += 0.5 * bool(
            level and agreement and (is_typed or page.title.startswith(line.spans[0].text))
        )
        candidates += 1
        if score > best[0]:
            best = score, line
    return best


def _is_extra(text: str, names_class: float) -> bool:
    """Whether words beside a name are a type ("Class X") or a code, and not more of the name."""
    is_code = _SEPARATED.search(text) and re.search(r"[A-Z]{2}\W?\d\d", text)
    is_type = names_class >= 0.9 and plain(text).split()[-1] not in in_any_language("prepositions")
    return is_type or bool(is_code)


def _heading_text(line: Line) -> str:
    """Without the edit buttons and permalinks that sit inside headings."""
    shown = [span for span in line.spans if not span.style & UNSEEN]
    own = [span for span in shown if not span.link or is_name(span.text)]
    return text_of(own or shown)
