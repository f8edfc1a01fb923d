"""The features of each table as a table of each class, free of any site's or class's identity.

Every feature is an array with a row for each table and a column for each target.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontocrawl.mapping.evidence import GROUPS, NAMING_CUES, evidence_for, site_evidence
from ontocrawl.mapping.models import Array, Features, logit
from ontocrawl.mapping.targets import Targets
from ontocrawl.site.cues import CueFinder
from ontocrawl.site.model import Table, Traits
from ontocrawl.site.site import Site

_USUAL_LENGTH = 3.3
"""The logarithm of a name's length."""
_OUTRIGHT = ("label", "heading", "page title", "folder", "breadcrumb", "markup type", "type word")
ATTRIBUTE_SIGNS = "its label is an attribute's", "its name is an attribute's"
_OWN_TRAITS = (
    "leads its page",
    "leads its section",
    "leads its row",
    "its pages list names",
    "stands over other names",
    "its names are elsewhere too",
    "size",
    "size by pages",
    "is furniture",
    "is common text",
    "is a picture's",
    "page lists",
    "page's links",
    "page's labels",
    "page has a type",
    "page has a pager",
    "page is in the menu",
    "row has count",
    "row has another heading",
    "share of its host",
    "host is in the menu",
    "label says name",
    "heads labelled values",
    "is one word",
    "is a question",
)


@dataclass
class Observed:
    """The measurements of tables and classes that the features are made of."""

    traits: Features
    """A column for each, with a row for each table."""
    classes: Features
    """A row for each, with a column for each target."""
    evidence: Features

    @classmethod
    def of(cls, tables: Sequence[Table], site: Site, targets: Targets) -> "Observed":
        columns = {iri: number for number, iri in enumerate(targets.all)}
        evidence: Features = defaultdict(lambda: np.zeros((len(tables), len(columns))))
        finder = CueFinder(site)
        for row, table in enumerate(tables):
            for (iri, feature), strength in evidence_for(table, finder, targets).items():
                evidence[feature][row, columns[iri]] = strength
        said = site_evidence(site, targets)
        classes = [
            t.traits | {"the site's name hints at it": said.get(t.iri, 0)}
            for t in targets.all.values()
        ]
        by_class = {name: column.T for name, column in stacked(classes).items()}
        return cls(stacked([table.traits for table in tables]), by_class, dict(evidence))


def stacked(rows: Sequence[Traits]) -> Features:
    names = sorted({name for row in rows for name in row})
    matrix = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    return {name: matrix[:, [number]] for number, name in enumerate(names)}


def pair_features(observed: Observed, credibility: Array) -> Features:
    given: Features = defaultdict(lambda: np.zeros((1, 1)))
    given |= observed.traits | observed.classes | observed.evidence
    shape = len(credibility), given["class is a person"].shape[1]
    features = {name: given[name] for name in _OWN_TRAITS}
    features |= (
        _naming(given, credibility[:, None], shape)
        | _kinds(given)
        | _standing(given, credibility[:, None])
    )
    return {name: np.broadcast_to(values, shape) for name, values in features.items()}


def best_of_others(values: Array) -> Array:
    """Return, for each target, the largest value among the other targets."""
    padded = np.sort(np.pad(values, ((0, 0), (1, 0))), axis=1)
    return np.where(values >= padded[:, -1:], padded[:, -2:-1], padded[:, -1:])


def _naming(given: Mapping[str, Array], credibility: Array, shape: tuple[int, int]) -> Features:
    """Return the features for what the words around a table say."""

    def strongest(how: str, kinds: Sequence[str]) -> Array:
        found: Array = np.zeros(shape)
        for kind in kinds:
            found = np.maximum(found, given[f"{how} by {kind}"])
        return found

    person, is_people = given["person"], given["class is a person"]
    suits = np.where(
        is_people, 0.3 + 0.7 * person, 1 - 0.8 * person * (1 - given["class is above people"])
    )
    row = given["leads its row"] ** 2 * suits
    section, page = (row * given[f"leads its {x}"] ** 2 for x in ("section", "page"))
    page = page * np.minimum(1, 0.25 + 4 * given["share of its host"])
    share_of = {"heading": section, "classes": row, "field": row}
    share_of |= dict.fromkeys(GROUPS["its page"], page)
    given = defaultdict(lambda: np.zeros((1, 1)), given)
    for kind, share in share_of.items():
        for how in ("named", "hinted"):
            given[f"{how} by {kind}"] = given[f"{how} by {kind}"] * share
    features = {f"named by {kind}": given[f"named by {kind}"] for kind in NAMING_CUES}
    total = np.zeros(shape)
    for group, kinds in GROUPS.items():
        features[f"hinted by {group}"] = hinted = strongest("hinted", kinds)
        total = total + np.maximum(strongest("named", kinds), 0.6 * hinted)
    for name in ("names are kinds of it", "range of its label", *ATTRIBUTE_SIGNS):
        features[name] = given[name]
    features |= {name: given[name] * row for name in ("fields fit", "fields fit most of it")}
    features["headed by a plural"] = given["headed by a plural"] * section
    features["headed by its very name"] = (
        given["has a header"] * given["named by label"] ** 4 * suits
    )
    is_outright = strongest("named", _OUTRIGHT) ** 3
    features["named outright, and like names"] = is_outright * np.minimum(1, 1.5 * credibility)
    known = given["known names"] + np.zeros(shape)
    return features | {
        "named at all": np.minimum(1, total),
        "named in many ways": np.sqrt(total),
        "a role that nothing names": (is_people - given["class is any person"])
        * (1 - np.minimum(1, total + known)),
        "named as another class": np.maximum(0, best_of_others(total) - total).clip(max=1.5),
        "fields fit another class": best_of_others(given["fields fit"] + np.zeros(shape)),
        "names are classes": (given["names are its words"] + np.zeros(shape)).max(axis=1)[:, None],
        "holds a known name": np.minimum(1, known),
        "holds known names": np.clip(known - 1, 0, 2),
        "known names are dense in it": np.minimum(1, 10 * known / np.exp(given["size"])),
        "holds others' known names": np.minimum(2, best_of_others(known)),
        "known names are elsewhere": (known.max(axis=0) > 1) * (known == 0) * 1.0,
        "the site's name hints at it": given["the site's name hints at it"],
    }


def _kinds(given: Mapping[str, Array]) -> Features:
    """Return the features for how a table's names and values suit the kind of class."""

    def has(shape: str) -> Array:
        return np.maximum(given[f"row has {shape}"], given[f"page has {shape}"])

    person, anyone = given["class is a person"], given["class is any person"]
    event, article = given["class is an event"], given["class is an article"]
    group, place = given["class is a group"], given["class is a place"]
    holder, plain = given["class is a collection"], 1 - given["class is above people"]
    product, length = given["class is a product"], given["length"] - _USUAL_LENGTH
    return {
        "class is a person": person,
        "class is a role": person - anyone,
        "class is above people": given["class is above people"] * (1 - person),
        "people's names": person * given["person"],
        "people's names, and any person will do": anyone * given["person"],
        "people with a picture or an address": person * np.maximum(has("picture"), has("email")),
        "people's names for other things": (1 - given["class is above people"])
        * (1 - person)
        * given["person"],
        "people's names for other things, surely": plain
        * (1 - person)
        * np.maximum(given["is people's"], np.clip(4 * given["person"] - 2.6, 0, 1)),
        "organisations' names": group * given["organisation"],
        "organisations' names for other things": plain * (1 - group) * given["organisation"],
        "places' names": place * given["place"],
        "its pages are lists, and the class's things hold others": np.maximum(holder, person)
        * given["its pages list names"],
        "many things, and the class's things hold others": holder
        * np.maximum(0, given["size"] - 3),
        "events with times": event * np.maximum(has("time"), 0.7 * has("date")),
        "events with people": event * has("people"),
        "products with prices": product * has("price"),
        "articles with people": article * has("people"),
        "articles with years": article * has("year"),
        "long titles": np.maximum(article, event) * length,
        "long names for groups or places": np.maximum(group, place) * length,
    }


def _standing(given: Mapping[str, Array], credibility: Array) -> Features:
    """Return the features for how much a table looks like one of the site's main sets.

    A small crop is likely to want those.
    """
    pages = np.maximum(given["has pages"], given["leads to its page"])
    mass = credibility * np.log1p(np.exp(given["size"])) * (0.5 + pages) * (1 - given["person"])
    weight = mass / max(mass.max(), 1.0) * (1 - given["class is a person"])
    inside = np.minimum(1, given["host's template"] / 3) * (1 - pages)
    return {
        "looks like names": logit(credibility),
        "has its own pages": pages,
        "is tiny": (given["size"] < 1.2) * 1.0,
        "is inside other things' pages": inside,
        "large set, and a class with few properties": weight * given["class is poor in properties"],
        "class with few properties": given["class is poor in properties"],
        "few classes": given["one class in so many"],
        "class was asked for": given["class was asked for"],
        "main set, and the class was asked for": weight * given["class was asked for"],
        "main set, and few classes": weight * given["one class in so many"] ** 0.5,
    }
