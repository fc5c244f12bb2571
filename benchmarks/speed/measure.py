"""Timing of whole processes, and of one step inside them."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs

HEADER = "| Work | Seconds | MB | Compared with | Ratio |\n|---|--:|--:|---|--:|"
# Rounds go on until they have taken this long, but there are never fewer than three.
ENOUGH_SECONDS, FEWEST_ROUNDS = 20, 3


@dataclass(frozen=True)
class Job:
    """A process, which is timed whole unless it prints the seconds of one step."""

    words: Sequence[object]
    prints_seconds: bool = False


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0


@dataclass(frozen=True)
class Row:
    work: str
    ours: Timing
    other_name: str = ""
    other: Timing | None = None

    def __str__(self) -> str:
        ratio = f"{self.ours.seconds / self.other.seconds:.2f}" if self.other else ""
        return f"| {self.work} | {self.ours.seconds:.3g} | {self.ours.megabytes:,.0f} | {self.other_name} | {ratio} |"


def tenfold(work: str, large: Timing, small_name: str, small: Timing) -> Row:
    return Row(work, large, f"{small_name} ({small.megabytes:,.0f} MB)", small)


@dataclass(frozen=True)
class Timer:
    work: Path
    repeats: int

    @property
    def output(self) -> Path:
        return self.work / "result"

    def in_turn(self, *jobs: Job) -> list[Timing]:
        """Each job's median. They take turns, since a shared machine's speed drifts by a third within a minute."""
        rounds: list[list[Timing]] = []
        end = time.perf_counter() + ENOUGH_SECONDS
        while len(rounds) < self.repeats and (len(rounds) < FEWEST_ROUNDS or time.perf_counter() < end):
            rounds.append([self._once([str(word) for word in job.words], job.prints_seconds) for job in jobs])
        return [
            Timing(statistics.median(each.seconds for each in own), statistics.median(each.megabytes for each in own))
            for own in zip(*rounds, strict=True)
        ]

    def alone(self, job: Job) -> Timing:
        return self.in_turn(job)[0]

    def genesift(self, *arguments: object) -> Job:
        return Job([sys.executable, "-m", "genesift", *arguments, "-o", self.output])

    def python(self, prepare: str, step: str, clock: str = "perf_counter") -> Job:
        code = f"import time, genesift as gs\n{prepare}\nstart = time.{clock}()\n{step}\nprint(time.{clock}() - start)"
        return Job([sys.executable, "-c", code], prints_seconds=True)

    def r(self, prepare: str, step: str) -> Job:
        code = f'{prepare}; cat("\\n", system.time({{ {step} }})[["elapsed"]])'
        return Job(["Rscript", "-e", code], prints_seconds=True)

    def _once(self, words: list[str], prints_seconds: bool) -> Timing:
        shutil.rmtree(self.output, ignore_errors=True)
        peak, start = self.work / "peak", time.perf_counter()
        # GNU time, because a child of this process would inherit its peak.
        done = subprocess.run(
            ["time", "-f", "%M", "-o", peak, *words],
            capture_output=True,
            text=True,
            env=os.environ | {"RETICULATE_PYTHON": sys.executable},
        )
        elapsed = time.perf_counter() - start
        if done.returncode:
            raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr}")
        return Timing(float(done.stdout.split()[-1]) if prints_seconds else elapsed, int(peak.read_text()) / 1024)


def from_command_line(description: str, names: Collection[str]) -> tuple[list[str], Inputs, Timer]:
    """Which of the names to time, and with what."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "genesift-speed"))
    parser.add_argument("--repeats", type=int, default=7, help="the most rounds")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(names):
        parser.error(f"no such case: {', '.join(unknown)}")
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    return arguments.cases or list(names), Inputs(work), Timer(work, arguments.repeats)
