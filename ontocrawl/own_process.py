"""How Python runs in the processes that are ours. A user's program keeps its own ways."""

import atexit
import gc
import os


def collect_less() -> None:
    """Collect garbage seldom, or a crawl's millions of objects are scanned again and again."""
    gc.set_threshold(100_000, 50, 100)
    atexit.register(gc.freeze)  # or it would take them all apart on exit


def use_one_thread() -> None:
    """Call this before numpy loads. Our matrices are small, and idle threads would spin."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
