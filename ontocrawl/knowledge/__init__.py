"""From the observations of a whole site to things, their classes, values and relations."""
