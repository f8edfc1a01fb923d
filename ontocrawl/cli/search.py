"""`ontocrawl search`: a ranked table of the answers."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from ontocrawl import api
from ontocrawl.cli.terminal import QUIET_LOG, complain, print_table, say
from ontocrawl.items import RANK
from ontocrawl.portals import Portal
from ontocrawl.search_run import SearchRun

MAX_COLUMNS = 4
_MAX_CELL = 60


def search_and_report(
    portal: Portal,
    output: Path | None,
    settings: Mapping[str, object],
    *,
    limit: int,
    explain: bool,
) -> int:
    """Returns the exit code."""
    run = api.search(portal, output, QUIET_LOG | dict(settings), only_explain=explain)
    if run.error:
        complain(run.error)
        return run.exit_code
    _print_answers(run, limit)
    say(*run.report())
    if output and not explain:
        say(f"Wrote {output}")
    return run.exit_code


def _print_answers(run: SearchRun, limit: int) -> None:
    entities = {entity.iri: entity for entity in run.entities}
    ranked = [(entities[e.iri], score) for e, score in run.answers.ranked if e.iri in entities]
    if not (shown := ranked[:limit]):
        return
    filled = Counter(
        prop
        for entity, _ in shown
        for prop in sorted(
            {a.property for a in entity.attributes if a.value != entity.label} - {RANK}
            | {r.property for r in entity.relations}
        )
    )
    properties = run.crop.properties
    asked = [condition.prop.iri for condition in run.query if condition.prop.iri in filled]
    columns = list(
        dict.fromkeys([*asked, *(p for p, _ in filled.most_common() if p in properties)])
    )[:MAX_COLUMNS]
    rows = [
        (
            str(place),
            f"{score:.3f}",
            entity.label,
            *(next(run.reader.values(entity, p, entities), "")[:_MAX_CELL] for p in columns),
        )
        for place, (entity, score) in enumerate(shown, 1)
    ]
    print_table(("Rank", "Score", "Name", *(properties[prop].name for prop in columns)), rows)
    if ranked[limit:]:
        say(f"Shown: the first {limit}; see --limit, or write them all with -o.")
