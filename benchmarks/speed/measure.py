"""Timing of whole processes, and of one step inside them."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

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
