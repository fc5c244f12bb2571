"""Which files of a folder hold mutations: a GDC download, a cBioPortal study, or one file for each sample."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from genesift.core.account import Account
from genesift.core.errors import InputError
from genesift.io.tables.files import plain_name

from .studies import STUDY_MAF, Study, is_meta_file

# Without a study's meta files, the first kind that a folder has is read.
_KINDS = (STUDY_MAF, r".*\.maf(\.(txt|tsv))?|.*multianno\.(txt|csv)", r".*\.(tsv|txt|csv|xlsx)")
_NOT_DATA = r"manifest.*|annotations\.txt|readme.*|gdc_(manifest|sample_sheet).*|~\$.*|.*_(warnings|summary)\.txt"


def mutation_files(paths: Sequence[Path], account: Account) -> list[Path]:
    """The files, with each folder replaced by the mutation files in it."""
    files = [file for path in paths for file in (_in_folder(path, account) if path.is_dir() else [path])]
    distinct = sorted({os.path.realpath(file): file for file in files}.values())
    if len(files) > 1 or any(path.is_dir() for path in paths):
        account.read("mutations", "files", len(files))
        account.leave_out("mutations", "files", "given twice", len(files) - len(distinct))
    return distinct


def sample_names(files: Sequence[Path]) -> list[str]:
    """The name that each file gives its sample: its own, or its folder's too where the files' names repeat."""
    names = [re.sub(r"\.maf$|\.\w+_multianno$", "", plain_name(file).stem) for file in files]
    if len(set(names)) == len(names):
        return names
    folders = [file.absolute().parent for file in files]
    root = os.path.commonpath(folders)
    paths = [folder.relative_to(root) / file.name for folder, file in zip(folders, files, strict=True)]
    only_folders = len(set(names)) == 1 and len(set(folders)) == len(folders)
    return [(path.parent if only_folders else path).as_posix() for path in paths]


def _in_folder(folder: Path, account: Account) -> list[Path]:
    names = {
        file: plain_name(file).name.lower()
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    }
    data = [file for file, name in names.items() if not re.fullmatch(_NOT_DATA, name)]
    studies = [Study(each) for each in sorted({file.parent for file in data if is_meta_file(file)})]
    told = {study.folder: own for study in studies if (own := study.mutation_files())}
    described = [file for own in told.values() for file in own]
    kinds = [[file for file in data if re.fullmatch(kind, names[file]) and file.parent not in told] for kind in _KINDS]
    files = next(filter(None, [described + kinds[0], *kinds[1:]]), [])
    if not files:
        raise InputError(f"The folder {folder} holds no mutation file (.maf, .tsv, .txt or .csv, compressed or not).")
    others = sorted(file.name for file in names.keys() - files)
    account.read("mutations", "files", len(others))
    account.leave_out("mutations", "files", "not a mutation file", len(others), others)
    return files
