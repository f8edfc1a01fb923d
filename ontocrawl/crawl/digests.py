"""Which of a crawl's inputs must be the same for something stored to be of use to it."""

import hashlib
from typing import NamedTuple

from ontocrawl import __version__
from ontocrawl.crawl.inputs import Inputs


class Digests(NamedTuple):
    aim: str
    """A digest of what was asked for: the boundary, the ontology, the classes and `forms`."""
    recipe: str
    """A digest of what shapes the graph.

    Only a graph with the same can stand in for a failed crawl.
    """
    inputs: str
    """A digest of all that steers a crawl. Only a crawl with the same can be resumed."""
    reader: str
    """A digest of how pages are fetched and parsed.

    Only with the same does a stored page do for a 304.
    """

    @classmethod
    def of(cls, inputs: Inputs) -> "Digests":
        portal, crop, setup = inputs.portal, inputs.crop, inputs.setup
        aim = _digest(portal.allow, portal.deny, crop.ontology.identity, crop.asked, portal.forms)
        fetching = inputs.render, bool(inputs.login), *filter(None, [portal.saved])
        terms = (*crop.classes.values(), *crop.properties.values())
        labels = sorted((term.iri, repr(term.labels)) for term in terms)
        reader = _digest(__version__, setup.pipelines, fetching, portal.forms)
        recipe = _digest(aim, sorted(crop.classes), setup.base_iri_for(portal.url), setup.pipelines)
        return cls(aim, recipe, _digest(aim, fetching, labels, portal.url, portal.trust), reader)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
