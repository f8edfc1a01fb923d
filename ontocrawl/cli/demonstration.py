"""`ontocrawl demo`."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from ontocrawl.cli.demo.server import serve
from ontocrawl.cli.terminal import say
from ontocrawl.portals import Portal
from ontocrawl.project import SETTINGS_VARIABLE

_PORT = 8735
"""The same one each time, if it is free, so that a second demo is a recrawl."""


def run_demo(folder: Path, *, reviews: bool) -> int:
    from ontocrawl.cli.crawl import crawl_and_report
    from ontocrawl.cli.review import serve_review

    os.environ[SETTINGS_VARIABLE] = "ontocrawl.settings"  # or it would feed a project's pipelines
    output = folder / "university.ttl"
    # It is our own server, so there is nobody to be polite to.
    settings = {"AUTOTHROTTLE_ENABLED": False, "DOWNLOAD_DELAY": 0, "HTTPPROXY_ENABLED": False}
    with serve(_PORT) as url:
        say(f"Crawling a sample university at {url} with the education ontology.", "")
        portal = Portal(url, "education", name="demo")
        workspace = {"ONTOCRAWL_WORKSPACE": str(folder / "workspace")}
        exit_code = crawl_and_report([portal], output, settings | workspace)
        if reviews and not exit_code:
            serve_review(folder / "workspace", "", 0, [f"{k}={v}" for k, v in settings.items()])
            return 0
    if not exit_code:
        say(
            "",
            "Try next:",
            "  ontocrawl demo --review         check and correct this graph in a browser",
            "  ontocrawl ontology education    what it was looking for",
            "  ontocrawl demo --serve          the sample portal, to browse or search",
            "  ontocrawl crawl https://your.university --ontology education -o out.ttl",
        )
    return exit_code


def serve_demo() -> int:
    with serve() as url, suppress(KeyboardInterrupt):
        print(f"The sample university is at {url} until you press Ctrl-C.", flush=True)
        query = "--ontology books --where 'author = Ines Calloway' --where 'pages < 300'"
        print(f"Ask its library: ontocrawl search {url}library/ {query}", flush=True)
        threading.Event().wait()
    return 0
