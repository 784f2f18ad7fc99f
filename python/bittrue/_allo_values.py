"""Arrays as Allo's modules take and give them."""

from __future__ import annotations

import importlib
import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ._ports import Port
from ._program import Error
from ._schedule import native


def _integer_type(name: str) -> tuple[int, bool]:
    """The width and sign of a type as Allo names it; width 0 if it is no integer."""
    match = re.fullmatch(r"(u?)i(\d+)", name)
    return (int(match[2]), not match[1]) if match else (0, False)


def to_wrapper(value: Any, name: str, shape: Sequence[int]) -> Any:
    """In the dtype that Allo asks for, where it has one; else the kernel would write to a copy."""
    array = native(value)
    width, _ = _integer_type(name)
    if not shape:
        return int(array.item()) if width or name == "index" else float(array.item())
    utils = importlib.import_module("allo.utils")
    if width > 64:
        size = utils.get_clostest_pow2(width) // 8
        data = b"".join(
            int(cell).to_bytes(size + 1, "little", signed=True)[:size] for cell in array.flat
        )
        return np.frombuffer(bytearray(data), utils.get_np_struct_type(8 * size)).reshape(
            array.shape
        )
    return np.ascontiguousarray(array, utils.np_supported_types.get(name))


def from_wrapper(value: Any, name: str) -> Any:
    array = np.array(value)
    if not array.dtype.names:
        return array
    _, signed = _integer_type(name)
    cells = [int.from_bytes(cell.tobytes(), "little", signed=signed) for cell in array.flat]
    return np.array(cells, dtype=object).reshape(array.shape)


def to_port(value: Any, port: Port) -> Any:
    """A copy of a test's argument. Allo casts any array to the port's type, and so does this."""
    array = from_wrapper(value, f"{'i' if port.is_signed else 'ui'}{port.width}")
    if None not in port.shape:
        shape = [size or 0 for size in port.shape]
        if array.size != math.prod(shape):
            raise Error(f"an array of shape {array.shape} was given for a port of {port.shape}")
        array = array.reshape(shape)
    if port.is_float:
        with np.errstate(over="ignore"):
            return array.astype(port.dtype)
    if port.integer and array.dtype == port.native:
        return array
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise Error("a NaN or an infinity was given for a port that has none")
    step = Fraction(2) ** -(port.fraction or 0)
    steps = [port.wrap(int(Fraction(cell) / step)) for cell in array.ravel().tolist()]
    cells = steps if port.integer else [count * step for count in steps]
    return np.array(cells, dtype=object).reshape(array.shape)
