"""Times Harris corner detection on a 1536x2560 image, from the sketch and from the script, beside Halide."""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

import timing
from tool import ROOT, optitrust, print_header, print_row

NAIVE = ROOT / "examples/harris/harris.c"
HEIGHT, WIDTH = 2560, 1536
KAPPA = 0.04
GRAY = (0.299, 0.587, 0.114)


def reference(image: timing.Array) -> timing.Array:
    """The response, in double precision."""
    g = np.tensordot(GRAY, image.astype("float64"), axes=1)
    dx, dy = g[:, 2:] - g[:, :-2], g[2:] - g[:-2]
    ix = (dx[:-2] + 2 * dx[1:-1] + dx[2:]) / 12
    iy = (dy[:, :-2] + 2 * dy[:, 1:-1] + dy[:, 2:]) / 12

    def sum3x3(f: Any) -> Any:
        rows = f[:-2] + f[1:-1] + f[2:]
        return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]

    sxx, sxy, syy = sum3x3(ix * ix), sum3x3(ix * iy), sum3x3(iy * iy)
    return np.asarray(sxx * syy - sxy * sxy - KAPPA * (sxx + syy) ** 2)


def halide_harris(image: timing.Array, out: timing.Array) -> timing.Call:
    """Parallel strips of 32 rows; gray, Ix and Iy computed per row, stored per strip."""
    import halide as hl

    x, y, yi = hl.Var("x"), hl.Var("y"), hl.Var("yi")
    rgb = hl.ImageParam(hl.Float(32), 3, "rgb")
    gray, ix, iy, response = (hl.Func(name) for name in ("gray", "ix", "iy", "response"))

    def total(terms: Iterable[Any]) -> Any:
        first, *rest = terms
        return sum(rest, first)

    taps = list(enumerate((1 / 12, 2 / 12, 1 / 12)))
    gray[x, y] = total(hl.f32(w) * rgb[x, y, c] for c, w in enumerate(GRAY))
    ix[x, y] = total(hl.f32(s * w) * gray[x + e, y + d] for d, w in taps for e, s in ((0, -1), (2, 1)))
    iy[x, y] = total(hl.f32(s * w) * gray[x + d, y + e] for d, w in taps for e, s in ((0, -1), (2, 1)))

    def sum3x3(f: Any, g: Any) -> Any:
        return total(f[x + i, y + j] * g[x + i, y + j] for i in range(3) for j in range(3))

    sxx, sxy, syy = sum3x3(ix, ix), sum3x3(ix, iy), sum3x3(iy, iy)
    trace = sxx + syy
    response[x, y] = sxx * syy - sxy * sxy - hl.f32(KAPPA) * trace * trace

    target = hl.get_host_target()
    lanes = target.natural_vector_size(hl.Float(32))
    response.split(y, y, yi, 32).parallel(y).vectorize(x, lanes)
    for stage in (gray, ix, iy):
        stage.store_at(response, y).compute_at(response, yi).vectorize(x, lanes)
    ix.compute_with(iy, x)

    compiled = response.compile_to_callable([rgb], target)
    buffers = hl.Buffer(image), hl.Buffer(out)
    return lambda: compiled(*buffers)


def measure(files: dict[str, Path], seconds: float) -> dict[str, float]:
    image = timing.aligned(np.random.default_rng(0).random((3, HEIGHT, WIDTH), np.float32))
    expected = reference(image)
    out = timing.aligned(np.zeros((HEIGHT - 4, WIDTH - 4), np.float32))
    calls = {"Halide": halide_harris(image, out)}
    calls |= {
        name: timing.bind(timing.load_c(file, "harris"), out, HEIGHT, WIDTH, image) for name, file in files.items()
    }
    for name, call in calls.items():
        timing.check(name, call, out, expected, 1e-4)
    return timing.interleave(calls, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="versions of harris.c to time instead")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--seconds", type=float, default=6, help="for each number of threads")
    args = parser.parse_args()
    commands = {
        "sketch, relaxed": ("explore", ROOT / "sketches/harris.txt", NAIVE, "--fp", "relaxed"),
        "sketch, strict": ("explore", ROOT / "sketches/harris.txt", NAIVE),
        "script, relaxed": ("replay", NAIVE.with_suffix(".star"), NAIVE, "--fp", "relaxed"),
    }
    with tempfile.TemporaryDirectory() as folder:
        files = {str(file): file for file in args.files}
        if not files:
            files = {name: Path(folder, f"{number}.c") for number, name in enumerate(commands)} | {"naive": NAIVE}
            for name, command in commands.items():
                print(f"{name}: made in {optitrust(*command, '-o', files[name]).seconds:.2f} s")
        print_header("code", "threads", "ms", "x Halide")
        for threads in args.threads:
            times = timing.on_threads(threads, measure, files, args.seconds)
            for name in files:
                print_row(name, threads, f"{times[name] * 1e3:.1f}", f"{times['Halide'] / times[name]:.2f}")


if __name__ == "__main__":
    main()
