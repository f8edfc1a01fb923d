"""How far each way of labelling a value is trusted."""

MIN_NAMING = 0.6
"""The least label match that names a class outright."""
MIN_PROPERTY_MATCH = 0.7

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
