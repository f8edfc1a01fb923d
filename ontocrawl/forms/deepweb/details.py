"""Fetch the pages behind results, if they say more than the results do."""

from collections.abc import Sequence

from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.session import Session, Step
from ontocrawl.graph.findings import Findings
from ontocrawl.items import Entity
from ontocrawl.page.urls import is_in_page, is_web

TRIED_FIRST = 3


def links_of(
    findings: Findings, reader: Reader, query: Sequence[Condition] = ()
) -> dict[str, Entity]:
    """The results that may answer the query, by the addresses of their own pages."""
    entities = reader.entities(findings)
    hopeful = [
        e for e in reader.candidates(entities) if reader.verdict(e, query, entities) is not False
    ]
    by_url = {findings.by_iri[each.iri].mentions[0].link: each for each in hopeful}
    return {url: each for url, each in by_url.items() if is_web(url) and not is_in_page(url)}


def fetch_details(session: Session, query: Sequence[Condition], reader: Reader) -> Step[None]:
    findings = reader.findings(session.answers, [])
    entities, by_url = reader.entities(findings), links_of(findings, reader, query)
    urls = list(by_url)
    tried = urls[:: len(urls) // TRIED_FIRST or 1][:TRIED_FIRST]
    session.details += yield from session.read_pages(tried)
    if not session.details:
        return
    sources = {source for url in tried for source in by_url[url].sources}
    lists = [page for page in session.answers if page.url in sources][: TRIED_FIRST * 5]
    reader.complete_columns(lists, session.details)
    enriched = reader.candidates(reader.entities(reader.findings(lists, session.details)))
    if _properties(enriched) - _properties(reader.candidates(entities)):
        for url in (url for url in urls if url not in tried):
            session.details += yield from session.read_pages([url])
    else:
        session.details.clear()


def _properties(entities: Sequence[Entity]) -> set[str]:
    attributes = {each.property for entity in entities for each in entity.attributes}
    return attributes | {each.property for entity in entities for each in entity.relations}
