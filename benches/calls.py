"""Arguments for a kernel from the comments in its file, and timing several builds of it on them."""

import ctypes
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import timing
from tool import ROOT

KERNELS = ROOT / "benches" / "kernels"
INTEGERS: dict[str, Any] = {"int": ctypes.c_int, "long": ctypes.c_long, "size_t": ctypes.c_size_t}
TYPES: dict[str, Any] = INTEGERS | {"float": ctypes.c_float, "double": ctypes.c_double}


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    is_array: bool


def sources(names: list[str]) -> list[Path]:
    return [KERNELS / f"{name}.c" for name in names] or sorted(KERNELS.glob("*.c"))


def parameters(source: Path) -> list[Parameter]:
    [text] = re.findall(r"void kernel\((.*?)\) \{", source.read_text(), re.DOTALL)
    found = re.findall(rf"({'|'.join(TYPES)}) (\*?)(?:restrict )?(\w+)(\[?)", text)
    return [Parameter(cell, name, bool(star or bracket)) for cell, star, name, bracket in found]


def arguments(source: Path, given: Mapping[str, int]) -> list[timing.Argument]:
    """Numbers and random arrays for the kernel's parameters.

    Its `sizes:` line gives each a value or a length. A `dominant:` line names a square matrix to give a heavy diagonal.
    """
    text, random = source.read_text(), np.random.default_rng(0)
    sizes: dict[str, float] = {}
    for name, formula in re.findall(r"(\w+)=(\S+)", text.splitlines()[0]):
        sizes[name] = given[name] if name in given else eval(formula, dict(sizes))
    values: list[timing.Argument] = []
    for own in parameters(source):
        if not own.is_array:
            values.append(TYPES[own.type](sizes[own.name]))
            continue
        length = int(sizes[own.name])
        array = (random.random(length) * (100 if own.type == "int" else 1)).astype(TYPES[own.type])
        if f"// dominant: {own.name}\n" in text:
            array[:: math.isqrt(length) + 1] += math.isqrt(length)
        values.append(timing.aligned(array))
    return values


def best_times(
    entries: Mapping[str, Callable[..., None]], passed: list[timing.Argument], rounds: int, checked: str | None = None
) -> dict[str, float]:
    """The builds take turns on fresh copies of the data. Exits if `checked` gives another result than the first."""
    arrays = [value for value in passed if isinstance(value, np.ndarray)]
    fresh = [array.copy() for array in arrays]
    calls = {name: timing.bind(entry, *passed) for name, entry in entries.items()}
    best = dict.fromkeys(calls, float("inf"))
    results = {}
    for _ in range(rounds):
        for name, call in calls.items():
            for array, values in zip(arrays, fresh, strict=True):
                array[...] = values
            best[name] = min(best[name], timing.time_once(call))
            if checked and name not in results:
                results[name] = arrays[0].copy()
    if checked:
        expected = next(iter(results.values()))
        if not np.abs(results[checked] - expected).max() <= 1e-4 * np.abs(expected).max():
            raise SystemExit("the optimised code gives another result")
    return best
