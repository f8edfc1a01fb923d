"""Resolve the names and links under a relation's label, making things of those that are new."""

from collections import Counter
from typing import NamedTuple

from ontocrawl.graph.hierarchy import most_specific
from ontocrawl.graph.identity import Things
from ontocrawl.graph.things import Thing
from ontocrawl.items import Evidence
from ontocrawl.mapping.rules import label_for
from ontocrawl.mapping.taught import Teacher
from ontocrawl.ontology.model import Property
from ontocrawl.page.urls import address_of, is_in_page, page_key
from ontocrawl.page.views import view_shape
from ontocrawl.site.cells import Cell
from ontocrawl.site.fact_model import Reference
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.shapes import is_words
from ontocrawl.site.site import Site
from ontocrawl.text.class_words import is_term
from ontocrawl.text.names import key_without_titles, name_key, personal
from ontocrawl.text.naming import clean_name, is_name, is_sentence, names_agree
from ontocrawl.text.vocabulary import Vocabulary

_MIN_USES = 2
"""A label must recur before its values count as things."""
_BY_RANGE = 0.4
_AS_SURE_AS_ITS_SOURCE = 0.7
_MIN_LISTED_SHARE = 0.3
_A_LIST = 20


class Statement(NamedTuple):
    source: Thing
    prop: Property
    target: Thing
    page: str
    quote: str
    is_labelled: bool = False
    """Whether a field of its own shows it, which then shows all of the property's values."""
    evidence: tuple[Evidence, ...] = (Evidence("models"),)


class ReferenceResolver:
    def __init__(
        self, things: Things, site: Site, vocabulary: Vocabulary, teacher: Teacher
    ) -> None:
        self._things, self._site, self._vocabulary = things, site, vocabulary
        self._teacher = teacher
        self._ontology = vocabulary.ontology
        self._listed = Counter(
            cls
            for thing in things.all
            if thing.table.kind != "portal"
            for cls in vocabulary.family(thing.broad_class)
        )
        self._names_under: Counter[str] = Counter()
        self.tables: dict[tuple[str, str], Table] = {}

    def statements(self) -> list[Statement]:
        waiting = [(t, m, r) for t in self._things.all for m in t.mentions for r in m.references]
        uses = Counter(prop for _, prop in {(thing, ref.property) for thing, _, ref in waiting})
        # Full names and links come first, so that initials find them.
        waiting.sort(key=lambda each: (not each[2].link, -len(each[2].name)))
        self._names_under.update(prop for prop, _ in {(r.property, r.name) for _, _, r in waiting})
        found, settled = [], set()
        for thing, mention, reference in waiting:
            prop = self._ontology.properties[reference.property]
            if (
                place := (mention, reference.fact.at, reference.fact.label, reference.name)
            ) in settled:
                continue  # a label that names two properties equally well gives one statement
            target = self._existing(thing, prop, reference)
            is_taught = mention.roles and prop.iri in mention.roles.values()
            is_field = uses[prop.iri] >= _MIN_USES or mention.host.answers_for or is_taught
            if target is None and reference.may_create and (is_field or len(self._things.all) == 1):
                target = self._create(thing, mention, prop, reference)
            if target and target is not thing:
                settled.add(place)
                shown = mention.host.url, reference.fact.quote, reference.fact.how == "label"
                found.append(Statement(thing, prop, target, *shown, reference.evidence))
        return found

    def _existing(self, source: Thing, prop: Property, reference: Reference) -> Thing | None:
        linked = self._things.at(reference.link)
        if (
            linked
            and self._site.is_outside(reference.link)
            and not names_agree(linked.name, reference.name)
        ):
            linked = None
        named = [linked] if linked else self._things.named(reference.name)
        fitting = [thing for thing in named if self._fits(source, prop, thing)]
        if len(fitting) != 1:
            return None
        if not self._allows(source, prop, self._class(fitting[0])):
            # A session's speaker is a Speaker.
            fitting[0].add_classes({self._ranges(prop)[0]: _BY_RANGE})
        return fitting[0]

    def _fits(self, source: Thing, prop: Property, target: Thing) -> bool:
        cls, ranges = self._class(target), self._ranges(prop)
        narrows = (
            len(ranges) == 1
            and self._ontology.is_a(ranges[0], cls)
            and cls in self._vocabulary.person_classes
        )
        return narrows or self._allows(source, prop, cls)

    def _create(
        self, source: Thing, mention: Mention, prop: Property, reference: Reference
    ) -> Thing | None:
        vocabulary, site = self._vocabulary, self._site
        if self._things.at(reference.link) or self._things.named(reference.name):
            return None
        if address_of(reference.link) == mention.host.url:
            return None  # an entry in the page's own table of contents
        is_view = reference.link and view_shape(mention.host.key, page_key(reference.link))
        if is_view and site.is_frequent(reference.name):
            return None  # a tab that every such page has
        page = None if is_in_page(reference.link) else site.page_at(reference.link)
        is_its_page = page and (
            names_agree(page.name, reference.name)
            or name_key(page.title) == name_key(reference.name)
        )
        page = page if is_its_page else None
        name = (
            page.name if page and len(page.name) < 2 * len(reference.name) + 10 else reference.name
        )
        if (
            not is_name(name)
            or key_without_titles(name) in self._teacher.rejected_names
            or is_sentence(name)
            or not is_words(name, mention.host.locale)
            or (is_term(name, mention.host.language, vocabulary) and not _fills_a_field(reference))
        ):
            return None
        is_ruled = reference.fact.label == label_for(prop.iri)
        is_sure = is_ruled or any(each.by == "lesson" for each in reference.evidence)
        cls = self._class_for(source, prop, name, has_page=bool(page), is_sure=is_sure)
        closed = (each.checked.cls for each in self._teacher.rules if each.checked.rule.only)
        if not cls or (not is_ruled and any(vocabulary.are_kin(cls, each) for each in closed)):
            return None
        value = Mention(name, Cell(mention.host, name), link=reference.link if page else "")
        value.page, value.classes, value.has_its_cell = page, {cls: _BY_RANGE}, False
        value.confidence = _AS_SURE_AS_ITS_SOURCE * source.confidence
        (value.placed_by,) = reference.evidence
        if table := self.tables.get((prop.iri, cls)):
            table.mentions.append(value)
        else:
            table = self._teacher.judged(_value_table(reference, value, cls))
            self.tables[prop.iri, cls] = table
        thing = self._things.place(value, table) if table.cls else None
        if thing and name != reference.name:
            thing.other_names += (reference.name,)
            self._things.add_name(reference.name, thing)
        return thing

    def _class_for(
        self, source: Thing, prop: Property, name: str, *, has_page: bool, is_sure: bool
    ) -> str | None:
        """Return the class of a new value, if there is no doubt about it."""
        people = self._vocabulary.person_classes
        ranges = [cls for cls in self._ranges(prop) if self._allows(source, prop, cls)]
        is_personal = personal(name) > 0.5
        if len(ranges) > 1:
            ranges = [cls for cls in ranges if (cls in people) == is_personal]
        if is_sure or len(ranges) != 1:
            return ranges[0] if is_sure and ranges else None
        if ranges[0] in people:
            # In a large ontology, nearly any label names some relation to a person.
            needed = 1 - 0.75 * self._vocabulary.distinctness**6
            return ranges[0] if personal(name) + 0.3 * has_page > needed else None
        # Where the site lists a class, a name that is in no list is more likely a variant of one.
        enough = min(_A_LIST, _MIN_LISTED_SHARE * self._names_under[prop.iri])
        is_listed = self._listed[ranges[0]] >= enough
        return ranges[0] if has_page or not is_listed else None

    def _ranges(self, prop: Property) -> list[str]:
        crop = self._vocabulary.crop
        members = {
            crop.stand_in(m) for union in prop.range for m in union if m in self._ontology.classes
        }
        return sorted(m for m in members if m in crop.classes or m in crop.value_classes)

    def _class(self, thing: Thing) -> str:
        return most_specific(thing.classes, self._vocabulary.crop)

    def _allows(self, source: Thing, prop: Property, cls: str) -> bool:
        return self._ontology.allows(prop, self._class(source), cls)


def _fills_a_field(reference: Reference) -> bool:
    return reference.fact.how == "label" and reference.name == clean_name(reference.fact.text)


def _value_table(reference: Reference, first: Mention, cls: str) -> Table:
    table = Table("values", reference.fact.label, [first], chances={cls: first.confidence})
    table.cls, table.layout = cls, (reference.property, cls)
    return table
