"""Inputs for a Python function, which the program's own generator cannot reach."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ._ports import Port
from ._program import Error
from ._values import from_json

#: The first trials, so that a fault which any input shows is shown by a plain one.
_PLAIN_STYLES = ("zero", "one", "highest", "lowest")
_STYLES = ("small", "edges", "uniform", "mixed")
#: Floats are multiples of a step within this bound, with as many digits as their type holds.
_FLOAT_BOUND_BITS = 7
_FLOATS: dict[str, tuple[int, type]] = {
    "bf16": (8, np.float32),
    "f16": (11, np.float16),
    "f32": (24, np.float32),
    "f64": (53, np.float64),
}
#: Wider numbers come as Python's own, so that a reference cannot overflow on them unawares.
_WIDEST_NATIVE = 32


def _dtype_of(port: Port) -> type:
    if not port.float_type:
        native = np.int64 if port.fraction is None else np.float64
        return native if port.width <= _WIDEST_NATIVE else object
    if port.float_type not in _FLOATS:
        raise Error(f"no inputs of type {port.float_type} can be made for {port.name}")
    return _FLOATS[port.float_type][1]


def given_value(port: Port) -> Any:
    """The user's input as the kernel sees it, in the form that a generated one has."""
    cells = np.array(from_json(port.value), dtype=object)
    if _dtype_of(port) is object:
        exact = int if port.fraction is None else Fraction
        cells.flat[:] = [exact(cell) for cell in cells.flat]
    array: Any = cells.astype(_dtype_of(port))
    return array if port.shape else array.item()


class _Domain:
    """The numbers of one argument: `step` times each integer from `low` to `high`."""

    def __init__(self, port: Port, bounds: tuple[Any, Any]) -> None:
        self.port = port
        self.dtype = _dtype_of(port)
        self.low: int
        self.high: int
        low, high = (None if end is None else Fraction(np.asarray(end).item()) for end in bounds)
        if port.float_type:
            digits = _FLOATS[port.float_type][0]
            ends = [abs(end) for end in (low, high) if end is not None]
            bits = math.frexp(max(ends, default=0))[1]
            if len(ends) < 2:
                bits = max(bits, _FLOAT_BOUND_BITS)
            self.step = Fraction(2) ** (bits - digits)
            self.low, self.high = 1 - 2**digits, 2**digits - 1
        else:
            self.step = Fraction(2) ** -(port.fraction or 0)
            self.low = -(2 ** (port.width - 1)) if port.signed else 0
            self.high = self.low + 2**port.width - 1
        if low is not None:
            self.low = max(self.low, math.ceil(low / self.step))
        if high is not None:
            self.high = min(self.high, math.floor(high / self.step))
        if self.low > self.high:
            raise Error(f"the range of {port.name} holds no number to call the reference with")
        self.one: int = math.ceil(1 / self.step)

    def _steps(self, style: str, dice: random.Random) -> int:
        if style == "mixed":
            style = dice.choice(_STYLES[:-1])
        if style == "uniform":
            return dice.randint(self.low, self.high)
        if style == "small":
            return dice.randint(0, 3) * self.one
        if style == "edges":
            power = 1 << dice.randint(0, max(self.high, -self.low).bit_length())
            return dice.choice((0, self.low, self.high, power, -power)) + dice.randint(-1, 1)
        return {"zero": 0, "one": self.one, "highest": self.high, "lowest": self.low}[style]

    def draw(self, style: str, size: int, dice: random.Random) -> Any:
        shape = self.port.sized(size)
        cells: list[Any] = [
            min(max(self._steps(style, dice), self.low), self.high) for _ in range(math.prod(shape))
        ]
        if self.port.float_type or self.port.fraction is not None:
            step = self.step if self.dtype is object else float(self.step)
            cells = [cell * step for cell in cells]
        array: Any = np.array(cells, dtype=self.dtype).reshape(shape)
        return array if shape else array.item()


def generate(
    ports: Sequence[Port], count: int, seed: int, ranges: Mapping[str, tuple[Any, Any]]
) -> Iterator[list[Any]]:
    dice = random.Random(seed)
    domains = [
        _Domain(port, ranges.get(port.name, ranges.get(port.label, (None, None)))) for port in ports
    ]
    for trial in range(count):
        size = dice.randint(1, 8)
        # One style for all arguments keeps indices and shift amounts small together.
        shared = _PLAIN_STYLES[trial] if trial < len(_PLAIN_STYLES) else None
        shared = shared or dice.choice((*_STYLES, None, None, None, None))
        yield [domain.draw(shared or dice.choice(_STYLES), size, dice) for domain in domains]
