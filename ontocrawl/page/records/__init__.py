"""Object separation: find the lists on a page, and cut them into records and fields."""
