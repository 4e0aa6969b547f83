"""Times the particle study's script against its source, on one thread, and the simplification of a large expression."""

import argparse
import ctypes
import tempfile
from pathlib import Path

import numpy as np

import timing
from tool import ROOT, optitrust, print_header, print_row

NAIVE = ROOT / "examples/micropic/micropic.c"
SCRIPT = ROOT / "examples/micropic/micropic.star"


def measure(files: dict[str, Path], count: int, steps: int, seconds: float) -> dict[str, tuple[float, float]]:
    """For each file, the seconds of one simulation and its error relative to the largest value of the first."""
    random = np.random.default_rng(0)
    start = np.hstack([random.uniform(0, 1, (count, 3)), random.uniform(-1, 1, (count, 3))])
    field, particles = timing.aligned(random.uniform(-1, 1, (8, 3))), timing.aligned(start)
    pointers = [array.ctypes.data_as(ctypes.c_void_p) for array in (particles, field)]
    dt, charge, mass = map(ctypes.c_double, (0.001, 1.0, 2.0))

    def simulation(file: Path) -> timing.Call:
        simulate = timing.load_c(file, "simulate")

        def call() -> None:
            particles[...] = start
            simulate(pointers[0], count, pointers[1], steps, dt, charge, mass)

        return call

    calls = {name: simulation(file) for name, file in files.items()}
    results = []
    for call in calls.values():
        call()
        results.append(particles.copy())
    errors = [float(abs(result - results[0]).max() / abs(results[0]).max()) for result in results]
    if not max(errors) <= 1e-12:
        raise SystemExit(f"wrong result (relative error {max(errors):.3g})")
    times = timing.interleave(calls, seconds)
    return {name: (times[name], error) for name, error in zip(calls, errors, strict=True)}


def simplification_seconds(folder: Path) -> float:
    """The whole of a `replay` that simplifies 51 operators with real-number algebra."""
    terms = [f"(v[{at * 7 % 11}] + v[{(at + 3) * 7 % 11}]) * v[{at * 14 % 11}] * x" for at in range(13)]
    source, script = folder / "large.c", folder / "large.star"
    source.write_text(f"double f(const double *v, double x) {{ return {' + '.join(terms)}; }}\n")
    script.write_text('Arith.simpl([cFunDef("f")])\n')
    return optitrust("replay", script, source, "--fp", "relaxed", "-o", folder / "simple.c").seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--particles", type=int, default=10_000)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=4)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        output = Path(name) / "fast.c"
        replay = optitrust("replay", SCRIPT, NAIVE, "--no-trust", "-o", output)
        files = {"naive": NAIVE, SCRIPT.name: output}
        rows = timing.on_threads(1, measure, files, args.particles, args.steps, args.seconds)
        print_header("code", "ms", "x naive", "relative error")
        for code, (seconds, error) in rows.items():
            print_row(code, f"{seconds * 1e3:.2f}", f"{rows['naive'][0] / seconds:.2f}", f"{error:.1e}")
        print(f"\nReplaying the script takes {replay.seconds:.2f} s.")
        print(f"Simplifying an expression of 51 operators takes {simplification_seconds(Path(name)):.2f} s.")


if __name__ == "__main__":
    main()
