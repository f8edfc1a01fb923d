"""`ontocrawl merge`: several graphs as one."""

from pathlib import Path

from ontocrawl.cli.terminal import say, warn
from ontocrawl.text.text import counted
from ontocrawl.tools import merge


def show(graphs: list[Path], ontology: str, output: Path) -> None:
    result = merge(graphs, ontology, output)
    warn(result.warnings)
    entities, joined = counted(len(result.entities), "entity"), counted(result.joined, "duplicate")
    say(f"Wrote {output}: {entities}, after joining {joined}")
