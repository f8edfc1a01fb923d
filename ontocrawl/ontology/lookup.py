"""The class that a user names."""

import Levenshtein
from rdflib import URIRef

from ontocrawl.errors import InputError
from ontocrawl.ontology.model import Class, Ontology


def find_class(ontology: Ontology, name: str) -> str:
    """Return the class that an IRI, a prefixed name, a local name or a label stands for."""
    classes, graph = ontology.classes, ontology.graph
    name = name.strip().removeprefix("<").removesuffix(">")
    if name in classes:
        return name
    prefix, colon, local = name.partition(":")
    namespace = dict(graph.namespaces()).get(prefix) if colon else None
    folded = name.casefold()
    for found in (
        [iri for iri in [f"{namespace}{local}"] if iri in classes],
        [iri for iri, cls in classes.items() if cls.name == name],
        [iri for iri, cls in classes.items() if cls.name.casefold() == folded],
        [i for i, c in classes.items() if any(x.text.casefold() == folded for x in c.labels)],
    ):
        # The class that the ontology describes wins over a namesake that it only mentions.
        said = {iri: sum(1 for _ in graph.predicate_objects(URIRef(iri))) for iri in found}
        found = [iri for iri in found if 2 * said[iri] >= max(said.values())]
        if found and all(ontology.above[iri] == ontology.above[found[0]] for iri in found):
            return max(sorted(found), key=said.__getitem__)
        if found:
            choices = ", ".join(sorted(found))
            raise InputError(f"{ontology.name} has several classes {name!r}; choose from {choices}")
    wanted = (local if colon else name).rpartition("/")[2].rpartition("#")[2].casefold()

    def likeness(cls: Class) -> float:
        texts = (cls.name, *(label.text for label in cls.labels))
        return max(Levenshtein.ratio(wanted, text.casefold()) for text in texts)

    nearest = dict.fromkeys(c.name for c in sorted(classes.values(), key=likeness, reverse=True))
    raise InputError(
        f"{ontology.name} has no class {name!r}; the nearest are {', '.join(list(nearest)[:3])}"
    )
