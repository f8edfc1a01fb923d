"""Python's collector, in the processes that are ours. A user's program or project keeps its own."""

import atexit
import gc


def collect_less() -> None:
    """Collect garbage seldom, or a crawl's millions of objects are scanned again and again."""
    gc.set_threshold(100_000, 50, 100)
    atexit.register(gc.freeze)  # or it would take them all apart on exit
