"""Every weight and threshold of the class decision.

A collection's score for a class is a sum of features between 0 and 1, each times its weight.
The weights are set by hand: a free fit discards evidence that only unseen sites need.
"""

ACCEPT = 6.5
"""The score from which a collection is given a class."""
ACCEPT_AMONG_MANY = 10.0
"""The same in a large crop, where some class fits nearly any word."""
NEARLY = 5.0
"""A sample of pages that scores this much keeps its list in the crawl."""
MIN_EVIDENCE = 3.3
"""Of the score, this much must be about the class, however list-like a collection is."""
VALUES = 8.0
"""The score of things that are known only as the values of a relation."""
SURE = 13.0
"""The score that counts as full confidence."""

# Texts that may name the class of a collection's members.
CUES = {
    "column header": 5.0,
    "heading": 4.0,
    "outer heading": 2.0,
    "page title": 1.5,
    "page address": 2.0,
    "link to the page": 1.5,
    "folder": 4.0,
    "outer folder": 2.0,
    "menu entry": 4.5,
    "breadcrumb": 2.5,
    "title": 2.0,
    "type word": 5.0,
    "markup type": 4.5,
    "word in the name": 2.5,
}
NEAR_CUES = ("column header", "heading", "type word")
"""Where one of these names a class, farther cues for unrelated classes count for less."""
TITLE_AS_HEADING = 3.0
"""For the title of a page that is one list, with no heading."""
BARE_HEADING = 2.0
WHOLE_LABEL = 0.93
"""A match from which a text is a label and no more."""
MIN_SHADOWING = 0.75
SHADOWED = 0.3
HINT = 0.5
"""For a match that is too weak to name the class: title, address and heading all repeat it."""
PER_LEVEL = 0.93
"""What evidence for a class is worth to its superclass."""
FIELD_LABELS = 4.0
PER_FIELD_LABEL = 0.55
"""What each fitting label leaves of the doubt."""
KNOWN_NAMES = 8.0
ANSWERS = 12.0
TAUGHT = 40.0
"""For a class that a user gave; it outweighs every trait."""
PERSONAL_NAMES = 1.5
IMPERSONAL_NAMES = -5.0
WRONG_COLUMN = -12.0
"""The same where another column of the records has the other kind of name."""

# Whether it is a set of things at all.
TRAITS = {
    "prominent names": 1.0,
    "several fields": 1.0,
    "many members": 1.0,
    "names agree with links": 1.0,
    "few members": -2.0,
    "names are sentences": -5.0,
    "names are questions": -9.0,
    "names are labels": -6.0,
    "names repeat": -3.0,
    "on every page": -2.0,
    "inside a thing's page": -1.5,
    "members hold lists": -4.0,
}
MIN_TRAITS = -2.0
"""At this sum or below, a collection's fields are not read for evidence."""

# Round two: what other collections say, by their first scores.
FULL_SUPPORT = 5.0
"""How much evidence another collection needs to give its full support."""
SAME_MEMBERS = 5.0
SAME_TEMPLATE = 4.0
SAME_FOLDER = 4.0
"""For links that lead among the pages of a class, but were not followed."""
CLAIMED = -8.0
TEMPLATE_NEEDS = 2.0
LISTS_THE_CLASS = -8.0
"""For members that are themselves pages listing the class."""

MIN_NAMING = 0.6
"""The least label match that names a class outright."""
MIN_PROPERTY_MATCH = 0.7

# How far each way of labelling a value is trusted.
TRUST = {
    "lesson": 2.0,
    "known value": 1.2,
    "markup": 1.15,
    "label": 1.0,
    "meta": 0.95,
    "unit": 0.85,
    "anchor": 0.9,
    "heading": 0.9,
    "words before": 0.8,
    "class name": 0.72,
    "shape": 0.7,
}

HIDDEN_COST = 0.35
"""Hidden text is often about another variant of the thing."""

# Which evidence decides between two subclasses. What a member says of itself comes first.
SPECIFICITY = {
    "type word": 1.0,
    "markup type": 1.0,
    "type field": 1.0,
    "unlabelled field": 0.92,
    "column header": 0.9,
    "heading": 0.8,
    "menu entry": 0.7,
    "outer heading": 0.6,
    "page title": 0.55,
    "folder": 0.5,
    "breadcrumb": 0.5,
    "link to the page": 0.45,
    "page address": 0.4,
    "its collection": 0.3,
}
