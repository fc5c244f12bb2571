"""Writing files whole or not at all, one run at a time, over nothing but an earlier result of ours."""

import json
import os
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from genesift.core.data import File
from genesift.core.errors import GenesiftError, OutputError

from .swap import FileContent, Files, settle, swap, write_to_disk

RECORD = "run.json"
_LOCK = ".genesift-lock"
_REMEDY = "Choose another output folder."

Store = Callable[[Files], None]


def write_file(path: File, content: FileContent) -> None:
    target = Path(path).expanduser()
    folder = target.parent
    with _made(folder), _reported(folder), tempfile.TemporaryDirectory(prefix=".genesift-", dir=folder) as stage:
        write_to_disk(Path(stage, target.name), content)
        Path(stage, target.name).replace(target)


@contextmanager
def reserved(folder: Path, method: str, names: Collection[str], inputs: object) -> Iterator[Store]:
    """Keep other runs out of a folder, and give the function that stores a result's files there.

    `names` are the files that the method may write, and `inputs` holds the run's paths, at any depth.
    """

    def store(contents: Files) -> None:
        with _reported(folder):
            swap(folder, contents, _replaceable(folder, method, names, inputs))

    with _made(folder), _locked(folder):
        with _reported(folder):
            settle(folder)
            _replaceable(folder, method, names, inputs)
        yield store


def read_record(folder: Path) -> dict[str, Any]:
    """A result's run.json, or nothing if the folder holds no result."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return {}
    return record if isinstance(record, dict) and {"format_version", "method", "files"} <= record.keys() else {}


def _replaceable(folder: Path, method: str, names: Collection[str], inputs: object) -> list[str]:
    """Which of `names` an earlier result of this method left in the folder. Any other use of them is refused."""
    present = [name for name in names if os.path.lexists(folder / name)]
    record = read_record(folder)
    if record and record["method"] != method:
        raise OutputError(f"{folder} holds a {record['method']} result, which would be lost. {_REMEDY}")
    read = {os.path.realpath(os.path.expanduser(path)) for path in _texts(inputs)}
    for name in present:
        if os.path.realpath(folder / name) in read:
            raise OutputError(f"{folder / name} is an input of this run, and would be overwritten. {_REMEDY}")
        if name not in record.get("files", ()):
            raise OutputError(f"{folder / name} is not part of an earlier result, and would be lost. {_REMEDY}")
    return present


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The thread that holds the lock may take it again. The system frees that of a process that dies."""
    with _reported(folder):
        lock = FileLock(folder.resolve() / _LOCK, timeout=0, is_singleton=True)
        try:
            lock.acquire()
        except Timeout:
            raise OutputError(
                f"Another run is writing to {folder}, and one result would be lost. Wait for it, or use another folder."
            ) from None
    try:
        yield
    finally:
        # Safe while it is held: filelock does not accept a lock on a file that has been removed.
        if lock.lock_counter == 1:
            with suppress(OSError):
                (folder / _LOCK).unlink()
        lock.release()


@contextmanager
def _reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except GenesiftError:
        raise
    except OSError as error:
        raise OutputError(
            f"Could not write to {folder}: {error.strerror or error}. Nothing there was left half written. "
            "Mend that, or choose another output folder."
        ) from error


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """The folder exists. New folders go again if left empty."""
    with _reported(folder):
        if folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder} is a file, not a folder. {_REMEDY}")
        created = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            for each in created:
                each.rmdir()
