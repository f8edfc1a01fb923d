"""Things that have only a section of another thing's page."""

import pytest
from sites import Website, attribute, bullets, classes, fields, relation, slug

MANUAL = classes("Module", "Function") + relation("definedIn", "Function", "Module")
MANUAL += attribute("returns", "Function")
MODULES = {
    "moorings": {"make_fast": "Knot", "cast_off": "Rope"},
    "tides": {"high_water": "Time", "low_water": "Depth"},
    "charts": {"plot_course": "Track", "take_bearing": "Angle"},
    "beacons": {"flash_code": "Pattern", "range_of": "Miles"},
}
either_layout = pytest.mark.parametrize("is_regular", [True, False], ids=["records", "prose"])


def section(number, name, kind, is_regular):
    """Sections that are all built alike are also a list in their own right."""
    if is_regular or number == 1:
        return f'<h2 id="{name}">{name}</h2>{fields({"Returns": kind})}'
    tag = "article" if number else "blockquote"
    return f'<{tag}><h2 id="{name}">{name}</h2><p>Returns: {kind}</p></{tag}>'


def manual(modules, is_regular):
    """A page for each module, and an index whose links lead into those pages."""
    details = {
        module: "".join(section(n, *each, is_regular) for n, each in enumerate(functions.items()))
        for module, functions in modules.items()
    }
    index = bullets(
        f'<a href="/modules/{slug(module)}#{name}">{name}</a>'
        for module, functions in modules.items()
        for name in functions
    )
    return Website().catalogue("Modules", details).section("Functions", index).read(MANUAL)


def functions_in(result):
    """Each function's module, name and values."""
    return sorted(
        (result.by_iri[each.target].label, entity.label, [a.value for a in entity.attributes])
        for entity in result.entities
        for each in entity.relations
    )


def rows(modules):
    return sorted((m, name, [kind]) for m, each in modules.items() for name, kind in each.items())


@either_layout
def test_the_section_that_a_link_leads_to_gives_values_and_an_owner(is_regular):
    result = manual(MODULES, is_regular)
    assert result.instances() == {
        "Module": sorted(MODULES),
        "Function": sorted(name for functions in MODULES.values() for name in functions),
    }
    assert functions_in(result) == rows(MODULES)


@either_layout
def test_parts_of_two_owners_stay_apart_under_one_name(is_regular):
    modules = MODULES | {name: MODULES[name] | {"reset": "State"} for name in ("tides", "charts")}
    result = manual(modules, is_regular)
    assert result.instances()["Function"].count("reset") == 2
    assert functions_in(result) == rows(modules)


@either_layout
def test_operators_that_differ_only_in_their_signs_stay_apart(is_regular):
    modules = MODULES | {"depths": {"operator<": "Less", "operator>": "More"}}
    assert functions_in(manual(modules, is_regular)) == rows(modules)
