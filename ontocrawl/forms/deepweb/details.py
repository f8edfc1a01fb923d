"""Fetch the pages behind results, if they say more than the results do."""

from collections.abc import Mapping, Sequence

from ontocrawl.forms.deepweb.pages import FetchedPage, Step
from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.submission import DETAILS, Fetch
from ontocrawl.forms.deepweb.verdicts import SourceVerdict, complete, partial, together
from ontocrawl.forms.words import says
from ontocrawl.items import Entity
from ontocrawl.page.model import HEADING, Observation
from ontocrawl.page.urls import is_in_page, is_web
from ontocrawl.site.model import Mention

TRIED_FIRST = 3
_MAIN_HEADING = 1


def links_of(
    pages: Sequence[Observation], reader: Reader, query: Sequence[Condition] = ()
) -> dict[str, Entity]:
    """Return the results that may answer the query, by the addresses of their own pages."""
    findings = reader.findings(pages, [])
    if sum(_link_name(x) for thing in findings.things.all for x in thing.mentions if x.row):
        findings = reader.findings(pages, [])
    entities = reader.entities(findings)
    hopeful = [
        e for e in reader.candidates(entities) if reader.matches(e, query, entities) is not False
    ]
    by_url = {findings.by_iri[each.iri].mentions[0].link: each for each in hopeful}
    return {url: each for url, each in by_url.items() if is_web(url) and not is_in_page(url)}


def _link_name(mention: Mention) -> bool:
    """Where a row's "View" leads to its page and its name does not, give the name that link."""
    anchors = () if mention.link else (x for x in mention.facts if x.how == "anchor")
    page, cell = mention.host.observation, mention.cell
    for url in (fact.text for fact in anchors if says(fact.label, "showing", "details")):
        if any(link.url == url and link.role == "link" for link in page.links):
            spans = page.spans[cell.start : cell.end]
            page.spans[cell.start : cell.end] = [span._replace(link=url) for span in spans]
            return True
    return False


def read_own_page(session: Session, url: str, name: str) -> Step[FetchedPage]:
    """Fetch a result's own page, and give it the result's name if it has none.

    A program may call every record's page "Show record".
    """
    page = yield Fetch(url, session.url, reason=DETAILS)
    if seen := page.observation:
        headings = (span.text for span in seen.spans if span.style & HEADING)
        is_unnamed = not any(name in text for text in (seen.title, *headings))
        if is_unnamed and (shown := next((x for x in seen.spans if x.text == name), None)):
            seen.title = name
            seen.spans.append(shown._replace(line=seen.spans[-1].line + 1, style=_MAIN_HEADING))
    return page


def fetch_details(
    session: Session, query: Sequence[Condition], reader: Reader
) -> Step[SourceVerdict]:
    haul = session.haul
    by_url = links_of(haul.answers, reader, query)
    urls = list(by_url)
    tried = {url: by_url[url] for url in urls[:: len(urls) // TRIED_FIRST or 1][:TRIED_FIRST]}
    verdict = yield from _read_all(session, tried)
    if not haul.details:
        return verdict
    sources = {source for each in tried.values() for source in each.sources}
    lists = [page for page in haul.answers if page.url in sources][: TRIED_FIRST * 5]
    reader.complete_columns(lists, haul.details)
    listed = reader.candidates(reader.entities(reader.findings(haul.answers, [])))
    enriched = reader.candidates(reader.entities(reader.findings(lists, haul.details)))
    if _properties(enriched) <= _properties(listed):
        haul.details.clear()
        return complete()
    rest = {url: each for url, each in by_url.items() if url not in tried}
    return together([verdict, (yield from _read_all(session, rest))])


def _read_all(session: Session, results: Mapping[str, Entity]) -> Step[SourceVerdict]:
    verdicts = [complete()]
    for url, result in results.items():
        page = yield from read_own_page(session, url, result.label)
        if page.observation:
            session.haul.details.append(page.observation)
        elif page.problem:
            verdicts.append(partial(f"some detail pages were not read ({page.problem})"))
    return together(verdicts)


def _properties(entities: Sequence[Entity]) -> set[str]:
    attributes = {each.property for entity in entities for each in entity.attributes}
    return attributes | {each.property for entity in entities for each in entity.relations}
