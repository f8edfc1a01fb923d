"""What a user decided about a site (NECOW, step iv), and the file that holds it."""
