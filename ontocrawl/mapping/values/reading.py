"""Read a fact's text as the values of one property."""

import re
from collections.abc import Iterator

from ontocrawl.items import IRI, Attribute
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.memo import shared
from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.page.urls import is_web
from ontocrawl.site.cuts import people_in
from ontocrawl.site.fact_model import ABOVE, Fact, Reference
from ontocrawl.site.pages import SitePage
from ontocrawl.site.shapes import DOI, MIN_PARAGRAPH, is_prose
from ontocrawl.site.site import Site
from ontocrawl.text.glossary import to_english
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.names import name_key, personal, split_names, without_lead_in
from ontocrawl.text.naming import clean_name, is_name
from ontocrawl.text.text import fold, plain, without_asides
from ontocrawl.text.values import NUMBERS, XSD, read_value, within_limits
from ontocrawl.text.vocabulary import Vocabulary

Value = Attribute | Reference
_STRING, _ADDRESS = XSD + "string", XSD + "anyURI"
_NUMBERS = {XSD + name for name in NUMBERS}
_DATED = re.compile(r"(.+?)\s*\(([^()]*\d{4})\)")
_UNIT = re.compile(r"\d ?\(?([^\W\d]+|%)")
_LINK_FILLER = re.compile(r"[\W_]*(?:(?:and|e|y|et|und)\b[\W_]*)*")
_MAX_NAME_WORDS, _MAX_SHORT_FIELD = 12, 60


class ValueReader:
    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary

    def values(self, destination: Destination, fact: Fact, page: SitePage) -> list[Value]:
        """Read a fact as a property's values; there are none if it does not fit the range."""
        prop = destination.prop
        if destination.kind == "relation":
            return list(self._references(prop, fact))
        if destination.kind == "quantity":
            return list(self._quantity(prop, fact, page))
        if destination.kind == "address":
            address = _address(fact)
            is_fit = self._site.is_outside(address) or (is_web(address) and not fact.links)
            found = [(address, IRI)] if is_fit else []
        elif destination.kind == "choice":
            choices = self._vocabulary.choices(prop)
            text = local_name(fact.text) if is_web(fact.text) else without_asides(fact.text)
            keys = map(name_key, (text, *to_english(page.language).get(plain(text), ())))
            found = [(choices[key], IRI) for key in keys if key in choices][:1]
        else:
            found = self._literals(prop, destination.datatypes, fact, page)
        return [_attribute(prop, value, kind, fact, page) for value, kind in found]

    def _quantity(self, link: Property, fact: Fact, page: SitePage) -> Iterator[Attribute]:
        quantity = self._vocabulary.crop.quantity_through(link)
        assert quantity
        numeric = quantity.value.datatypes & _NUMBERS
        for value, kind in self._literals(quantity.value, numeric, fact, page):
            yield _attribute(quantity.value, value, kind, fact, page)
            if quantity.unit and (
                unit := _UNIT.search(f"{fact.text} {fact.label * (fact.how == 'unit')}")
            ):
                yield _attribute(quantity.unit, unit[1], _STRING, fact, page)

    def _literals(
        self, prop: Property, datatypes: set[str], fact: Fact, page: SitePage
    ) -> list[tuple[str, str]]:
        # Machines write numbers and dates the English way, whatever the page's language.
        locale = "en" if fact.how in ("markup", "meta", "script", "time") else page.locale
        for datatype in sorted(datatypes, key=_by_exactness):
            texts = self._texts(prop, datatype, fact, page)
            read = (read_value(text, datatype, locale) for text in texts)
            if values := [kept for value in read if value and (kept := within_limits(value, prop))]:
                return [(value, datatype) for value in values]
        return []

    def _texts(self, prop: Property, datatype: str, fact: Fact, page: SitePage) -> list[str]:
        text = fact.text or fact.alt
        if datatype == _ADDRESS:
            return [_address(fact)]
        if prop.iri in self._vocabulary.properties_for("doi", page.language):
            return DOI.findall(f"{text} {_address(fact)}")[:1]
        if fact.how == "anchor":
            return []
        if datatype == XSD + "boolean":
            said = plain(spell_out(local_name(text)) if is_web(text) else text)
            if any(said == plain(label.text) for label in prop.labels if label.preferred):
                return ["true"]
        if datatype != _STRING:
            is_spelt = fact.how == "unit" and "uration" in datatype
            return [fact.stated or (f"{text} {fact.label}" if is_spelt else text)]
        if fact.how == "unit":
            return [f"{text} {fact.label}"]
        if fact.how == "markup" and is_web(text) and "schema.org/" in text:
            return [spell_out(local_name(text))]
        if dated := fact.how == "label" and len(text) < MIN_PARAGRAPH and _DATED.fullmatch(text):
            return [dated[1]]
        return _series(fact, page.language) if fact.how != "markup" and fact.text else [text]

    def _references(self, prop: Property, fact: Fact) -> Iterator[Reference]:
        if fact.how in ("anchor", "unit"):
            return
        is_category = prop.iri in self._vocabulary.properties_for("category", "en")
        # Only a label or a shape says that a text is a name at all.
        is_field = is_category if fact.how in ABOVE else bool(fact.label or fact.whole)
        is_field &= fact.how != "words before" and not is_prose(fact.text)
        rest = fact.text
        for text, url in fact.links:
            if is_web(url) and (is_name(text) or not rest):
                rest = rest.replace(text, ",", 1) if text else rest
                yield Reference(prop.iri, clean_name(text), url, fact, is_field)
        if (len(rest) <= 6 * MIN_PARAGRAPH and fact.how != "heading") or len(rest) < MIN_PARAGRAPH:
            # "Farrar, Straus and Giroux" is one publisher, where a book can have only one.
            is_one = prop.functional and fact.how == "label" and rest == fact.text
            may_create = is_field and (fact.how != "heading" or len(rest) < _MAX_SHORT_FIELD)
            for name in [rest] if is_one else self._names_in(rest, prop):
                if is_name(name := clean_name(name)) and name.count(" ") < _MAX_NAME_WORDS:
                    yield Reference(prop.iri, name, "", fact, may_create)

    def _names_in(self, text: str, prop: Property) -> list[str]:
        """Split a text into names, cutting people out of texts such as "Ana Reis (editor)"."""
        if self._vocabulary.person_classes.isdisjoint(x for union in prop.range for x in union):
            return split_names(text)
        names = split_names(without_lead_in(without_asides(text)))
        return [x for name in names for x in (not personal(name) and people_in(name)) or [name]]


def _attribute(prop: Property, value: str, kind: str, fact: Fact, page: SitePage) -> Attribute:
    datatype = None if kind == _STRING else kind
    return Attribute(prop.iri, shared(value), datatype, page.url, shared(fact.quote))


def _by_exactness(datatype: str) -> tuple[object, ...]:
    """Sort key that puts first the datatype that keeps most of a text's meaning."""
    return datatype == _ADDRESS, datatype == _STRING, datatype != XSD + "dateTime", datatype


def _address(fact: Fact) -> str:
    if fact.image and not fact.text and not fact.links:
        return fact.image
    written = f"http://{fact.text}" if re.fullmatch(r"www\.\S+", fact.text) else fact.text
    return next((url for _, url in fact.links if is_web(url)), written)


def _series(fact: Fact, language: str) -> list[str]:
    """Split a fact into values, if it is a row of links or names, or has a plural label."""
    anchors = [text for text, _ in fact.links if text and text in fact.text]
    rest = fact.text
    for anchor in anchors:
        rest = rest.replace(anchor, "", 1)
    if anchors and _LINK_FILLER.fullmatch(without_asides(rest)):
        return [
            anchor
            for anchor in anchors
            if is_name(anchor) or anchor == fact.text or anchor[0].isdigit()
        ]
    names = split_names(fact.text) if len(fact.text) < 3 * MIN_PARAGRAPH else []
    if names[1:] and all(personal(name) > 0.5 for name in names):
        return names
    is_plural = fact.how == "label" and lemma(last := fact.label.split()[-1], language) != fold(
        last
    )
    items = names if names[1:] else fact.text.split(", ")
    if is_plural and all(item.count(" ") < 3 for item in items):
        return items
    if not fact.label:  # a byline, known only by its place
        text = without_lead_in(fact.text)
        return [] if plain(text) in in_any_language("function_words") else [text]
    return [fact.text]
