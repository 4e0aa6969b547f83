"""Times the row sum that examples/rowsum/rowsum.star gives, beside OpenCV's box filter and the naive code."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import timing
from tool import ROOT, optitrust, print_header, print_row

EXAMPLE = ROOT / "examples/rowsum"
PIXELS = 20_000


def measure(ours: Path, channels: int, window: int, seconds: float) -> dict[str, float]:
    import cv2

    cv2.setNumThreads(1)
    source = np.random.default_rng(0).integers(0, 256, (1, PIXELS + window - 1, channels), np.uint8)
    expected = np.sum([source[:, k : k + PIXELS] for k in range(window)], axis=0, dtype=np.uint16)
    sums = np.zeros(source.shape, np.uint16)
    calls: dict[str, timing.Call] = {
        "OpenCV": lambda: cv2.boxFilter(source, cv2.CV_16U, (window, 1), sums, (0, 0), False)
    }
    for name, file in {"naive": EXAMPLE / "rowsum.c", "ours": ours}.items():
        calls[name] = timing.bind(timing.load_c(file, "rowSum"), PIXELS, channels, window, source, sums)
    for name, call in calls.items():
        sums.fill(0)
        call()
        if not np.array_equal(sums[:, :PIXELS], expected):
            raise SystemExit(f"{name}: wrong result")
    return timing.interleave(calls, seconds, burst=0.03)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--window", type=int, nargs="+", default=[31])
    parser.add_argument("--seconds", type=float, default=1)
    args = parser.parse_args()
    print_header("window", "channels", "x OpenCV", "x naive")
    with tempfile.TemporaryDirectory() as folder:
        ours = Path(folder, "rowsum.c")
        optitrust("replay", EXAMPLE / "rowsum.star", EXAMPLE / "rowsum.c", "-o", ours)
        for window in args.window:
            for channels in (1, 3, 4):
                times = timing.on_threads(1, measure, ours, channels, window, args.seconds)
                print_row(window, channels, *(f"{times[peer] / times['ours']:.2f}" for peer in ("OpenCV", "naive")))


if __name__ == "__main__":
    main()
