"""Times the particle-in-cell simulation before and after its script, and compares their energies."""

import argparse
import math
import os
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import CC
from tool import ROOT, optitrust, print_header, print_row

NAIVE = ROOT / "examples/pic/pic.c"
SCRIPT = ROOT / "examples/pic/pic.star"
TOLERANCES = {"double": 1e-12, "single": 1e-4}
# Text in the body of each loop that must be vectorised.
LOOPS = {
    "interpolation": "share.at[k] =",
    "speed": "kick * totalX",
    "position": "round_down(x)",
    "deposit": "* offsetX",
}


@dataclass(frozen=True)
class Run:
    energies: list[float]
    particles_per_second: float

    def error(self, reference: "Run") -> float:
        pairs = zip(self.energies, reference.energies, strict=True)
        return max(abs(own - other) for own, other in pairs) / max(reference.energies)


def simulate(program: Path, threads: int, *arguments: object) -> Run:
    """The program itself fails if it loses a particle."""
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    output = subprocess.check_output([program, *map(str, arguments)], env=environment, text=True)
    *energies, speed = (float(line.split()[0]) for line in output.splitlines())
    return Run(energies, speed)


def build(source: Path, program: Path) -> list[int]:
    """Returns the lines at which gcc reports a vectorised loop."""
    report = program.with_suffix(".vec")
    subprocess.run([*CC, f"-fopt-info-vec-optimized={report}", source, "-o", program, "-lm"], check=True)
    return [int(line) for line in re.findall(r":(\d+):\d+: optimized: loop vectorized", report.read_text())]


def vectorised_loops(source: Path, reported: list[int]) -> list[str]:
    """Those of LOOPS that have `omp simd` and a reported line."""
    text, found = source.read_text(), []
    for loop in re.finditer(r"^( *)#pragma omp simd.*\n.*\n(?:\1 .*\n)*", text, re.MULTILINE):
        first, last = (text.count("\n", 0, end) + 1 for end in loop.span())
        if any(first <= line < last for line in reported):
            found += [name for name, body in LOOPS.items() if body in loop[0]]
    return [name for name in LOOPS if name in found]


def damping_rate(energies: list[float], dt: float = 0.1) -> float:
    """From the peaks of the field energy, which falls twice as fast as the field."""
    peaks = [at for at in range(1, len(energies) - 1) if energies[at - 1] < energies[at] > energies[at + 1]]
    return statistics.linear_regression([at * dt for at in peaks], [math.log(energies[at]) for at in peaks]).slope / 2


def print_script(folder: Path) -> None:
    output, trace = folder / "replayed.c", folder / "trace.html"
    cost = min(optitrust("replay", SCRIPT, NAIVE, "-o", output) for _ in range(3))
    traced = optitrust("replay", SCRIPT, NAIVE, "-o", output, "--trace", trace)
    calls = re.findall(r"^ *[A-Z]\w+\.\w+\(", SCRIPT.read_text(), re.MULTILINE)
    print(f"\nReplaying takes {cost.seconds:.2f} s, or {traced.seconds:.2f} s with a trace of", end=" ")
    print(
        f"{trace.stat().st_size / 1e6:.1f} MB. Of {len(calls)} calls, {SCRIPT.read_text().count('trust=')} are trusted."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grid", type=int, default=32)
    parser.add_argument("--particles", type=int, default=5_000_000)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    size = (args.grid, args.particles, args.steps)

    with tempfile.TemporaryDirectory() as name:
        folder, loops = Path(name), {}
        build(NAIVE, folder / "naive")
        for precision in TOLERANCES:
            source = folder / f"{precision}.c"
            optitrust("replay", SCRIPT, NAIVE, "--set", f"single={precision == 'single'}", "-o", source)
            loops[precision] = vectorised_loops(source, build(source, folder / precision))

        settings = [("naive", 1)] + [(precision, threads) for precision in TOLERANCES for threads in (1, 2, 4)]
        rounds = [{it: simulate(folder / it[0], it[1], *size) for it in settings} for _ in range(args.rounds)]
        speeds = {it: statistics.median(runs[it].particles_per_second for runs in rounds) for it in settings}
        print_header("code", "threads", "million particles a second", "x naive", "x one thread", "relative error")
        for code, threads in settings:
            speed, error = speeds[code, threads], max(runs[code, threads].error(runs["naive", 1]) for runs in rounds)
            if not error <= TOLERANCES.get(code, 0):
                raise SystemExit(f"{code}, {threads} threads: wrong energies (relative error {error:.3g})")
            ratios = (f"{speed / speeds[other, 1]:.2f}" for other in ("naive", code))
            print_row(code, threads, f"{speed / 1e6:.1f}", *ratios, f"{error:.1e}")

        print()
        for precision, names in loops.items():
            print(f"Vectorised in {precision} precision: {', '.join(names)}.")
        rate = damping_rate(simulate(folder / "double", 2, args.grid, args.particles, 100).energies)
        print(f"The damping rate over 100 steps is {rate:.4f}; linear theory gives -0.1533.")
        print_script(folder)


if __name__ == "__main__":
    main()
