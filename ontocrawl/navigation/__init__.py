"""Which page to fetch next, and when to stop (NECOW, step iii-A)."""
