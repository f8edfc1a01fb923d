"""Why a page was or was not fetched, and what came of it."""

from collections.abc import Iterator
from urllib.parse import unquote

from ontocrawl.navigation.frontier import TRANSLATED
from ontocrawl.navigation.sampler import STRONG
from ontocrawl.navigation.scope import NO_PAGE, OUTSIDE, Scope
from ontocrawl.navigation.scores import PageScores, site_name
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.page.model import Link
from ontocrawl.page.urls import is_web, page_key
from ontocrawl.site.model import Table
from ontocrawl.site.pages import SitePage
from ontocrawl.workspace.explanation.entities import section
from ontocrawl.workspace.explanation.replay import Replay
from ontocrawl.workspace.explanation.scores import described, reasons_and_rivals, verdict
from ontocrawl.workspace.store import Visit

MAX_COLLECTIONS = 10
_MAX_SAMPLES = 3
_REFUSALS = {
    OUTSIDE: "it is outside the portal (allow= widens that)",
    NO_PAGE: "its address is not that of a web page",
}


def links_to(url: str, replay: Replay) -> list[tuple[Visit, Link]]:
    key = page_key(url)
    return [
        (visit, link)
        for visit in replay.visits
        if (page := replay.page_of(visit))
        for link in page.links
        if is_web(link.url) and page_key(link.url) == key
    ]


def about_page(url: str, replay: Replay) -> Iterator[str]:
    if not (visit := replay.visit_to(url)):
        yield from _not_fetched(url, replay)
        return
    seen = replay.page_of(visit)
    if not visit.problem:
        yield f"{url}: fetched" if seen else f"{url}: leads to a page fetched before"
    elif seen:
        yield f"{url}: not read ({visit.problem}), so it counts as the crawl before saw it"
    else:
        yield f"{url}: not read: {visit.problem}"
    if page_key(visit.final_url) != visit.lead.key:
        yield f"  {visit.lead.url} redirects to {visit.final_url}"
    yield from section("Link tree, back to the start:", list(_way_back(visit, replay)))
    if seen and (page := replay.findings.site.page_at(seen.url)):
        if page_key(page.url) != page_key(seen.url):
            yield f"It is a copy or a translation of {page.url}, which stands for it."
        yield from _contents(page, replay)


def _way_back(start: Visit, replay: Replay) -> Iterator[str]:
    visit: Visit | None = start
    seen = set()
    while visit and visit.lead.key not in seen:
        seen.add((lead := visit.lead).key)
        if lead.is_start:
            yield f"{lead.url} is the start page"
            return
        yield f'link "{lead.text:.60}" on {lead.parent}, score {lead.score:.2f}: {lead.reason}'
        visit = replay.visit_to(lead.parent)


def _not_fetched(url: str, replay: Replay) -> Iterator[str]:
    start = next(filter(None, map(replay.page_of, replay.visits)), None)
    context = replay.vocabulary, Wanted(replay.lessons), site_name(start) if start else ""
    scored = [
        (*PageScores(page, visit.lead, *context).score(link), link, visit)
        for visit, link in links_to(url, replay)
        if (page := replay.page_of(visit))
    ]
    if not scored:
        cause = _refusal(Link(url, ""), replay) or "no page that was read links to it"
        yield f"{url}: not fetched: {cause}"
        if left := _left_folder(url, replay):
            yield f"  a sitemap may list it, but {left}"
        return
    score, reason, link, visit = max(scored, key=lambda each: each[0])
    yield f"{url}: not fetched: {_refusal(link, replay) or _passed_over(url, score, replay)}"
    why = f": {reason}" if score else ""
    yield f'  best link: "{link.text:.60}" on {visit.final_url}, score {score:.2f}{why}'


def _refusal(link: Link, replay: Replay) -> str:
    if replay.scope.is_denied(link.url):
        return f"deny={','.join(replay.portal.deny)} rules it out"
    if refusal := replay.scope.refusal(link.url):
        return _REFUSALS[refusal]
    for kind in replay.crawl.report.get("withheld", ()):
        if Scope(link.url, trust=[kind["pattern"]]).is_trusted(link.url):
            return f"{kind['reason']} (--trust '{kind['pattern']}' has it read)"
    return ""


def _passed_over(url: str, score: float, replay: Replay) -> str:
    if score == TRANSLATED:
        return "it is a translation, and those that were read gave nothing new"
    if replay.crawl.outcome != "finished":
        return f"the crawl stopped first ({replay.crawl.outcome or 'it has not ended'})"
    left = _left_folder(url, replay) if score < STRONG else ""
    return left or "links like it had stopped giving anything new"


def _left_folder(url: str, replay: Replay) -> str:
    for folder in replay.crawl.report.get("barren", ()):
        if page_key(url).replace("?", "/").startswith(unquote(folder)):
            return f"links like it gave nothing to place (--allow {folder} has them read)"
    return ""


def _contents(page: SitePage, replay: Replay) -> Iterator[str]:
    findings = replay.findings
    seen = [c for c in findings.tables if any(m.host is page for m in c.mentions)]
    seen.sort(key=lambda collection: not collection.cls)
    yield "Collections:" if seen else "No list was seen on it, and it is in no set of like pages."
    for collection in seen[:MAX_COLLECTIONS]:
        yield f"  {described(collection)}: {verdict(collection)}"
        yield f"    here: {_samples(collection, page)}"
        yield from (f"    {line}" for line in reasons_and_rivals(collection))
    if seen[MAX_COLLECTIONS:]:
        yield f"  and {len(seen) - MAX_COLLECTIONS} more"
    names = [thing.name for thing in findings.things.all if page.url in thing.sources]
    yield from section("Entities from it:", names) if names else ["No entity came from it."]


def _samples(collection: Table, page: SitePage) -> str:
    names = list(dict.fromkeys(m.name[:50] for m in collection.mentions if m.host is page))
    more = f" and {len(names) - _MAX_SAMPLES} more" if names[_MAX_SAMPLES:] else ""
    return "; ".join(names[:_MAX_SAMPLES]) + more
