"""The questions that a language model is asked about a site, and what becomes of its replies."""
