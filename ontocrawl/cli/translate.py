"""`ontocrawl translate`: a wrapper's records as RDF."""

import sys
from pathlib import Path

from ontocrawl.cli.terminal import say, warn
from ontocrawl.graph.writers import write_entities
from ontocrawl.text.text import counted
from ontocrawl.tools import translate


def show(records: Path, map_file: Path, ontology: str, output: Path | None) -> None:
    result = translate(records, map_file, ontology, output)
    warn(result.warnings)
    if output:
        entities = counted(len(result.entities), "entity")
        say(f"Wrote {output}: {entities} from {counted(result.records, 'record')}")
        return
    write_entities(sys.stdout.buffer, "ttl", result.entities, [result.crop])
