"""`ontocrawl review`, `lessons` and `export`."""

import sys
from contextlib import suppress
from pathlib import Path

from ontocrawl.cli.terminal import parse_settings, say
from ontocrawl.errors import InputError
from ontocrawl.graph.writers import write_entities
from ontocrawl.text.text import counted
from ontocrawl.tools import export
from ontocrawl.workspace.curation import lessons_file
from ontocrawl.workspace.curation.workspace import Workspace
from ontocrawl.workspace.form_lessons import known_sources
from ontocrawl.workspace.lessons_format import write_lessons


def serve_review(folder: Path, ontology: str, port: int, settings: list[str]) -> None:
    from ontocrawl.review.server import listen, serve

    workspace, own = Workspace(folder, ontology), parse_settings(settings)
    if not known_sources(workspace.folder):
        workspace.crawled()
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"The review is at {address} until you press Ctrl-C.", flush=True)
        serve(workspace, own, listener)


def move_lessons(folder: Path, save: Path | None, load: Path | None) -> None:
    workspace = Workspace(folder)
    if load:
        taken = lessons_file.load(load, workspace.decisions, workspace.crops())
        said = [each.summary for each in workspace.decisions.history() if each.id in taken]
        say(*said or [f"{load} has no change that {folder} has not had"])
    elif not workspace.folder.is_dir():
        raise InputError(f"there is no workspace at {folder}; name it with --workspace")
    if save:
        lessons_file.save(save, workspace.decisions)
        say(f"Wrote {save}")
    elif not load:
        say(write_lessons(workspace.decisions.all_lessons()).rstrip())


def export_and_report(
    output: Path | None,
    folder: Path,
    portal: str,
    ontology: str,
    *,
    accepted_only: bool,
    evidence: bool,
) -> None:
    if output:
        entities = export(
            output, folder, portal, ontology, accepted_only=accepted_only, evidence=evidence
        )
        say(f"Wrote {counted(len(entities), 'entity')} to {output}")
    else:
        graph = Workspace(folder, ontology).graph(portal, accepted_only=accepted_only)
        write_entities(sys.stdout.buffer, "ttl", *graph, evidence=evidence)
