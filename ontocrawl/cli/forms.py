"""`ontocrawl forms`: interface schemas and the unified interface, as tables or as JSON."""

import json
from collections.abc import Sequence
from pathlib import Path

from ontocrawl.cli.pages import read_html
from ontocrawl.cli.terminal import complain, print_table, say, warn
from ontocrawl.errors import InputError
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.model import Schema
from ontocrawl.forms.schema import read_schemas
from ontocrawl.forms.unified import UnifiedAttribute, unify
from ontocrawl.forms.views import schema_as_data, unified_as_data
from ontocrawl.ontology.model import local_name


def load_matcher(ontology: str, classes: Sequence[str], workspace: Path | None) -> ConceptMatcher:
    from ontocrawl.ontology.crop import Crop
    from ontocrawl.sources import load_ontology
    from ontocrawl.text.vocabulary import Vocabulary
    from ontocrawl.workspace.form_lessons import recall

    if workspace and not workspace.is_dir():
        raise InputError(f"there is no workspace at {workspace}")
    crop = Crop(load_ontology(ontology), classes)
    warn(crop.ontology.warnings)
    lessons = recall(workspace, crop.ontology.identity) if workspace else {}
    return ConceptMatcher(Vocabulary(crop), lessons)


def show(
    sources: list[str], matcher: ConceptMatcher | None, *, as_json: bool, unified: bool
) -> int:
    """Print each page's forms and return the exit code. An unreadable page stops no other."""
    exit_code, found = 0, {}
    for source in dict.fromkeys(sources):
        try:
            schemas = found[source] = read_schemas(*read_html(source, {}), matcher)
        except InputError as error:
            complain(error)
            exit_code = error.exit_code
            continue
        if as_json and not unified:
            print(json.dumps({"source": source, "forms": list(map(schema_as_data, schemas))}))
        elif not unified:
            _print_schemas(source, schemas)
    interface = unify(found, matcher.properties if matcher else {})
    if unified and as_json:
        print(json.dumps({"unified": list(map(unified_as_data, interface))}))
    elif unified or (not as_json and sum(s.is_search for f in found.values() for s in f) > 1):
        _print_unified(interface)
    return exit_code


def _print_schemas(source: str, schemas: list[Schema]) -> None:
    say(f"{source}: {len(schemas) or 'no'} form{'s' * (len(schemas) != 1)}")
    for schema in schemas:
        form = schema.form
        verdict = "search" if schema.is_search else f"no search: {schema.veto or 'nothing says so'}"
        verdict += f", but not sent unless trusted: {schema.doubt}" * bool(
            schema.is_search and schema.doubt
        )
        target = f"{form.method.upper()} {form.action or 'to its page'}"
        say("", f"Form {form.index} ({verdict}), {target}, {schema.logic}")
        rows = (
            (
                each.label,
                "\n".join(each.names),
                f"{each.domain_type} {each.value_type}",
                each.default or "",
                each.unit or "",
                local_name(each.concept or ""),
            )
            for each in schema.attributes
        )
        if schema.attributes:
            print_table(("Label", "Controls", "Type", "Default", "Unit", "Concept"), rows)
    say("")


def _print_unified(interface: list[UnifiedAttribute]) -> None:
    if not interface:
        say("No unified interface: none of the forms is a search form.")
        return
    say("Unified interface")
    rows = (
        (
            "" if number else each.label,
            "" if number else f"{each.domain_type} {each.value_type}",
            f"{mapping.source} #{mapping.form}",
            "\n".join(name for local in mapping.attributes for name in local.names),
            mapping.cardinality,
        )
        for each in interface
        for number, mapping in enumerate(each.mappings)
    )
    print_table(("Attribute", "Type", "Form", "Controls", "Mapping"), rows)
