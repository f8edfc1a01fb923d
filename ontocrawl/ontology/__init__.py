"""Read the user's ontology (OB) and crop it to the classes that they ask for."""
