"""Compiling C, and timing it beside other implementations in one process."""

import ctypes
import multiprocessing
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Argument = int | ctypes.c_int | ctypes.c_long | ctypes.c_size_t | ctypes.c_float | ctypes.c_double | Array
Call = Callable[[], object]
T = TypeVar("T")

# `benches/run --fused` lets the compiler fuse multiplications with additions, which changes the last bits.
CONTRACTION = "-ffp-contract=fast" if os.environ.get("FUSED") else "-ffp-contract=off"
CC = (*shlex.split(os.environ.get("CC", "gcc")), "-O3", "-march=native", "-fopenmp", CONTRACTION)


def on_threads(count: int, work: Callable[..., T], *arguments: object) -> T:
    """Runs `work` in a new process, since every runtime reads its thread count once, when it is loaded."""
    for prefix in ("OMP", "OPENBLAS", "MKL", "TVM", "HL"):
        os.environ[f"{prefix}_NUM_THREADS"] = str(count)
    # Left on, TVM pins the main thread too, and other pools inherit that mask.
    os.environ["TVM_BIND_THREADS"] = "0"
    # These would force OpenBLAS onto kernels for another CPU.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def compile_c(path: Path, library: Path, cc: Sequence[str] = CC) -> Path:
    subprocess.run([*cc, "-shared", "-fPIC", path, "-o", library, "-lm"], check=True)
    return library


def load_c(path: Path, function: str, cc: Sequence[str] = CC) -> Callable[..., None]:
    """Compiles `path` as a shared library and returns its void `function`."""
    with tempfile.TemporaryDirectory() as folder:
        entry = ctypes.CDLL(str(compile_c(path, Path(folder, "kernel.so"), cc)))[function]
    entry.restype = None
    return entry


def bind(entry: Callable[..., None], *arguments: Argument) -> Call:
    """A call of `entry` with arrays passed as pointers and integers as int."""
    values = [a.ctypes.data_as(ctypes.c_void_p) if isinstance(a, np.ndarray) else a for a in arguments]
    return lambda: entry(*values)


def aligned(values: Array) -> Array:
    """A C-contiguous copy of `values` that starts on a cache line."""
    raw = np.empty(values.nbytes + 64, np.uint8)
    start = -raw.ctypes.data % 64
    copy = raw[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def check(name: str, call: Call, out: Array, expected: Array, tolerance: float) -> float:
    """Exits unless `call` fills `out` with `expected`, whatever `out` held before. Returns the seconds it took."""
    out.fill(float("nan"))
    seconds = time_once(call)
    error = abs(out - expected).max() / abs(expected).max()
    if not error <= tolerance:
        raise SystemExit(f"{name}: wrong result (relative error {error:.3g} > {tolerance:g})")
    return seconds


def time_once(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def wait_until_idle() -> None:
    """Thread pools spin after their work, and would steal the next one's cores."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.012)
        if time.process_time() - before < 0.001:
            return


def interleave(calls: Mapping[str, Call], seconds: float, burst: float = 0.1) -> dict[str, float]:
    """Times `calls` in turn, in bursts, for about `seconds` in all. Returns the median seconds of each."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    deadline = time.perf_counter() + seconds
    while True:
        for name, call in calls.items():
            wait_until_idle()
            times: list[float] = []
            end = time.perf_counter() + burst
            while time.perf_counter() < end:
                times.append(time_once(call))
            # The first call of a burst pays for waking threads and filling caches.
            samples[name] += times[1:] or times
        if time.perf_counter() >= deadline:
            return {name: statistics.median(times) for name, times in samples.items()}
