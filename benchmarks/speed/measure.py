"""Timing of whole processes, and of one step inside them."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs

HEADER = "| Work | Seconds | MB | Compared with | Ratio |\n|---|--:|--:|---|--:|"
LONG_RUN_SECONDS = 15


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

    def process(self, *words: object, prints_seconds: bool = False) -> Timing:
        """The fastest of a few runs. Memory is that of the largest process."""
        timings: list[Timing] = []
        while len(timings) < self.repeats and sum(each.seconds for each in timings) < LONG_RUN_SECONDS:
            timings.append(self._once([str(word) for word in words], prints_seconds))
        return min(timings, key=lambda timing: timing.seconds)

    def genesift(self, *arguments: object) -> Timing:
        return self.process(sys.executable, "-m", "genesift", *arguments, "-o", self.output)

    def python(self, prepare: str, step: str, clock: str = "perf_counter") -> Timing:
        code = f"import time, genesift as gs\n{prepare}\nstart = time.{clock}()\n{step}\nprint(time.{clock}() - start)"
        return self.process(sys.executable, "-c", code, prints_seconds=True)

    def r(self, prepare: str, step: str) -> Timing:
        code = f'{prepare}; cat("\\n", system.time({{ {step} }})[["elapsed"]])'
        return self.process("Rscript", "-e", code, prints_seconds=True)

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
    parser.add_argument("--repeats", type=int, default=3, help="the fastest of this many runs counts")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(names):
        parser.error(f"no such case: {', '.join(unknown)}")
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    return arguments.cases or list(names), Inputs(work), Timer(work, arguments.repeats)
