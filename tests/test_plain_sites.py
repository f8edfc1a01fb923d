"""A plain site gives exactly the graph that it was rendered from."""

import pytest
from plain_sites import plain_site, term
from sites import Result, observe, vocabulary


@pytest.mark.parametrize("seed", range(100))
def test_a_plain_site_gives_its_graph(seed):
    site = plain_site(seed)
    result = Result(observe(site.pages), vocabulary(site.turtle))
    assert result.instances() == {kind.cls: sorted(kind.things) for kind in site.kinds}, (
        site.layouts
    )
    for kind in site.kinds:
        for label in kind.stated:
            expected = sorted((name, values[label]) for name, values in kind.things.items())
            if label == kind.relation:
                assert result.related(label) == expected, site.layouts
            else:
                assert result.values(f"{kind.cls.lower()}_{term(label)}") == expected, site.layouts
