"""A setuptools plug-in, by which `scrapyd-deploy` ships a project's files as well as its code.

Every build in the environment loads this, so it imports nothing until it meets such an egg.
"""

from pathlib import Path
from typing import Any


def add_project_files(distribution: Any) -> None:
    is_egg = {"bdist_egg", "bdist_uberegg"} & {*(distribution.script_args or ())}
    if is_egg and Path("scrapy.cfg").is_file():
        from ontocrawl.nodes.project import add_to_egg

        add_to_egg(distribution)
