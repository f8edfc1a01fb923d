"""Fetch the pages behind results, if they say more than the results do."""

from collections.abc import Sequence

from ontocrawl.forms.deepweb.query import Condition
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.session import Session, Step
from ontocrawl.items import Entity
from ontocrawl.page.urls import is_in_page, is_web

TRIED_FIRST = 3


def fetch_details(session: Session, query: Sequence[Condition], reader: Reader) -> Step[None]:
    findings = reader.findings(session.answers, [])
    entities = reader.entities(findings)
    hopeful = [
        e for e in reader.candidates(entities) if reader.verdict(e, query, entities) is not False
    ]
    by_url = {findings.by_iri[each.iri].mentions[0].link: each for each in hopeful}
    urls = [url for url in by_url if is_web(url) and not is_in_page(url)]
    tried = urls[:: len(urls) // TRIED_FIRST or 1][:TRIED_FIRST]
    yield from session.read_details(tried)
    if not session.details:
        return
    sources = {source for url in tried for source in by_url[url].sources}
    lists = [page for page in session.answers if page.url in sources][: TRIED_FIRST * 5]
    enriched = reader.candidates(reader.entities(reader.findings(lists, session.details)))
    if _properties(enriched) - _properties(reader.candidates(entities)):
        yield from session.read_details(url for url in urls if url not in tried)
    else:
        session.details.clear()


def _properties(entities: Sequence[Entity]) -> set[str]:
    attributes = {each.property for entity in entities for each in entity.attributes}
    return attributes | {each.property for entity in entities for each in entity.relations}
