"""STRING's human network, downloaded once from its makers and kept in the user's cache."""

import gzip
import logging
import zlib
from pathlib import Path
from typing import Any

import pooch

from genesift.core.errors import InputError

VERSION = "12.0"
HOST = "https://stringdb-downloads.org/download"
HUMAN = 9606  # NCBI's taxon.
# Of silence, not of the whole download.
TIMEOUT_SECONDS = 30
# Each file, and how its header starts.
_FILES = {"links": b"protein1", "info": b"#string_protein_id"}


def string_files() -> tuple[Path, Path]:
    """The paths of the links and of the proteins' names. GENESIFT_CACHE moves the cache."""
    folder = Path(pooch.create(pooch.os_cache("genesift"), HOST, env="GENESIFT_CACHE").abspath)
    return _fetch("links", folder), _fetch("info", folder)


def _fetch(kind: str, folder: Path) -> Path:
    stem = f"protein.{kind}.v{VERSION}"
    path = folder / f"{HUMAN}.{stem}.txt.gz"
    url = f"{HOST}/{stem}/{path.name}"

    def download(url: str, file: str, _: Any) -> None:
        """Pooch keeps the file only if this returns. The version is pinned by name, and gzip's checksum guards it."""
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)(url, file, None)
        with gzip.open(file) as content:
            if not content.readline().startswith(_FILES[kind]):
                raise OSError("it is not STRING's file")
            while content.read(1 << 24):
                pass

    if not path.exists():
        logging.getLogger("genesift").info("Downloading %s to %s, once.", url, folder)
        try:
            pooch.retrieve(url, None, path.name, folder, downloader=download)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"STRING could not be downloaded ({type(error).__name__}: {str(error)[:120]}). Check the connection, "
                f"or save {url} in {folder} yourself. The builtin `network` needs no download."
            ) from error
    return path
