"""What can be done without crawling. Bad input raises OntocrawlError and replaces no output."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from ontocrawl.errors import InputError
from ontocrawl.items import Entity
from ontocrawl.ontology.crop import Crop
from ontocrawl.outputs import OutputFile, check_output, write_graph
from ontocrawl.sources import load_ontology

# Each function imports its own machinery, so that a command loads none of the others'.
if TYPE_CHECKING:
    from ontocrawl.graph.evaluation import Evaluation
    from ontocrawl.graph.merging import Merged
    from ontocrawl.graph.wrappers.translate import Translated
    from ontocrawl.workspace.explanation.lookup import Explanation

File = str | Path


def translate(
    records: File, map_file: File, ontology: File, output: File | None = None
) -> "Translated":
    """Turn a wrapper's JSON Lines into entities, and write them to `output` if there is one."""
    from ontocrawl.graph.wrappers.translate import translate_records

    _check(output, records, map_file, ontology)
    result = translate_records(Path(records), Path(map_file), load_ontology(str(ontology)))
    if output:
        write_graph(Path(output), result.entities, [result.crop])
    return result


def evaluate(graph: File, gold: File, ontology: File | None = None) -> "Evaluation":
    """Score a graph against a gold graph. The ontology adds its hierarchy and its inverses."""
    from ontocrawl.graph.evaluation import compare
    from ontocrawl.graph.reading import read_graph

    found, wanted = read_graph(Path(graph)), read_graph(Path(gold))
    for path, each in ((gold, wanted), (graph, found)):
        if not each.entities:
            raise InputError(f"{path} holds no instances")
    return compare(found, wanted, load_ontology(str(ontology)) if ontology else None)


def merge(graphs: Sequence[File], ontology: File, output: File | None = None) -> "Merged":
    """Merge several graphs into one, in which each thing is one entity."""
    from ontocrawl.graph.merging import merge_entities
    from ontocrawl.graph.reading import read_graph

    _check(output, *graphs, ontology)
    loaded = load_ontology(str(ontology))
    parts = [read_graph(Path(graph)).entities for graph in graphs]
    used: set[str] = set()
    for graph, entities in zip(graphs, parts, strict=True):
        if not (classes := {entity.type for entity in entities} & loaded.classes.keys()):
            raise InputError(f"{graph} holds no instance of any class of {ontology}")
        used |= classes
    crop = Crop(loaded, sorted(used))
    result = merge_entities(parts, [crop])
    if output:
        write_graph(Path(output), result.entities, [crop])
    return result


def explain(
    subject: str, workspace: File = ".ontocrawl", portal: str = "", ontology: File | None = None
) -> list["Explanation"]:
    """Explain why an entity, given by name or IRI, is as it is; or what became of a page.

    `portal` is a name in `portals.toml` or a part of a start URL. `ontology` replaces the crawl's.
    """
    from ontocrawl.workspace.curation.workspace import Workspace
    from ontocrawl.workspace.explanation.lookup import explain_in

    portals = Workspace(workspace, str(ontology or "")).crawled(portal)
    with ExitStack() as stack:
        replays = [each.replay(stack.enter_context(each.open())) for each in portals]
        return explain_in(replays, subject.strip())


def save_page(url: str, output: File, workspace: File = ".ontocrawl", portal: str = "") -> None:
    """Write a page's HTML as the crawl read it, in UTF-8."""
    from ontocrawl.page.urls import is_web
    from ontocrawl.workspace.curation.workspace import Workspace

    if not is_web(url):
        raise InputError(f"only a page can be saved, and {url!r} is no page's address")
    for each in Workspace(workspace).crawled(portal):
        with each.open() as store:
            html = each.replay(store).html_at(url)
        if html:
            with OutputFile(Path(output)).replacing() as file:
                file.write(html.encode("utf-8-sig"))  # the mark overrules the page's own charset
            return
    raise InputError(f"the workspace has no HTML for {url}")


def export(
    output: File,
    workspace: File = ".ontocrawl",
    portal: str = "",
    ontology: File | None = None,
    *,
    accepted_only: bool = False,
    evidence: bool = False,
) -> list[Entity]:
    """Write a workspace's graph with every decision applied, and return its entities.

    With `evidence`, also write what each statement rests on.
    """
    from ontocrawl.workspace.curation.workspace import Workspace

    stored = Workspace(workspace, str(ontology or ""))
    inputs = (path for each in stored.crawled(portal) for path in each.portal.input_files)
    check_output(Path(output), inputs, evidence=evidence)
    entities, crops = stored.graph(portal, accepted_only=accepted_only, checks_gates=True)
    write_graph(Path(output), entities, crops, evidence=evidence)
    return entities


def _check(output: File | None, *inputs: File) -> None:
    if output:
        check_output(Path(output), filter(Path.is_file, map(Path, inputs)))
