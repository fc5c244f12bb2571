"""Which files of a folder hold mutations: a GDC download, a cBioPortal study, or one file for each sample."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from genesift.core.account import Account
from genesift.core.errors import InputError
from genesift.core.options import with_fallbacks
from genesift.io.options import MutationOptions
from genesift.io.samples import read_properties
from genesift.io.tables.files import plain_name

# The first kind that a folder has is read. Beside a study's own MAF lie its uncalled and its outdated mutations.
_STUDY_MAF = r"data_mutations(_extended)?\.(txt|maf)"
_KINDS = (_STUDY_MAF, r".*\.maf(\.(txt|tsv))?|.*multianno\.(txt|csv)", r".*\.(tsv|txt|csv|xlsx)")
_NOT_DATA = r"manifest.*|annotations\.txt|readme.*|gdc_(manifest|sample_sheet).*|~\$.*"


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


def with_study_files(files: Sequence[Path], options: MutationOptions) -> MutationOptions:
    """Fill the options that were not given from the files beside a cBioPortal study's mutations."""
    studies = [file.parent for file in files if re.fullmatch(_STUDY_MAF, plain_name(file).name)]
    if len(studies) < len(files) or not studies:
        return options

    def each(*patterns: str) -> list[Path]:
        found = ([path for pattern in patterns for path in sorted(study.glob(pattern))] for study in studies)
        return [paths[0] for paths in found if paths]

    case_lists = each("case_lists/cases_sequenced.txt")
    matrices = each("data_gene_panel_matrix.txt*", "data_gene_matrix.txt*")
    shared_panels = {read_properties(meta).get("gene_panel", [""])[0] for meta in each("meta_mutations*.txt")}
    clinical = each("data_clinical_sample.txt*")
    found: dict[str, Any] = {
        "samples": case_lists if len(case_lists) == len(studies) else None,
        "clinical": clinical[0] if clinical and len(studies) == 1 else None,
        "sample_panels": matrices or (shared_panels.pop() if len(shared_panels) == 1 else None),
    }
    if found["sample_panels"] or options["sample_panels"] is not None:
        found["panels"] = studies
    return with_fallbacks(options, {name: value for name, value in found.items() if value})


def _in_folder(folder: Path, account: Account) -> list[Path]:
    names = {
        file: plain_name(file).name.lower()
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    }
    for kind in _KINDS:
        files = [file for file, name in names.items() if re.fullmatch(kind, name) and not re.fullmatch(_NOT_DATA, name)]
        if files:
            others = sorted(file.name for file in names.keys() - files)
            account.read("mutations", "files", len(others))
            account.leave_out("mutations", "files", "not a mutation file", len(others), others)
            return files
    raise InputError(f"The folder {folder} holds no mutation file (.maf, .tsv, .txt or .csv, compressed or not).")
