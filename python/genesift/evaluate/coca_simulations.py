"""The two simulations of the COCA paper: X = A·T + noise, with five hidden processes.

The paper does not give its distributions. Here the participations A are Laplace, so that few genes take a large
part in a process, and the activities T and the noise are normal. A gene's level is signal: run with `center=False`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

N_PROCESSES = 5
N_MEMBERS = 200
N_KNOWN = 50
N_CHANGED = 100


@dataclass(frozen=True, eq=False)
class CocaSimulation:
    """`expression` is genes × samples, `known` guides the method, and `truth` is what it should find."""

    expression: pd.DataFrame
    known: list[str]
    truth: list[str]
    conditions: pd.Series | None = None

    def accuracy(self, scores: pd.Series) -> float:
        """The paper's measure: the share of true genes among as many genes with the highest scores."""
        return float(scores.nlargest(len(self.truth)).index.isin(self.truth).mean())


def one_condition(snr_db: float, *, rng: int | np.random.Generator = 0) -> CocaSimulation:
    """5,000 genes in 8 samples. The truth is the first process's 200 strongest genes, and 50 of them are known.

    `snr_db` is the signal-to-noise ratio in decibels, and `rng` the seed.
    """
    generator = np.random.default_rng(rng)
    participation, activity, members = _model(generator, n_genes=5_000, n_samples=8)
    expression = _measure(participation @ activity, snr_db, generator)
    return CocaSimulation(expression, list(expression.index[members[:N_KNOWN]]), list(expression.index[members]))


def two_conditions(snr_db: float, *, rng: int | np.random.Generator = 0) -> CocaSimulation:
    """10,000 genes in 20 samples a condition. The truth is 100 members that leave the process in the second.

    `snr_db` and `rng` are as in `one_condition`.
    """
    generator = np.random.default_rng(rng)
    participation, activity, members = _model(generator, n_genes=10_000, n_samples=20)
    changed = members[-N_CHANGED:]
    later = participation.copy()
    later[changed, 0] = 0
    expression = _measure(np.hstack([participation @ activity, later @ activity]), snr_db, generator)
    conditions = pd.Series(np.repeat(["first", "second"], activity.shape[1]), expression.columns, name="condition")
    genes = expression.index
    return CocaSimulation(expression, list(genes[members[:N_KNOWN]]), list(genes[changed]), conditions)


def _model(generator: np.random.Generator, n_genes: int, n_samples: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A, T, and the first process's members in random order."""
    participation = generator.laplace(size=(n_genes, N_PROCESSES))
    activity = generator.normal(size=(N_PROCESSES, n_samples))
    return participation, activity, generator.permutation(np.argsort(-np.abs(participation[:, 0]))[:N_MEMBERS])


def _measure(signal: np.ndarray, snr_db: float, generator: np.random.Generator) -> pd.DataFrame:
    noise = generator.normal(scale=np.sqrt(np.mean(signal**2) / 10 ** (snr_db / 10)), size=signal.shape)
    genes = pd.Index([f"gene{number:05d}" for number in range(1, len(signal) + 1)], name="gene")
    return pd.DataFrame(signal + noise, genes, [f"sample{number:02d}" for number in range(1, signal.shape[1] + 1)])
