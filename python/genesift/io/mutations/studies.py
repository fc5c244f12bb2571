"""A cBioPortal study: its meta files say which files hold the mutations, samples and panels."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from genesift.core.errors import InputError
from genesift.core.options import with_fallbacks
from genesift.io.options import MutationOptions
from genesift.io.tables.files import plain_name

from .cohorts import own_spellings
from .panels import NO_PANEL, properties_of, read_sample_panels

# The usual names, for a study that has come without its meta files.
STUDY_MAF = r"data_mutations(_extended)?\.(txt|maf)"
_CLINICAL, _PANEL_MATRIX = r"data_clinical_sample\.txt", r"data_gene(_panel)?_matrix\.txt"


def is_meta_file(path: Path) -> bool:
    """By cBioPortal's own rule."""
    return re.search(r"(^|[\W_])meta([\W_]|$)", path.name, re.IGNORECASE) is not None


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder, self._files = folder, sorted(folder.glob("*"))
        self._metas = {file: properties_of(file) for file in self._files if is_meta_file(file)}

    def mutation_files(self) -> list[Path]:
        """Those that the meta files name. Beside them may lie uncalled and outdated mutations."""
        files = list(self._described("genetic_alteration_type", "MUTATION_EXTENDED"))
        if missing := [file for file in files if not file.exists()]:
            raise InputError(f"The study's meta file names {missing[0]}, which is not there. Download the study again.")
        return files

    def meta_of(self, file: Path) -> dict[str, str] | None:
        """What the study says of a file of mutations, or None if it is not one of its own."""
        meta = self._described("genetic_alteration_type", "MUTATION_EXTENDED").get(file)
        if meta is None and file.parent == self.folder and re.fullmatch(STUDY_MAF, plain_name(file).name):
            return self._metas.get(self.folder / "meta_mutations.txt", {})
        return meta

    def clinical(self) -> Path | None:
        return self._file("SAMPLE_ATTRIBUTES", _CLINICAL)

    def sequenced(self) -> list[str] | None:
        """The case list of samples that were sequenced. A study's own has the shortest id."""
        lists = {file: properties_of(file) for file in sorted(self.folder.glob("case_lists/*"))}
        found = [each for each in lists.values() if each.get("stable_id", "").endswith("_sequenced")]
        found = found or [each for file, each in lists.items() if file.name == "cases_sequenced.txt"]
        ids = min(found, key=lambda each: len(each.get("stable_id", "")), default={}).get("case_list_ids")
        return ids.split() if ids else None

    def panels(self, meta: Mapping[str, str], samples: list[str]) -> dict[str, str]:
        """Each sample's panel: by the matrix's column for these mutations, or else the one that `meta` gives all."""
        matrix = self._file("GENE_PANEL_MATRIX", _PANEL_MATRIX)
        found = read_sample_panels(matrix, meta.get("stable_id", "mutations")) if matrix else {}
        found = {sample: found[name] for sample, name in own_spellings(found, samples).items()}
        if shared := meta.get("gene_panel"):
            found |= {sample: shared for sample in samples if found.get(sample, NO_PANEL) == NO_PANEL}
        return found

    def _described(self, name: str, value: str) -> dict[Path, dict[str, str]]:
        """The data files of the meta files with this property. They may since have been compressed."""
        metas = [meta for meta in self._metas.values() if meta.get(name) == value and "data_filename" in meta]
        packed = {self.folder / plain_name(file): file for file in reversed(self._files)} if metas else {}
        return {packed.get(file := self.folder / meta["data_filename"], file): meta for meta in metas}

    def _file(self, datatype: str, usual_name: str) -> Path | None:
        usual = (file for file in self._files if re.fullmatch(usual_name, plain_name(file).name))
        return next((file for file in (*self._described("datatype", datatype), *usual) if file.exists()), None)


def with_study_files(samples: Mapping[Path, list[str]], options: MutationOptions) -> MutationOptions:
    """Fill the options that were not given from the studies, if every file is a study's. `samples` is by file."""
    assigned: dict[str, str] = {}
    studies, sequenced, has_list = [], [], False
    for file, own in samples.items():
        # A meta file may name a file in a folder below its own.
        near = (Study(folder) for folder in (file.parent, file.parent.parent))
        study, meta = next(((each, meta) for each in near if (meta := each.meta_of(file)) is not None), (None, {}))
        if study is None:
            return options
        listed = study.sequenced()
        if options["sample_panels"] is None:
            assigned |= study.panels(meta, list(own_spellings([*own, *(listed or ())], own)))
        studies.append(study)
        sequenced += listed or own
        has_list |= listed is not None
    folders = sorted({study.folder for study in studies})
    found: dict[str, Any] = {
        "samples": sequenced if has_list else None,
        "clinical": studies[0].clinical() if len(folders) == 1 else None,
        "sample_panels": assigned,
        "panels": folders if assigned or options["sample_panels"] is not None else None,
    }
    return with_fallbacks(options, {name: value for name, value in found.items() if value})
