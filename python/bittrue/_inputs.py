"""Inputs for a Python function, which the program's own generator cannot reach."""

from __future__ import annotations

import math
import random
import re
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
#: Dynamic sizes, for reaching past the usual tile, vector and unroll factors.
_LONG_SIZES = (9, 17, 33, 67)
_CONSTANT = re.compile(r"\bconstant (-?\d{1,400}(?:\.\d*(?:[eE][-+]?\d{1,3})?)?) *:")


def constants_in(ir: str, function: Any) -> list[Fraction]:
    """The numbers that the two sides spell, and so may compare an input with."""
    numbers = {Fraction(each) for each in _CONSTANT.findall(ir)}
    for each in getattr(getattr(function, "__code__", None), "co_consts", ()):
        if isinstance(each, int) or (isinstance(each, float) and math.isfinite(each)):
            numbers.add(Fraction(each))
    return sorted(numbers)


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

    def __init__(self, port: Port, bounds: tuple[Any, Any], constants: Sequence[Fraction]) -> None:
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
        #: In steps, of which a float need not have a whole number.
        self.near_constants = [
            number / self.step
            for constant in constants
            for number in self._around(constant)
            if (low is None or number >= low) and (high is None or number <= high)
        ]

    def _around(self, constant: Fraction) -> list[Fraction]:
        """The port's numbers next to the constant."""
        if not self.port.float_type:
            # MLIR prints an unsigned constant as the signed number of the same bits.
            nearest = (round(constant / self.step) - self.low) % 2**self.port.width + self.low
            steps = range(max(nearest - 1, self.low), min(nearest + 1, self.high) + 1)
            return [each * self.step for each in steps]
        if not 0 < abs(constant) < float(np.finfo(self.dtype).max) / 2:
            return []
        unit = Fraction(2) ** (math.frexp(constant)[1] - _FLOATS[self.port.float_type][0])
        return [(round(constant / unit) + offset) * unit for offset in (-1, 0, 1)]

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

    def _cell(self, style: str, dice: random.Random) -> Any:
        if style == "constants" and self.near_constants and dice.random() < 0.9:
            steps = dice.choice(self.near_constants)
            return steps if self.port.float_type else int(steps)
        style = "mixed" if style == "constants" else style
        return min(max(self._steps(style, dice), self.low), self.high)

    def draw(self, style: str, shape: tuple[int, ...], dice: random.Random) -> Any:
        cells = [self._cell(style, dice) for _ in range(math.prod(shape))]
        if self.port.float_type or self.port.fraction is not None:
            step = self.step if self.dtype is object else float(self.step)
            cells = [cell * step for cell in cells]
        array: Any = np.array(cells, dtype=self.dtype).reshape(shape)
        return array if shape else array.item()


def _shapes(ports: Sequence[Port], trial: int, dice: random.Random) -> list[tuple[int, ...]]:
    """Many kernels need some sizes equal, so every other trial has one size for all."""
    sizes = [dice.randint(1, 8)]
    most_axes = max((port.shape.count(None) for port in ports), default=0)
    if most_axes and trial % 2:
        # NumPy would stretch a size of 1 to match another. Few sizes let some agree by chance.
        sizes = dice.sample(range(2, 9), dice.randint(2, 3))
    if most_axes and trial >= len(_PLAIN_STYLES) and dice.random() < 0.25:
        sizes[dice.randrange(len(sizes))] = dice.choice(_LONG_SIZES[: 4 if most_axes < 3 else 1])
    # Arguments of one shape are the usual need of a kernel whose axes may differ.
    by_axis = len(sizes) == 1 or dice.random() < 0.5
    return [
        tuple(
            (sizes[axis % len(sizes)] if by_axis else dice.choice(sizes)) if each is None else each
            for axis, each in enumerate(port.shape)
        )
        for port in ports
    ]


def has_uneven_sizes(ports: Sequence[Port], inputs: Sequence[Any]) -> bool:
    """Whether the dynamic sizes are not all one number."""
    pairs = (zip(port.shape, np.shape(value)) for port, value in zip(ports, inputs))
    return len({size for axes in pairs for stated, size in axes if stated is None}) > 1


def generate(
    ports: Sequence[Port],
    count: int,
    seed: int,
    ranges: Mapping[str, tuple[Any, Any]],
    constants: Sequence[Fraction],
) -> Iterator[list[Any]]:
    dice = random.Random(seed)
    domains = [
        _Domain(port, ranges.get(port.name, ranges.get(port.label, (None, None))), constants)
        for port in ports
    ]
    for trial in range(count):
        shapes = _shapes(ports, trial, dice)
        # One style for all arguments keeps indices and shift amounts small together.
        shared = _PLAIN_STYLES[trial] if trial < len(_PLAIN_STYLES) else None
        shared = shared or dice.choice((*_STYLES, None, None, None, None))
        if constants and trial > len(_PLAIN_STYLES) and trial % 3 == 0:
            shared = "constants"
        yield [
            domain.draw(shared or dice.choice(_STYLES), shape, dice)
            for domain, shape in zip(domains, shapes)
        ]
