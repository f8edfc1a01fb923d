"""What speaks for and against a collection's best class, in a few plain sentences."""

import re
from collections import defaultdict

from ontocrawl.site.model import Table

_FAINT, _STRONG = 0.2, 1.0
"""In log-odds."""
_THEMES = (
    ("known", "it has names that your ontology knows", "it lacks the names your ontology knows"),
    (
        r"^(named|hinted|headed|range of)|hints at|nothing names|are kinds|are classes",
        "its headings, titles or addresses name the class",
        "its headings, titles and addresses do not name the class, or name another",
    ),
    (
        r"fields|attribute's| with (people|times|prices|years|a picture)",
        "the values in its rows suit the class",
        "it looks like the values of a property, or like another class's rows",
    ),
    (
        r"table|lists like|pages like|elsewhere|links lead|related|pages about|another cut",
        "it is like, or is linked with, the site's other collections of the class",
        "the site's other collections speak for another class, or for a better collection",
    ),
    (
        r"names|titles|question|one word|common text",
        "its texts look like the names of such things",
        "its texts do not look like the names of such things",
    ),
)
"""A pattern for the names of the models' features, then what they say together either way."""


def plain_reasons(collection: Table) -> list[tuple[str, str]]:
    """Each after its weight, such as "strongly for"; from the most for to the most against."""
    sums: dict[tuple[str, str, str], float] = defaultdict(float)
    for feature, value in collection.reasons().items():
        if theme := next((each for each in _THEMES if re.search(each[0], feature)), None):
            sums[theme] += value
    return [
        ("strongly " * (abs(x) >= _STRONG) + ("for" if x > 0 else "against"), pro if x > 0 else con)
        for (_, pro, con), x in sorted(sums.items(), key=lambda pair: -pair[1])
        if abs(x) >= _FAINT
    ]
