"""Download handlers: the last stop before the network, the browser or the saved pages."""
