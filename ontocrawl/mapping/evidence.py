"""Match the words around a table, and its names, against the ontology."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ontocrawl.mapping.targets import Scores, Targets
from ontocrawl.site.cues import FIELD, CueFinder
from ontocrawl.site.model import Column, Table
from ontocrawl.site.site import Site
from ontocrawl.text.text import split_title

CueScores = dict[tuple[str, str], float]
"""By target and feature, how strongly that speaks for it."""
GROUPS = {
    "words beside it": ("label", "heading", "type word", "markup type"),
    "its page": ("page title", "page address", "link to the page", "outer heading", "page folder"),
    "its own pages": ("folder", "outer folder", "breadcrumb", "title", "menu entry"),
    "style classes": ("classes", "page classes"),
}
NAMING_CUES = (*(kind for kinds in GROUPS.values() for kind in kinds), "name", "field")
_IN_ENGLISH = ("markup type", "classes", "page classes")
_OVER_SETS = ("page title", "link to the page", "outer heading")
"""There, "Larkmere University" is the page's subject, and no word for a list on it."""
_CUED_COLUMNS = 3
_WHOLE, _PLURAL = 0.9, 0.8


def evidence_for(table: Table, finder: CueFinder, targets: Targets) -> CueScores:
    """Score the cues for each class, counting each cue in the column where it is strongest."""
    evidence = _known_names(table, targets)
    columns = table.columns[:_CUED_COLUMNS]
    for cues in map(finder.of_column, (*columns, *filter(None, map(_index_in, columns)))):
        own: CueScores = defaultdict(float)
        for (kind, texts, code), share in cues.items():
            for feature, scores in _matches(kind, texts, code, targets):
                for iri, score in scores.items():
                    own[iri, feature] += share * score
        for key, score in own.items():
            evidence[key] = max(score, evidence.get(key, 0))
    return evidence


def _index_in(column: Column) -> Column | None:
    """Return a column cut down to the one page that lists nearly all its names, if any.

    Other pages list them only in part.
    """
    hosts = Counter(host for host, _ in {(each.host, each.key) for each in column.mentions})
    index = max(hosts, key=lambda host: (hosts[host], host.key))
    if len(hosts) == 1 or hosts[index] < _WHOLE * len(column.names):
        return None
    return replace(column, mentions=[each for each in column.mentions if each.host is index])


def site_evidence(site: Site, targets: Targets) -> Scores:
    """Score how well the site's own name and title speak for each target."""
    if not (start := site.start):
        return {}
    texts = site.name, *split_title(start.observation.title), start.name
    return _best(targets.hinted, filter(None, texts), start.language)


def _matches(
    kind: str, texts: tuple[str, ...], code: str, targets: Targets
) -> Iterator[tuple[str, Scores]]:
    code = "en" if kind in _IN_ENGLISH else code
    if kind == FIELD:
        fits: Scores = defaultdict(float)
        for iri, fit in (pair for text in texts for pair in targets.fielded(text, code).items()):
            fits[iri] += fit
        yield "fields fit", {iri: 1 - 0.55**count for iri, count in fits.items()}
        totals = {iri: targets.all[iri].traits["class's properties"] for iri in fits}
        yield "fields fit most of it", {iri: min(1, fits[iri] / totals[iri]) for iri in fits}
        return
    named = _best(targets.named_as_a_set if kind in _OVER_SETS else targets.named, texts, code)
    yield f"named by {kind}", named
    if kind == "name":
        yield "names are its words", {iri: 1.0 for iri, score in named.items() if score >= _WHOLE}
        yield "names are kinds of it", dict.fromkeys(targets.kind_of(texts[0], code), 1.0)
    elif kind != "field":
        yield f"hinted by {kind}", _best(targets.hinted, texts, code)
    if kind in ("label", "name"):
        yield (
            f"its {kind} is an attribute's",
            _for_all(targets.attribute_match(texts[0], code), targets),
        )
    if kind in ("label", "heading"):
        yield "range of its label", _best(targets.ranged, texts, code)
    if named and kind in ("label", "heading", "page title"):
        plural = targets.vocabulary.classes(code).match_plural
        found = (cls for text in texts for cls, match in plural(text).items() if match >= _PLURAL)
        yield "headed by a plural", {iri: 1.0 for cls in found for iri in targets.targets_of(cls)}


def _for_all(score: float, targets: Targets) -> Scores:
    return dict.fromkeys(targets.all, score) if score else {}


def _best(match: Callable[[str, str], Scores], texts: Iterable[str], code: str) -> Scores:
    best: Scores = {}
    for text in texts:
        for iri, score in match(text, code).items():
            best[iri] = max(score, best.get(iri, 0))
    return best


def _known_names(table: Table, targets: Targets) -> CueScores:
    """Count the table's names that the ontology holds for each class (NECOW, step iii-B)."""
    vocabulary, counts = targets.vocabulary, Counter[str]()
    for key in table.names & vocabulary.known.keys():
        types = (vocabulary.crop.stand_in(t) for each in vocabulary.known[key] for t in each.types)
        counts.update({iri for cls in types for iri in targets.targets_of(cls)})
    return {(iri, "known names"): count for iri, count in counts.items()}
