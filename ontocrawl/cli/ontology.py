"""`ontocrawl ontology`: the crop as a tree."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from ontocrawl.cli.terminal import say, warn
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Term
from ontocrawl.sources import load_ontology
from ontocrawl.text.advice import advice
from ontocrawl.text.text import counted

_MAX_LISTED = 12


def show(source: str, classes: list[str], *, as_json: bool) -> None:
    crop = Crop(load_ontology(source), classes)
    warn(crop.ontology.warnings)
    if as_json:
        print(json.dumps(_as_data(crop)))
        return
    counts = ", ".join(
        f"{count} {name.replace('_', ' ').replace('skos', 'SKOS')}"
        for name, count in asdict(crop.ontology.counts).items()
        if count
    )
    say(f"{source}: {counts}", f"The crop has {counted(len(crop.classes), 'class')}.", "")
    say(*_tree(crop))
    if crop.value_classes:
        say("", f"Only as values: {_some([cls.name for cls in crop.value_classes.values()])}")
    for problem, names in advice(crop).items():
        say("", f"{problem}:", f"  {_some(names)}")


def _tree(crop: Crop) -> Iterator[str]:
    waiting = [(iri, "", "", "") for iri in reversed(crop.children.get(None, []))]
    while waiting:
        iri, parent, branch, indent = waiting.pop()
        children = crop.children.get(iri, [])
        yield f"{branch}{crop.classes[iri].name}  {_labels(crop.classes[iri])}"
        if own := [prop.name for prop in crop.properties_beyond(iri, parent)]:
            yield f"{indent}{'│ ' if children else '  '}  properties: {_some(own)}"
        for n, child in enumerate(reversed(children)):
            marks = ("├─ ", "│  ") if n else ("└─ ", "   ")
            waiting.append((child, iri, indent + marks[0], indent + marks[1]))


def _labels(term: Term) -> str:
    texts = [f'"{x.text}"' + f"@{x.language}" * (x.language not in ("", "en")) for x in term.labels]
    return _some(list(dict.fromkeys(texts)))


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED} more" if names[_MAX_LISTED:] else ""
    return ", ".join(names[:_MAX_LISTED]) + more


def _as_data(crop: Crop) -> dict[str, object]:
    def described(term: Term) -> dict[str, object]:
        return {"iri": term.iri, "labels": list(map(asdict, term.labels))}

    return {
        "source": crop.ontology.name,
        "counts": asdict(crop.ontology.counts),
        "classes": [
            described(c) | {"above": crop.lineage(c.iri)[1:]} for c in crop.classes.values()
        ],
        "value_classes": list(crop.value_classes),
        "properties": list(map(described, crop.properties.values())),
        "advice": advice(crop),
    }
