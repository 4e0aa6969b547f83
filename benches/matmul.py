"""Times the matrix products that the shipped sketches give, beside TVM, OpenBLAS and the naive code.

A ratio is the other's time over ours, of the medians: above 1, ours is faster.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import gemm_peers
import timing
from tool import ROOT, optitrust, print_header, print_row

NAIVE = ROOT / "examples/matmul/matmul.c"
Size = tuple[int, ...]
CUBE: Size = (1024, 1024, 1024)


def measure(products: list[tuple[Path, str]], size: Size, seconds: float, with_naive: bool) -> dict[str, float]:
    """The seconds that each peer, and each function of a file, takes for one product."""
    m, n, p = size
    random = np.random.default_rng(0)
    a, b = (timing.aligned(random.standard_normal(shape, np.float32)) for shape in ((m, p), (p, n)))
    expected = a.astype(np.float64) @ b.astype(np.float64)

    def compiled(file: Path, function: str) -> tuple[timing.Call, timing.Array]:
        c = timing.aligned(np.zeros((m, n), np.float32))
        return timing.bind(timing.load_c(file, function), c, a, b, *(size if function == "mm" else ())), c

    entries = {"TVM": gemm_peers.tvm_schedule(a, b), "OpenBLAS": gemm_peers.openblas(a, b)}
    entries |= {f"{file}:{function}": compiled(file, function) for file, function in products}
    for name, (call, result) in entries.items():
        timing.check(name, call, result, expected, 1e-4)
    times = timing.interleave({name: call for name, (call, _) in entries.items()}, seconds)
    if with_naive:
        # It takes seconds, so it runs once.
        times["naive"] = timing.check("naive", *compiled(NAIVE, "mm"), expected, 1e-4)
    return times


def explored(sketch: Path, function: str, folder: Path) -> Path:
    output = folder / function / f"{sketch.stem}.c"
    if not output.exists():
        output.parent.mkdir(exist_ok=True)
        optitrust("explore", sketch, NAIVE, "--function", function, "-o", output)
    return output


def parse_size(text: str) -> Size:
    m, n, p = map(int, text.split("x"))
    return m, n, p


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    shipped = sorted(ROOT.glob("sketches/matmul-*.txt"))
    parser.add_argument("files", nargs="*", type=Path, default=shipped, help="sketches, or versions of matmul.c")
    parser.add_argument("--function", nargs="+", choices=["mm1024", "mm"], default=["mm1024", "mm"])
    parser.add_argument("--size", nargs="+", type=parse_size, default=[CUBE, (1000, 1111, 777)], metavar="MxNxP")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--seconds", type=float, default=6, help="for each size and number of threads")
    parser.add_argument("--no-naive", action="store_true", help="leave out the slow naive code")
    args = parser.parse_args()

    print_header("code", "function", "size", "threads", "ms", "GFLOP/s", "x TVM", "x OpenBLAS", "x naive")
    with tempfile.TemporaryDirectory() as folder:
        for size in args.size:
            functions = [function for function in args.function if function == "mm" or size == CUBE]
            products = [
                (file if file.suffix == ".c" else explored(file, function, Path(folder)), function)
                for file in args.files
                for function in functions
            ]
            for threads in args.threads if products else []:
                times = timing.on_threads(threads, measure, products, size, args.seconds, not args.no_naive)
                for file, function in products:
                    ours = times[f"{file}:{function}"]
                    speed = f"{ours * 1e3:.1f}", f"{2e-9 * np.prod(size) / ours:.0f}"
                    peers = ("TVM", "OpenBLAS", "naive")
                    ratios = [f"{times[peer] / ours:.2f}" if peer in times else "" for peer in peers]
                    print_row(file.stem, function, "x".join(map(str, size)), threads, *speed, *ratios)


if __name__ == "__main__":
    main()
