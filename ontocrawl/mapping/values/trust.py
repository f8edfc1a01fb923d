"""How well a text must match a label to name its term."""

MIN_NAMING = 0.6
"""The least label match that names a class outright."""
MIN_PROPERTY_MATCH = 0.7
