"""`ontocrawl explain`: why an entity or a page came out as it did."""

from pathlib import Path

from ontocrawl.cli.terminal import say
from ontocrawl.tools import explain, save_page


def show(
    subject: str, workspace: Path, portal: str, ontology: str | None, page_file: Path | None
) -> None:
    if page_file:
        save_page(subject.strip(), page_file, workspace, portal)
    for number, each in enumerate(explain(subject, workspace, portal, ontology)):
        if number:
            say("")
        # A line break in crawled text must not pass for a line of ours.
        say(*(line.replace("\n", " ") for line in each.lines))
        say(f"From the crawl of {each.portal} at {each.crawled}")
