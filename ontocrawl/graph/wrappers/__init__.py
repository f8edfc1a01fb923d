"""Any wrapper's JSON Lines and a map file, on their way through the semantic translator."""
