"""An invented university's portal, to try the crawler on."""
