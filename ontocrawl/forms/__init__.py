"""Search forms: which forms ask, what their controls mean, and one interface over several."""
