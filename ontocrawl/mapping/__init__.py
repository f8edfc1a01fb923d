"""Give tables their classes: features, fitted models, and one decoder for the site."""
