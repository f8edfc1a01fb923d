"""Make a table of each rule's rows. What the rule does not say is read as for any table."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from ontocrawl.errors import InputError
from ontocrawl.lessons import NAME, CollectionKey, Lesson, Pick, Rule
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.values.destinations import Destinations, properties_for
from ontocrawl.ontology.model import Term, local_name
from ontocrawl.page.model import HEADING, Span, lines_of, text_of
from ontocrawl.page.patterns import PagePatterns
from ontocrawl.page.selecting import Document, Selected, as_xpath
from ontocrawl.page.urls import is_in_page
from ontocrawl.site.cells import Cell, ColumnKey
from ontocrawl.site.cuts import WHOLE
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.facts import fact_of
from ontocrawl.site.model import Column, Mention, RowRange, Table
from ontocrawl.site.pages import SitePage
from ontocrawl.site.shelf import Line
from ontocrawl.site.tables import name_cell
from ontocrawl.text.naming import MAX_NAME_LENGTH, clean_name, is_name, names_agree
from ontocrawl.text.terms import find_term
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

RULE = "rule"
"""The kind of a rule's table."""
Addition = tuple[RowRange | None, list[Fact]]
"""A row, or None for a whole page, with what a rule's fields find in it."""


class CheckedRule:
    """A rule whose parts have been checked. If any cannot be used, InputError names the rule."""

    def __init__(self, lesson: Lesson, vocabulary: Vocabulary) -> None:
        rule = lesson.about
        assert isinstance(rule, Rule)
        self.lesson, self.rule = lesson, rule
        try:
            classes = vocabulary.ontology.classes.values()
            self.cls = vocabulary.crop.stand_in(_term(lesson.answer, classes, "class"))
            self.is_wanted = self.cls in vocabulary.crop.classes
            self.pages, self.rows = PagePatterns(rule.pages), rule.rows and as_xpath(rule.rows)
            if rule.adds and (rule.only or not rule.fields or NAME in dict(rule.fields)):
                raise InputError("with `adds` it needs a field, and can have no name and no `only`")
            own = properties_for(self.cls, vocabulary)
            what = f"property of {local_name(self.cls)}"
            self.fields = {
                role if role == NAME else _term(role, own, what): _compiled(pick)
                for role, pick in rule.fields * self.is_wanted
            }
            self.properties = [role for role in self.fields if role != NAME]
            destinations = Destinations(self.cls, vocabulary).by_property if self.fields else {}
            self.relations = {iri for iri, x in destinations.items() if x.kind == "relation"}
        except InputError as error:
            raise InputError(f"the rule {rule.id!r}: {error}") from None


@dataclass(eq=False)
class AppliedRule:
    checked: CheckedRule
    table: Table
    pages: set[SitePage] = field(default_factory=set)
    """The pages that the rule's pattern covers."""
    rows: int = 0
    picks: dict[Mention, list[Fact]] = field(default_factory=dict)
    """Each mention that it speaks of, which may be another table's, with what its fields find."""
    additions: dict[SitePage, list[Addition]] = field(default_factory=dict)
    """If it only adds values, what it finds on each page."""
    waits: bool = False
    """Whether it only adds values, and has no thing to add them to."""
    lacks_html: bool = False

    @property
    def owns_its_pages(self) -> bool:
        checked = self.checked
        return bool(checked.rows or NAME in checked.fields) and not checked.rule.adds


def apply_rules(lessons: Sequence[Lesson], survey: Survey) -> list[AppliedRule]:
    checked = (CheckedRule(each, survey.vocabulary) for each in lessons if each.topic == "rule")
    applied = [AppliedRule(each, _empty_table(each)) for each in checked if each.is_wanted]
    for page in survey.site.pages.values() if applied else ():
        document = cache(partial(document_of, page))
        for each in (each for each in applied if page.url in each.checked.pages):
            each.pages.add(page)
            if (noted := survey.notebook.recall(key := (each.checked.lesson, page))) is not None:
                each.additions[page] = noted
            elif not (found := document()):
                each.lacks_html = True
            elif each.checked.rule.adds:
                additions = _PageReader(each, found, page, survey).additions()
                each.additions[page] = survey.notebook.note(key, additions)
            else:
                _PageReader(each, found, page, survey).read()
    for each in applied:
        each.table.columns[0].mentions = list(each.table.mentions)
    return applied


def document_of(page: SitePage) -> Document | None:
    """Return a page's parsed HTML, or None if that was not kept."""
    html = page.shelf.html(page.number)
    return Document(html, page.url) if html else None


def place_of(mention: Mention) -> object:
    """Return a key shared by two tables' mentions that read one name in one place."""
    return mention.host, mention.key, mention.cell.start if mention.row else None


def label_for(prop: str) -> str:
    """Return the label of the facts that a rule picks for a property."""
    return f"{local_name(prop)} by rule"


def _term(written: str, terms: Iterable[Term], what: str) -> str:
    """Return the IRI of a term in a rule, by its local name if the IRI is unknown.

    A lessons file puts the ontology's main namespace before a bare name, which may be wrong.
    """
    terms = list(terms)
    is_known = any(term.iri == written for term in terms)
    return find_term(written if is_known else local_name(written), terms, what)


def _compiled(pick: Pick) -> tuple[str, re.Pattern[str] | None]:
    if not any(pick):
        raise InputError("a field needs a selector or a pattern")
    try:
        return as_xpath(pick.select or "."), re.compile(pick.pattern) if pick.pattern else None
    except re.error as error:
        raise InputError(f"cannot read the pattern {pick.pattern!r}: {error}") from None


def _empty_table(checked: CheckedRule) -> Table:
    rule = checked.rule
    column = Column(ColumnKey(RULE, zlib.crc32(rule.id.encode()), ""), WHOLE)
    table = Table(RULE, rule.id, [], [column], lessons=[checked.lesson], taught=checked.cls)
    table.key = CollectionKey(rule.id, RULE, rule.id, rule.pages, "")
    return table


class _PageReader:
    def __init__(
        self, applied: AppliedRule, document: Document, page: SitePage, survey: Survey
    ) -> None:
        self._applied, self._rule, self._document = applied, applied.checked, document
        self._page, self._site, self._automatic_facts = page, survey.site, survey.facts
        self._properties = self._rule.properties

    def additions(self) -> list[Addition]:
        has_rows = bool(self._rule.rows)
        return [
            (RowRange(x.start, x.end) if has_rows else None, facts) for x, facts in self._rows()
        ]

    def read(self) -> None:
        for row, facts in self._rows():
            self._applied.rows += 1
            # A rule for one field must not make things of the pages that lack it.
            if facts or self._applied.owns_its_pages or not self._properties:
                cells = list({cell.text: cell for cell in self._names(row)}.values())
                for cell in cells:
                    self._add(cell, row, facts, is_alone=len(cells) == 1)

    def _rows(self) -> Iterator[tuple[Selected, list[Fact]]]:
        document, rows = self._document, self._rule.rows
        for row in document.select(rows, document.whole) if rows else [document.whole]:
            if not row.is_header:
                picked = ((x, fact) for x in self._properties for _, fact in self._picked(x, row))
                yield row, [y._replace(label=label_for(x), how="label", group=0) for x, y in picked]

    def _add(self, cell: Cell, row: Selected, facts: list[Fact], *, is_alone: bool) -> None:
        table, page = self._applied.table, self._page
        mention = Mention(cell.text, cell, table.columns[0], has_its_cell=is_alone, confidence=1.0)
        if self._rule.rows or not is_alone:
            mention.row = RowRange(min(row.start, cell.start), max(row.end, cell.end))
            mention.link = cell.link or (self._link_named(cell.text, row) if is_alone else "")
            leads_to = None if is_in_page(mention.link) else self._site.page_at(mention.link)
            mention.page = leads_to if leads_to is not page else None
        else:
            mention.link, mention.page = page.url, page
        mention.read_facts, self._applied.picks[mention] = self._automatic_facts, facts
        table.mentions.append(mention)

    def _names(self, row: Selected) -> Iterator[Cell]:
        if NAME in self._rule.fields:
            found = [
                (place, clean_name(x.text or x.alt), x) for place, x in self._picked(NAME, row)
            ]
        elif self._rule.rows:
            found = list(self._plainest_name(row))
        else:
            yield from [name_cell(self._page)] * bool(self._page.name)
            return
        spans = self._page.observation.spans
        for place, name, fact in found:
            if plain(name) and len(name) <= MAX_NAME_LENGTH and spans:
                start = min(place.start, len(spans) - 1)
                link = next((url for text, url in fact.links if names_agree(text, name)), "")
                end, first = min(max(place.end, start + 1), len(spans)), spans[start]
                yield Cell(self._page, name, start, end, link, first.style, slot=first.slot)

    def _plainest_name(self, row: Selected) -> Iterator[tuple[Selected, str, Fact]]:
        """Yield a row's heading, or else its first line that is a name."""
        lines, start = [], row.start
        for spans in lines_of(self._document.spans[row.start : row.end]):
            lines.append((Selected(start, start := start + len(spans), None), spans))
        for place, spans in sorted(lines, key=lambda line: not line[1][-1].style & HEADING):
            if is_name(name := clean_name(text_of(spans))):
                yield place, name, _fact_of(place.start, spans)
                return

    def _link_named(self, name: str, row: Selected) -> str:
        """Return the link in a row, such as "Details", whose page bears the thing's name, or ""."""
        pages = (self._site.page_at(x.link) for x in self._document.spans[row.start : row.end])
        named = (x for x in pages if x and x is not self._page and names_agree(x.name, name))
        return next((page.url for page in named), "")

    def _picked(self, role: str, row: Selected) -> Iterator[tuple[Selected, Fact]]:
        xpath, pattern = self._rule.fields[role]
        for place in self._document.select(xpath, row):
            if place.text is not None:
                fact = Fact("", place.text, "plain", (("", place.text),) * place.is_address)
                if role in self._rule.relations and (page := self._site.page_at(place.text)):
                    fact = Fact("", page.name, "plain", ((page.name, page.url),))
            elif spans := self._document.spans[place.start : place.end]:
                fact = _fact_of(place.start, spans)
            else:
                continue
            if not pattern:
                yield place, fact
            for found in pattern.finditer(fact.text or fact.alt) if pattern else ():
                text = next(
                    filter(None, found.groups()), "" if found.groups() else found[0]
                ).strip()
                links = tuple(link for link in fact.links if link[0] and link[0] in text)
                yield place, Fact("", text, "plain", links, at=fact.at)


def _fact_of(start: int, spans: Sequence[Span]) -> Fact:
    return fact_of(Line(start, spans, text_of(spans)))
