"""Read the files that a user names. Each failure is an InputError that names the file."""

import json
import tomllib
from pathlib import Path
from typing import Any

from ontocrawl.errors import InputError

WORKSPACE = Path(".ontocrawl")


def project_folder() -> Path:
    """Return the folder of the enclosing Scrapy project, or else the current one."""
    here = Path.cwd()
    return next((x for x in (here, *here.parents) if (x / "scrapy.cfg").is_file()), here)


def in_project(source: str, project: Path) -> str:
    """Find a file by its path in a project or its name in `ontologies/`; else return `source`."""
    if not source or "://" in source:
        return source
    if (project / source).is_file():
        return str(project / source)
    is_checkout = project == Path(__file__).parent.parent  # whose own are known by name anyway
    files = sorted((project / "ontologies").glob("*.*")) if not is_checkout else []
    if len(named := [file for file in files if source in (file.stem, file.name)]) > 1:
        raise InputError(f"{source} may be {named[0]} or {named[1]}; name one of them")
    return str(named[0]) if named else source


def located(source: str) -> str:
    return source if Path(source).expanduser().is_file() else in_project(source, project_folder())


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(-1 if limit is None else limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if limit is not None and len(content) > limit:
        raise InputError(f"{path} is larger than {limit // 2**20} MB")
    return content


def read_text(path: Path) -> str:
    return _decoded(read_bytes(path), str(path))


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(path), str(path))


def parse_toml(content: bytes, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(_decoded(content, name))
    except ValueError as error:
        raise InputError(f"cannot read {name}: {error}") from None


def _decoded(content: bytes, name: str) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"cannot read {name}: line {line} is not UTF-8; save it so") from None
