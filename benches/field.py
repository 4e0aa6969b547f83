"""Times what `optitrust optimize` makes of kernels as people write them, beside gcc and clang with Polly.

A kernel's file defines `kernel` and starts with directives:

    // options: --fp relaxed --arg n=99    for optitrust
    // data: NEW(float, a, 99, UNIT)       C statements that make the arguments; the last is each cell's value
    // call: kernel(99, a)

Every buffer is compared with the input's, in builds without contraction: exactly, or to 1e-4 of the largest value
under `--fp relaxed`. The rival is the faster compiler at -O3, or at -Ofast under `--fp relaxed`. NAME.direct.c, where
there is one, is the kernel written directly in a fast shape.
"""

import argparse
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from timing import Array
from tool import ROOT, optitrust, print_header, print_row

FLAGS = ("-march=native", "-fopenmp")
POLLY = ("-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine")
DRIVER = ROOT / "benches/field_driver.c"
TIMEOUT = 40


def run(*words: str | Path, threads: int = 1) -> str:
    env = os.environ | {"OMP_NUM_THREADS": str(threads)}
    return subprocess.run(words, capture_output=True, text=True, timeout=TIMEOUT, env=env, check=True).stdout


def build(source: Path, directives: dict[str, str], scratch: Path, *compiler: str) -> Path:
    program = Path(tempfile.mkdtemp(dir=scratch), "program")
    macros = (f'-DSOURCE="{source}"', f"-DDATA={directives['data']}", f"-DCALL={directives['call']}")
    run(*compiler, *FLAGS, *macros, DRIVER, "-o", program, "-lm")
    return program


def results(source: Path, directives: dict[str, str], scratch: Path, threads: int) -> list[Array]:
    program = build(source, directives, scratch, "gcc", "-O2", "-ffp-contract=off")
    run(program, program.with_suffix(".data"), threads=threads)
    cells, buffers = np.fromfile(program.with_suffix(".data")), []
    while cells.size:
        end = 1 + int(cells[0])
        buffers.append(cells[1:end])
        cells = cells[end:]
    return buffers


def agree(expected: Array, found: Array, is_relaxed: bool) -> bool:
    if is_relaxed:
        return bool(abs(expected - found).max() <= 1e-4 * abs(expected).max())
    return expected.tobytes() == found.tobytes()


def make_programs(source: Path, scratch: Path) -> dict[str, Path]:
    """Exits if the output's results are wrong."""
    directives = dict(re.findall(r"^// (\w+): (.*?)\s*$", source.read_text(), re.MULTILINE))
    options, output = shlex.split(directives.get("options", "")), scratch / "output.c"
    is_relaxed = "relaxed" in options
    optitrust("optimize", source, "--function", "kernel", *options, "-o", output)
    pairs = zip(results(source, directives, scratch, 1), results(output, directives, scratch, 3), strict=True)
    if not all(agree(expected, found, is_relaxed) for expected, found in pairs):
        raise SystemExit(f"{source.stem}: the results differ")
    level = "-Ofast" if is_relaxed else "-O3"
    programs = {
        "gcc": build(source, directives, scratch, "gcc", level),
        "ours": build(output, directives, scratch, "gcc", "-O3"),
    }
    optional = {
        "Polly": (source, ("clang-19", level, *POLLY)),
        "direct": (source.with_suffix(".direct.c"), ("gcc", "-O3")),
    }
    for name, (file, compiler) in optional.items():
        try:
            programs[name] = build(file, directives, scratch, *compiler)
        except subprocess.SubprocessError:
            pass  # No such file, a processor without its instructions, or a kernel that Polly does not finish.
    return programs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "places", nargs="*", type=Path, default=[ROOT / "benches/field"], help="kernels, or folders of them"
    )
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    files = [file.resolve() for place in args.places for file in sorted(place.glob("*.c")) or [place]]
    ratios: dict[tuple[int, str], list[float]] = {
        (n, peer): [] for n in args.threads for peer in ("gcc", "rival", "direct")
    }
    print_header("kernel", *(f"x {peer}, {threads} thread" + "s" * (threads > 1) for threads, peer in ratios))
    for source in (file for file in files if not file.name.endswith(".direct.c")):
        cells = []
        with tempfile.TemporaryDirectory() as scratch:
            programs = make_programs(source, Path(scratch))
            for threads in args.threads:
                rounds = [
                    {name: float(run(own, threads=threads)) for name, own in programs.items()}
                    for _ in range(args.rounds)
                ]
                best = {name: min(times[name] for times in rounds) for name in programs}
                best["rival"] = min(best["gcc"], best.get("Polly", best["gcc"]))
                for peer in ("gcc", "rival", "direct"):
                    if peer in best:
                        ratios[threads, peer].append(best[peer] / best["ours"])
                    cells.append(f"{ratios[threads, peer][-1]:.2f}" if peer in best else "")
        print_row(source.stem, *cells)
    for name, summary in (("geometric mean", geometric_mean), ("worst", min)):
        print_row(f"**{name}**", *(f"{summary(own):.2f}" if own else "" for own in ratios.values()))


if __name__ == "__main__":
    main()
