"""Writing files whole or not at all, over nothing but an earlier result of ours."""

import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from genesift.core.data import File
from genesift.core.errors import GenesiftError, OutputError

RECORD = "run.json"


def write_file(path: File, text: str) -> None:
    target = Path(path).expanduser()
    with _staging(target.parent) as stage:
        _write(stage / target.name, text.encode())
        (stage / target.name).replace(target)


def write_folder(folder: Path, contents: Mapping[str, bytes], earlier: Collection[str]) -> None:
    """Replace the files named in `earlier` by `contents`. On any failure the earlier files are put back."""
    with _staging(folder) as stage:
        for name, content in contents.items():
            _write(stage / name, content)
        # The record leaves first and arrives last, so that it never describes a mixture.
        moves = [(folder / name, stage / f"earlier-{name}") for name in sorted(earlier, key=lambda n: n != RECORD)]
        moves += [(stage / name, folder / name) for name in sorted(contents, key=lambda n: n == RECORD)]
        begun = []
        try:
            for source, target in moves:
                begun.append((source, target))
                source.replace(target)
        except BaseException:
            for source, target in reversed(begun):
                if not os.path.lexists(source):
                    target.replace(source)
            raise


def replaceable_files(folder: Path, method: str, names: Collection[str], inputs: Iterable[str]) -> list[str]:
    """Which of `names` an earlier result of this method left in the folder. Any other use of them is refused."""
    remedy = "Choose another output folder."
    with _reported(folder):
        if folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder} is a file, not a folder. {remedy}")
        present = [name for name in names if os.path.lexists(folder / name)]
        record = _earlier_record(folder)
        if record and record["method"] != method:
            raise OutputError(f"{folder} holds a {record['method']} result, which would be lost. {remedy}")
        read = {os.path.realpath(os.path.expanduser(path)) for path in inputs}
        for name in present:
            if os.path.realpath(folder / name) in read:
                raise OutputError(f"{folder / name} is an input of this run, and would be overwritten. {remedy}")
            if name not in record.get("files", ()):
                raise OutputError(f"{folder / name} is not part of an earlier result, and would be lost. {remedy}")
    return present


def _earlier_record(folder: Path) -> dict:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return record if isinstance(record, dict) and {"format_version", "method", "files"} <= record.keys() else {}


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except GenesiftError:
        raise
    except OSError as error:
        raise OutputError(
            f"Could not write to {folder}: {error.strerror or error}. Nothing there was changed. "
            "Mend that, or choose another output folder."
        ) from error


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A scratch folder on the same disk, from which a rename is atomic. New folders go again if left empty."""
    with _reported(folder):
        created = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=".genesift-", dir=folder))
        try:
            yield stage
        finally:
            shutil.rmtree(stage, ignore_errors=True)
            with suppress(OSError):
                for each in created:
                    each.rmdir()
