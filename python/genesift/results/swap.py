"""Replacing several files of a folder at once, so that even a killed process leaves all the old or all the new.

No system call does that, but one rename can turn a link. So each name first becomes a link through `current` to its
old content, `current` is turned to the new contents, and those then take the links' places. Every step leaves what
`settle` needs to finish or undo the swap. On a disk without links, the files are mixed until it has done so.
"""

import io
import os
import shutil
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

# A file's bytes, or what writes them.
FileContent = bytes | Callable[[IO[bytes]], object]
Files = Iterable[tuple[str, FileContent]]

# In the folder. It holds old/, new/ (named whole/ once complete), stale/ (names to remove) and the link `current`.
_STAGE = ".genesift-swap"
# One writes while the other waits for the disk.
_WRITERS = 2


def swap(folder: Path, contents: Files, earlier: Collection[str]) -> None:
    """Replace the files named in `earlier` by `contents`. The caller holds the folder's lock."""
    stage = folder / _STAGE
    try:
        for part in ("old", "new", "stale"):
            (stage / part).mkdir(parents=True)
        # Each file goes to the disk while the next is made.
        with ThreadPoolExecutor(_WRITERS) as pool:
            written = {name: pool.submit(write_to_disk, stage / "new" / name, content) for name, content in contents}
        for job in written.values():
            job.result()
        for name in set(earlier) - set(written):
            (stage / "stale" / name).touch()
        # FAT, some network disks and Windows refuse links.
        with suppress(OSError):
            for name in earlier:
                os.link(folder / name, stage / "old" / name, follow_symlinks=False)
            _point(stage / "current", "old", stage)
            for name in {*earlier, *written}:
                _point(folder / name, f"{_STAGE}/current/{name}", stage)
        (stage / "new").replace(stage / "whole")
    finally:
        settle(folder)


def settle(folder: Path) -> None:
    """Finish a swap whose new files are whole, and undo any other."""
    stage = folder / _STAGE
    if not stage.exists():
        return
    if (stage / "whole").exists():
        if (stage / "current").is_symlink():
            _point(stage / "current", "whole", stage)
        for marker in list((stage / "stale").iterdir()):
            (folder / marker.name).unlink(missing_ok=True)
        for file in list((stage / "whole").iterdir()):
            file.replace(folder / file.name)
        (stage / "whole").rmdir()
    for link in list(folder.iterdir()):
        if link.is_symlink() and link.readlink().parts[0] == _STAGE:
            old = stage / "old" / link.name
            if os.path.lexists(old):
                old.replace(link)
            else:
                link.unlink()
    shutil.rmtree(stage)


def write_to_disk(path: Path, content: FileContent) -> None:
    with path.open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())


def as_bytes(content: FileContent) -> bytes:
    if isinstance(content, bytes):
        return content
    content(written := io.BytesIO())
    return written.getvalue()


def _point(link: Path, target: str, stage: Path) -> None:
    """Make or turn a link in one step."""
    made = stage / "link"
    made.unlink(missing_ok=True)
    made.symlink_to(target)
    made.replace(link)
