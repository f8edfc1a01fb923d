"""Output files that are replaced in one step, and only by a complete result."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ontocrawl.errors import InputError, StorageError
from ontocrawl.graph.writers import APPENDABLE, EXTENSIONS, check_evidence, write_entities
from ontocrawl.items import Entity
from ontocrawl.ontology.crop import Crop


class OutputFile:
    def __init__(self, path: Path, *, append: bool = False) -> None:
        self._given, self._append = path, append
        # A device or a pipe cannot be replaced, only written to.
        self._is_stream = path.exists() and not path.is_file() and not path.is_dir()
        self._path = path if self._is_stream else Path(os.path.realpath(path))
        self._draft = self._path.with_name(f".{self._path.name[:100]}.{secrets.token_hex(4)}.part")

    def check(self, extension: str, inputs: Iterable[Path]) -> None:
        """Fail now, and not after a long crawl, if the file cannot or must not be written."""
        path = self._path
        if self._is_stream:
            return
        if path.is_dir():
            raise StorageError(f"cannot write {self._given}: it is a folder")
        if path.exists():
            if any(path.samefile(each) for each in inputs):
                raise InputError(f"{self._given} is an input; write to another file")
            if self._append and extension not in APPENDABLE and path.stat().st_size:
                raise InputError(
                    f"{self._given} exists, and a second .{extension} document after the first "
                    "would spoil it; use -O to replace it"
                )
            if not os.access(path, os.W_OK):
                raise StorageError(f"cannot write {self._given}: it is read-only")
        with self.failures():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._draft.touch()
            self._draft.unlink()

    def open(self) -> IO[bytes]:
        with self.failures():
            if self._is_stream:
                return self._path.open("wb")
            self._path.parent.mkdir(parents=True, exist_ok=True)
            file = self._draft.open("x+b")
            if self._path.exists():
                shutil.copymode(self._path, self._draft)
                if self._append and self._path.stat().st_size:
                    with self._path.open("rb") as earlier:
                        shutil.copyfileobj(earlier, file)
                    file.seek(-1, os.SEEK_END)
                    file.write(b"" if file.read() == b"\n" else b"\n")
            return file

    def close(self, file: IO[bytes], *, keep: bool) -> None:
        """Put the new content in the file's place, or throw it away."""
        try:
            with self.failures(), file:
                if keep and not self._is_stream:
                    file.flush()
                    os.fsync(file.fileno())
            if keep and not self._is_stream:
                with self.failures():
                    self._draft.replace(self._path)
        finally:
            self._draft.unlink(missing_ok=True)

    @contextmanager
    def replacing(self) -> Iterator[IO[bytes]]:
        file, complete = self.open(), False
        try:
            with self.failures():
                yield file
            complete = True
        finally:
            self.close(file, keep=complete)

    @contextmanager
    def failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"cannot write {self._given}: {error.strerror or error}") from None


def check_output(path: Path, inputs: Iterable[Path], *, evidence: bool = False) -> None:
    if path.suffix[1:].lower() not in EXTENSIONS:
        raise InputError(f"{path} must end in one of .{', .'.join(EXTENSIONS)}")
    if evidence:
        check_evidence(path.suffix[1:].lower())
    try:
        OutputFile(path).check(path.suffix[1:], inputs)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None


def write_graph(
    path: Path, entities: Iterable[Entity], crops: Sequence[Crop], *, evidence: bool = False
) -> None:
    with OutputFile(path).replacing() as file:
        write_entities(file, path.suffix[1:].lower(), entities, crops, evidence=evidence)
