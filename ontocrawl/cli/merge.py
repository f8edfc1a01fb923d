"""`ontocrawl merge`: several graphs as one."""

from pathlib import Path

from ontocrawl.cli.terminal import say, warn
from ontocrawl.tools import merge


def show(graphs: list[Path], ontology: str, output: Path) -> None:
    result = merge(graphs, ontology, output)
    warn(result.warnings)
    say(
        f"Wrote {output}: {len(result.entities)} entities, after joining {result.joined} duplicates"
    )
