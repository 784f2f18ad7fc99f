"""A kernel's arguments as the program reads them, and as a Python function gets them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ._options import Ir, make_call, only
from ._values import from_json

_FLOATS: dict[str, type] = {
    "bf16": np.float32,
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
}
#: Wider numbers come as Python's own, so that a reference cannot overflow on them unawares.
_WIDEST_NATIVE = 32


@dataclass(frozen=True)
class Port:
    #: None is a dynamic size.
    shape: tuple[int | None, ...]
    dtype: type
    is_fixed: bool

    def value_of(self, nested: Any) -> Any:
        """The argument that the program's JSON spells."""
        if self.dtype is object:
            array = np.array(from_json(nested), dtype=object)
            array.flat[:] = [(Fraction if self.is_fixed else int)(cell) for cell in array.flat]
        else:
            array = np.array(nested, dtype=self.dtype)
        # Lists do not say what follows a size of 0.
        array = array.reshape(array.shape + tuple(n or 0 for n in self.shape[array.ndim :]))
        return array if self.shape else array.item()


def _dtype_of(port: Mapping[str, Any]) -> type:
    if port["float"]:
        return _FLOATS[port["type"]]
    if port["width"] > _WIDEST_NATIVE:
        return object
    return np.int64 if port["fraction"] is None else np.float64


def arguments_of(ir: Ir, options: Mapping[str, Any]) -> list[Port]:
    return [
        Port(tuple(port["shape"]), _dtype_of(port), port["fraction"] is not None)
        for port in make_call("ports", ir, (), only(options, "top")).json()["arguments"]
    ]


def has_uneven_sizes(ports: Sequence[Port], inputs: Sequence[Any]) -> bool:
    """Whether the dynamic sizes are not all one number, or one of them is 0."""
    pairs = (zip(port.shape, np.shape(value)) for port, value in zip(ports, inputs))
    sizes = {size for axes in pairs for stated, size in axes if stated is None}
    return len(sizes) > 1 or 0 in sizes
