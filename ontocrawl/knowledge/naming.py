"""What a page or a record is called."""

import re

from ontocrawl.knowledge.site import Line, Site, SitePage, split_title
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.text import plain
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import ASIDE, BREADCRUMB, HEADING, UNSEEN, text_of

MAX_NAME_LENGTH = 300
_COUNT = re.compile(r"\s*[(\[]\s*\d{1,3}\s*[)\]]$")
_EDGES = re.compile(r"^(?:[\s•·*>»→,;:|–—-]|\d{1,3}[.)]\s)+|[\s,;:|·•»→¶–—(\[-]+$|\s#$")
_QUOTED = re.compile(r"[\"“«„]\s*([^\"“”«»]+?)[,.]?\s*[\"”»“]\.?")
_SEPARATED = re.compile(r"^\s*[-–—:|(,]|[-–—:|]\s*$")


def clean_name(text: str) -> str:
    """A name without bullets, numbering, quotation marks or a count after it."""
    name = _EDGES.sub("", _COUNT.sub("", text))
    if quoted := _QUOTED.fullmatch(name):
        return quoted[1]
    return name.removesuffix(".") if re.search(r"\w{5}\.$", name) else name


def is_name(text: str) -> bool:
    key = plain(text)
    operates = key in in_any_language("controls") or key in in_any_language("nothing")
    return (
        bool(key)
        and not key.replace(" ", "").isdecimal()
        and not operates
        and (len(text) <= MAX_NAME_LENGTH)
    )


def is_sentence(text: str) -> bool:
    count = text.count(" ") + 1
    return count > 30 or (count > 5 and text[-1] in ".;:") or (count > 12 and ". " in text)


def name_pages(site: Site, vocabulary: Vocabulary) -> None:
    for page in site.pages.values():
        _name_page(page, site, vocabulary)


def _name_page(page: SitePage, site: Site, vocabulary: Vocabulary) -> None:
    """Prefer a heading that the title or the links to the page agree with."""
    witnesses = [
        page.title,
        *split_title(page.title)[:1],
        page.observation.meta.get("og:title", ""),
    ]
    witnesses += [text for text, _ in page.anchors.most_common(3)]
    witnesses = [text for text in map(clean_name, witnesses) if is_name(text)]
    keys = {plain(text) for text in witnesses}
    best: tuple[float, Line | None] = 0.0, None
    candidates = 0
    for line in page.lines:
        if line.style & (ASIDE | BREADCRUMB) or not 0 < len(line.text) <= MAX_NAME_LENGTH:
            continue
        level = line.style & HEADING
        if not level and (line.spans[0].link or not page.title.startswith(line.text)):
            continue
        key = plain(text := _heading_text(line))
        agreement = 2 if key in keys else any(f" {k} " in f" {key} " for k in keys)
        if (not agreement and (not level or site.is_common(line.text))) or not is_name(text):
            continue
        score = 2 * agreement + {0: -1.5, 1: 2.5, 2: 1.2}.get(level, 0.8) - 0.2 * min(candidates, 5)
        score -= 1.5 * (site.frequency[line.text] > 3 and not agreement)
        candidates += 1
        if score > best[0]:
            best = score, line
    score, heading = best
    if heading is None or (page.title and score < 2):
        page.name = clean_name(page.title) or next(iter(witnesses), "")
        return
    page.name_line, page.name = heading, clean_name(_heading_text(heading))
    for witness in witnesses:
        before, found, after = page.name.partition(witness)
        rest = [part for part in (before, after) if part.strip()]
        classes = vocabulary.classes(page.language)
        if found and rest and all(_is_extra(part, classes.best(part)) for part in rest):
            page.name, page.beside_name = witness, [clean_name(part) for part in rest]
            return


def _is_extra(text: str, names_class: float) -> bool:
    """Whether words beside a name are a type ("Class X") or a code, and not more of the name."""
    return names_class >= 0.9 or bool(
        _SEPARATED.search(text) and re.search(r"[A-Z]{2}\W?\d\d", text)
    )


def _heading_text(line: Line) -> str:
    """Without the edit buttons and permalinks that sit inside headings."""
    shown = [span for span in line.spans if not span.style & UNSEEN]
    own = [span for span in shown if not span.link or is_name(span.text)]
    return text_of(own or shown)
