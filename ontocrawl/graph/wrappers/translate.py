"""From a file of records and its map to entities."""

from dataclasses import dataclass
from pathlib import Path

from ontocrawl.errors import EmptyResultError, InputError
from ontocrawl.graph.merging import merge_entities
from ontocrawl.graph.translation.model import DATUM, ConfigurationError, model_from_paths
from ontocrawl.graph.translation.translator import Translator
from ontocrawl.graph.wrappers.mapfile import read_map
from ontocrawl.graph.wrappers.naming import name_objects
from ontocrawl.graph.wrappers.objects import ObjectReader
from ontocrawl.graph.wrappers.records import RecordLayout, read_records
from ontocrawl.items import Entity
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import Ontology
from ontocrawl.text.vocabulary import Vocabulary


@dataclass
class Translated:
    entities: list[Entity]
    records: int
    warnings: list[str]
    """What was left out, and why."""
    crop: Crop
    """The classes that the map uses."""


def translate_records(path: Path, map_file: Path, ontology: Ontology) -> Translated:
    vocabulary = Vocabulary(Crop(ontology))
    record_map, records = read_map(map_file, vocabulary), read_records(path)
    layout = RecordLayout(record_map, list(records.values()))
    absent = [
        f"no record of {path} has the field {name}" + f"; did you mean {near}?" * bool(near)
        for name, near in layout.absent_fields().items()
    ]
    model, locations = model_from_paths(record_map.cls, layout.locations)
    translator, reader = Translator(model, locations), ObjectReader(vocabulary, record_map.locale)
    for number, record in records.items():
        place = f"{path}, line {number}"
        try:
            roots = [root for slot in layout.slots(record) for root in translator.translate(slot)]
        except ConfigurationError as error:
            raise ConfigurationError(f"{place}: {error}") from None
        reader.add(roots, place)
    if not reader.objects:
        if absent:
            raise InputError(absent[0])
        cause = next(iter(reader.warnings), "every mapped field is empty")
        raise EmptyResultError(f"nothing in {path} could be translated: {cause}")
    crop = Crop(ontology, sorted({vertex.concept for vertex in model.walk()} - {DATUM}))
    merged = merge_entities([name_objects(reader.objects, vocabulary, record_map.base)], [crop])
    warnings = [*absent, *reader.warnings, *merged.warnings]
    return Translated(merged.entities, len(records), warnings, crop)
