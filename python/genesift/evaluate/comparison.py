"""Rankings laid over one universe of genes, so that they are judged on equal terms."""

import logging
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.genes.names import annotation, current_symbols

from .columns import gene_list
from .options import PROTEIN_CODING, CallOptions, Known, RankingOptions, Rankings
from .rankings import Ranking, read_rankings

logger = logging.getLogger("genesift")

USUAL_Q_THRESHOLD = 0.05
NAME_THE_UNIVERSE = f"give every gene that could have been listed as `universe` (a list, or {PROTEIN_CODING})"


@dataclass(frozen=True)
class Entry:
    """A ranking over its universe. `genes` is sorted best first; genes that it does not list tie for last.

    Beside one of our results, which list every gene, the universe is known to be whole.
    """

    ranking: Ranking
    genes: pd.DataFrame
    universe_is_given: bool
    beside_result: bool

    @property
    def name(self) -> str:
        return self.ranking.name

    @property
    def merit(self) -> np.ndarray:
        return self.genes["merit"].to_numpy()

    def positions(self, symbols: Iterable[str]) -> np.ndarray:
        found = self.genes.index.get_indexer(symbols)
        return np.unique(found[found >= 0])

    def require_universe(self) -> None:
        if self.ranking.is_cut_short and not self.universe_is_given:
            raise InputError(
                f"{self.name} lists only its first {len(self.ranking.genes):,} genes. "
                f"Give the result of a run with `top` set to all, or {NAME_THE_UNIVERSE}."
            )

    def truth(self, known: list[str]) -> np.ndarray:
        """Which genes are among the symbols in `known`."""
        self.require_universe()
        is_known = np.zeros(len(self.genes), dtype=bool)
        is_known[self.positions(known)] = True
        if not is_known.any():
            raise InputError(self._why_none_is_known(known))
        if is_known.all():
            raise InputError(f"Every gene of {self.name} is known, so none can rank wrongly: {NAME_THE_UNIVERSE}.")
        logger.info(f"{self.name}: {is_known.sum():,} of {len(known):,} known genes are among its {len(is_known):,}.")
        absent = len(known) - is_known.sum() - self.ranking.genes["guide"].sum()
        if absent > len(known) / 2 and not (self.universe_is_given or self.beside_result):
            warnings.warn(
                f"{self.name} lacks {absent:,} of the {len(known):,} known genes, which are not counted. "
                f"If it lists only its best genes, {NAME_THE_UNIVERSE}.",
                GenesiftWarning,
                stacklevel=3,
            )
        return is_known

    def calls(self, options: CallOptions) -> np.ndarray:
        """Which genes the ranking puts forward."""
        listed = self.merit > -np.inf
        if options["top"] is not None:
            return listed & (self.merit >= self.merit[min(options["top"], len(listed)) - 1])
        if "significant" in self.genes and options["q_threshold"] is None:
            return self.genes["significant"].eq(True).to_numpy()
        if "qvalue" in self.genes:
            threshold = USUAL_Q_THRESHOLD if options["q_threshold"] is None else options["q_threshold"]
            return (self.genes["qvalue"] < threshold).to_numpy()
        if self.ranking.is_bare_list:
            return listed
        raise InputError(f"{self.name} has no q-values to call genes by. Set `top` to the number of genes to call.")

    def _why_none_is_known(self, known: list[str]) -> str:
        if self.ranking.genes["guide"][self.ranking.genes.index.isin(known)].any():
            return (
                f"The known genes are the ones that guided {self.name}, so they cannot test it. "
                "Guide COCA with a part of them, or see each set's cross-validated auc in its result."
            )
        return (
            f"No known gene ({examples(known)}) is among the genes of {self.name} ({examples(self.genes['gene'])}). "
            f"Check the species and the kind of name; if it lists only its best genes, {NAME_THE_UNIVERSE}."
        )


def compare(source: Rankings, options: RankingOptions) -> list[Entry]:
    rankings = read_rankings(source, options)
    spellings = pd.concat([ranking.genes["gene"] for ranking in rankings])
    spellings = spellings[~spellings.index.duplicated()]
    if options["universe"] is not None:
        spellings = _within(spellings, options["universe"])
    if options["exclude"] is not None:
        spellings = spellings.drop(read_symbols(options["exclude"], "`exclude`"), errors="ignore")
    guides = [ranking.genes.index[ranking.genes["guide"]] for ranking in rankings]
    if options.get("keep_guides", True):
        guides = [each[:0] for each in guides]
    # Rivals of a guided ranking must not be scored on its guides either.
    common = set.intersection(*[set(each) for each in guides if len(each)] or [set()])
    is_given, beside_result = options["universe"] is not None, any(ranking.is_result for ranking in rankings)
    return [
        Entry(ranking, _laid_over(ranking, spellings.drop([*own, *common], errors="ignore")), is_given, beside_result)
        for ranking, own in zip(rankings, guides, strict=True)
    ]


def has_background(entries: list[Entry], calls: list[np.ndarray]) -> bool:
    """Whether the genes that were passed over are known. Lists of nothing but calls do not say what they were."""
    return any(
        entry.universe_is_given or (not entry.ranking.is_cut_short and called.sum() < entry.genes["listed"].sum())
        for entry, called in zip(entries, calls, strict=True)
    )


def read_symbols(source: Known, what: str) -> list[str]:
    symbols = list(dict.fromkeys(current_symbols(gene_list(source))))
    if not symbols:
        raise InputError(f"There are no genes in {what}.")
    return symbols


def _within(spellings: pd.Series, universe: Known) -> pd.Series:
    if isinstance(universe, str) and universe == PROTEIN_CODING:
        symbols = annotation().filter("protein_coding")["symbol"].to_list()
    else:
        symbols = read_symbols(universe, "`universe`")
    inside = spellings.index.isin(symbols)
    if not inside.any():
        raise InputError(
            f"No ranked gene ({examples(spellings)}) is in `universe` ({examples(symbols)}). "
            "Check the species and the kind of name."
        )
    if not inside.all():
        logger.info(f"Left out {(~inside).sum():,} ranked genes outside the universe: {examples(spellings[~inside])}.")
    return spellings.reindex(symbols).fillna(pd.Series(symbols, index=symbols))


def _laid_over(ranking: Ranking, spellings: pd.Series) -> pd.DataFrame:
    if spellings.empty:
        raise InputError(f"No gene of {ranking.name} is left to evaluate. Check `exclude` and `universe`.")
    genes = ranking.genes.reindex(spellings.index).fillna({"gene": spellings, "merit": -np.inf})
    genes["listed"] = genes.index.isin(ranking.genes.index)
    return genes.rename_axis("symbol").sort_values(["merit", "symbol"], ascending=[False, True])


def stack(entries: list[Entry], tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table for each entry, as one table that starts with the column ranking."""
    named = {entry.name: table for entry, table in zip(entries, tables, strict=True)}
    return pd.concat(named, names=["ranking"]).reset_index("ranking").reset_index(drop=True)
