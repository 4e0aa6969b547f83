"""Times what `optitrust optimize` makes of each kernel beside gcc -O3 and Polly, on one thread."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

import calls
import timing
from tool import optitrust, print_header, print_row

FLAGS = ("-O3", "-march=native", timing.CONTRACTION)
GCC = ("gcc", *FLAGS)
POLLY = ("clang-19", *FLAGS, "-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine")
POLLY_SECONDS = "20"
TIMED_OUT = 124


def measure(source: Path, outputs: dict[str, Path], rounds: int) -> dict[str, float]:
    entries = {"gcc": timing.load_c(source, "kernel", GCC)}
    entries |= {name: timing.load_c(output, "kernel") for name, output in outputs.items()}
    try:
        entries["Polly"] = timing.load_c(source, "kernel", ("timeout", POLLY_SECONDS, *POLLY))
    except subprocess.CalledProcessError as failure:
        if failure.returncode != TIMED_OUT:
            raise
    return calls.best_times(entries, calls.arguments(source, {}), rounds, checked="ours")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="default: all of benches/kernels")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--baseline", metavar="BINARY", help="another optitrust, whose output is timed too")
    options = parser.parse_args()
    peers = ["gcc", "Polly", *["the baseline"] * bool(options.baseline)]
    ratios, gains = [], []
    print_header("kernel", *(f"against {peer}" for peer in peers), "search, s", "search, MB")
    with tempfile.TemporaryDirectory() as folder:
        for source in calls.sources(options.names):
            outputs = {"ours": Path(folder, source.name)}
            command = ("optimize", source, "--function", "kernel", "-o")
            cost = optitrust(*command, outputs["ours"])
            if options.baseline:
                outputs["the baseline"] = Path(folder, "baseline.c")
                subprocess.run([options.baseline, *command, outputs["the baseline"]], check=True, capture_output=True)
            best = timing.on_threads(1, measure, source, outputs, options.rounds)
            ratios.append(min(best["gcc"], best.get("Polly", best["gcc"])) / best["ours"])
            gains.append(best.get("the baseline", 0) / best["ours"])
            cells = [f"{best[peer] / best['ours']:.2f}x" if peer in best else "no build" for peer in peers]
            print_row(source.stem, *cells, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}")
    print(f"\nGeometric mean against the better of gcc and Polly: {statistics.geometric_mean(ratios):.2f}x")
    if options.baseline:
        print(f"Against the baseline: {statistics.geometric_mean(gains):.2f}x, and at least {min(gains):.2f}x")


if __name__ == "__main__":
    main()
