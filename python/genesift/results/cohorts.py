"""The result of mCGfinder on many cohorts."""

from collections.abc import Callable, Mapping
from functools import cached_property
from html import escape

import pandas as pd

from .mcgfinder import McgfinderResult

# As many drivers as fit on a line of the terminal.
_NAMED = 6


class CohortResults(dict[str, McgfinderResult]):
    """A dict of results by cohort, with the tables `cohorts`, `genes` and `groups` that compare them.

    `failed` says why each other cohort has no result. `drivers` and `stacked(table)` join the cohorts' own tables.
    """

    method = "cohorts"
    tsv_tables = ("cohorts", "genes", "groups")

    def __init__(
        self,
        results: Mapping[str, McgfinderResult],
        *,
        failed: Mapping[str, str],
        compare: Callable[[], Mapping[str, pd.DataFrame]],
    ) -> None:
        """`compare` gives `genes` and `groups` when they are first wanted: by then, workers may be writing."""
        super().__init__(results)
        self.failed, self._compare = dict(failed), compare

    @cached_property
    def _compared(self) -> Mapping[str, pd.DataFrame]:
        return self._compare()

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Every cohort's drivers, side by side."""
        return self._compared["genes"]

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Each compared gene in each cohort, against the other cohorts."""
        return self._compared["groups"]

    @property
    def cohorts(self) -> pd.DataFrame:
        """A row for each cohort, also for those that failed."""
        called = {name: result.drivers["gene"] for name, result in self.items()}
        rows: list[tuple[object, ...]] = [
            (name, len(result.samples), len(result.genes), len(called[name]), ", ".join(called[name]), "")
            for name, result in self.items()
        ]
        rows += [(name, None, None, None, "", why) for name, why in self.failed.items()]
        counts = ["n_samples", "n_genes", "n_drivers"]
        table = pd.DataFrame(rows, columns=["cohort", *counts, "drivers", "error"])
        return table.astype(dict.fromkeys(counts, "Int64"))

    @property
    def drivers(self) -> pd.DataFrame:
        """The significant genes of every cohort."""
        return self.stacked("drivers")

    def stacked(self, table: str = "genes") -> pd.DataFrame:
        """One of the cohorts' tables, end to end, with a first column `cohort`."""
        parts = {name: getattr(result, table) for name, result in self.items()}
        return pd.concat(parts, names=["cohort"]).reset_index("cohort").reset_index(drop=True)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in self.tsv_tables}

    def headline(self) -> str:
        calls = pd.concat([result.drivers["gene"] for result in self.values()]).value_counts()
        first = next(iter(self.values()))
        failures = f" {len(self.failed):,} more failed." if self.failed else ""
        return (
            f"mCGfinder, {first.run['preset']} preset, in {len(self):,} {'cohorts' if len(self) > 1 else 'cohort'}: "
            f"{len(calls):,} genes at {first.threshold_text}, {(calls > 1).sum():,} of them in several.{failures}"
        )

    def overview(self) -> pd.DataFrame:
        table = self.cohorts.head(len(self))[["cohort", "n_samples", "n_drivers"]]
        return table.assign(top_genes=[" ".join(result.drivers["gene"][:_NAMED]) for result in self.values()])

    def __repr__(self) -> str:
        return f"{self.headline()}\n{self.overview().to_string(index=False)}" if self else "No cohorts."

    def _repr_html_(self) -> str:
        return f"<p><strong>{escape(self.headline())}</strong></p>{self.overview().to_html(index=False, border=0)}"
