"""`ontocrawl translate`: a wrapper's records as RDF."""

import sys
from pathlib import Path

from ontocrawl.cli.terminal import say, warn
from ontocrawl.graph.writers import writer_for
from ontocrawl.tools import translate


def show(records: Path, map_file: Path, ontology: str, output: Path | None) -> None:
    result = translate(records, map_file, ontology, output)
    warn(result.warnings)
    if output:
        say(f"Wrote {output}: {len(result.entities)} entities from {result.records} records")
        return
    writer = writer_for(sys.stdout.buffer, "ttl", [result.crop])
    for entity in result.entities:
        writer.add(entity)
    writer.finish()
