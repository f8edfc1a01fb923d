"""What is known of a thing from elsewhere, which shows what an unlabelled column holds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ontocrawl.memo import remembered
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.pages import SitePage
from ontocrawl.text.dates import dates_in
from ontocrawl.text.names import key_without_titles, name_key, split_names
from ontocrawl.text.values import XSD, read_value
from ontocrawl.text.vocabulary import Vocabulary

Keys = Mapping[str, set[str]]
"""By property, the keys of its values."""
WitnessAnswers = dict[tuple[str, str] | SitePage, object]
"""What the witnesses have said, by the name and link or the page that they were asked about."""
_MAX_COMPARED = 120
_SURE = 1.0
"""In log-odds."""


class Witnesses:
    def __init__(self, placed: Iterable[tuple[Table, Mention]], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.testimony: WitnessAnswers = {}
        """What they have been asked since it was last emptied, with their answers."""
        self._pages: dict[SitePage, Mention] = {}
        self._classes: dict[str, set[str]] = defaultdict(set)
        for table, mention in placed:
            self._classes[mention.key].add(str(table.cls))
            self._classes[mention.link].add(str(table.cls))
            if mention.page and not mention.row:
                self._pages[mention.page] = mention

    def classes_of(self, name: str, link: str) -> set[str]:
        """Return the classes of the placed things that a name or a link may stand for."""
        answer = self.testimony[name, link] = self._classes_of(name, link)
        return answer

    def on_its_page(self, mention: Mention) -> Keys:
        """Return the values that were read from the page that a row leads to."""
        if not (mention.row and mention.page):
            return {}
        answer = self.testimony[mention.page] = self._values_on(mention.page)
        return answer

    def would_repeat(self, testimony: WitnessAnswers) -> bool:
        return all(
            said == (self._classes_of(*of) if isinstance(of, tuple) else self._values_on(of))
            for of, said in testimony.items()
        )

    def known(self, mention: Mention) -> Keys:
        """Return the values that the ontology has for a mention's name."""
        vocabulary = self._vocabulary
        return {
            iri: {key for value in values for key in vocabulary.spellings(value)}
            for known in vocabulary.known.get(name_key(mention.name), ())[:1]
            for iri, values in known.values.items()
        }

    def _classes_of(self, name: str, link: str) -> set[str]:
        found = self._classes.get(link) if link else None
        return found or self._classes.get(key_without_titles(name), set())

    def _values_on(self, page: SitePage) -> Keys:
        found = defaultdict(set)
        if own := self._pages.get(page):
            for each in (*own.attributes, *(x for part in own.parts for x in part.attributes)):
                found[each.property].add(name_key(each.value[:_MAX_COMPARED]))
            for reference in own.references:
                found[reference.property].add(name_key(reference.name))
            return {x: keys for x, keys in found.items() if own.scores.get(x, 0) >= _SURE}
        return {}


@remembered
def keys_of(text: str, locale: str) -> frozenset[str]:
    """Return the keys of all the values that a text on a page may stand for."""
    kinds = ("decimal", "date", "duration") if any(map(str.isdigit, text)) else ()
    # Only the usual forms of a date: looking for the others in every text is slow.
    typed = (
        read_value(text, XSD + x, locale) for x in kinds if x != "date" or dates_in(text, locale)
    )
    texts = text[:_MAX_COMPARED], *split_names(text[: 3 * _MAX_COMPARED]), *typed
    return frozenset(name_key(each) for each in texts if each)
