"""A kernel's arguments as the program reads them, and as a Python function gets them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ._options import make_call, only
from ._sources import Sources
from ._values import from_json

#: Any other float comes as a float32, which holds it.
_FLOATS: dict[str, type] = {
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
    width: int
    is_signed: bool
    is_float: bool
    #: The fraction bits of a fixed-point type.
    fraction: int | None
    name: str

    @property
    def integer(self) -> tuple[int, bool] | None:
        """The width and sign, if it is an integer."""
        return None if self.is_float or self.fraction is not None else (self.width, self.is_signed)

    @property
    def native(self) -> np.dtype[Any] | None:
        """NumPy's type with the very same numbers, if it has one."""
        if self.integer and self.width in (8, 16, 32, 64):
            return np.dtype(f"{'i' if self.is_signed else 'u'}{self.width // 8}")
        is_exact = self.is_float and np.dtype(self.dtype).itemsize * 8 == self.width
        return np.dtype(self.dtype) if is_exact else None

    def wrap(self, bits: int) -> int:
        lowest = -(1 << self.width - 1) if self.is_signed else 0
        return (bits - lowest) % (1 << self.width) + lowest

    def value_of(self, nested: Any) -> Any:
        """The argument that the program's JSON spells."""
        if self.dtype is object:
            array = np.array(from_json(nested), dtype=object)
            array.flat[:] = [(int if self.integer else Fraction)(cell) for cell in array.flat]
        else:
            array = np.array(nested, dtype=self.dtype)
        # Lists do not say what follows a size of 0.
        array = array.reshape(array.shape + tuple(n or 0 for n in self.shape[array.ndim :]))
        return array if self.shape else array.item()


def _dtype_of(port: Mapping[str, Any]) -> type:
    if port["float"]:
        return _FLOATS.get(port["type"], np.float32)
    if port["width"] > _WIDEST_NATIVE:
        return object
    return np.int64 if port["fraction"] is None else np.float64


def _port_of(port: Mapping[str, Any]) -> Port:
    facts = (port[key] for key in ("width", "signed", "float", "fraction", "name"))
    return Port(tuple(port["shape"]), _dtype_of(port), *facts)


#: The arguments, and the outputs by name.
Ports = tuple[list[Port], dict[str, Port]]


def read_ports(ports: Mapping[str, Any]) -> Ports:
    outputs = {port["name"]: _port_of(port) for port in ports["outputs"]}
    return [_port_of(port) for port in ports["arguments"]], outputs


def ports_of(ir: Sources, options: Mapping[str, Any]) -> Ports:
    return read_ports(make_call("ports", ir, (), only(options, "top")).json())


def has_uneven_sizes(ports: Sequence[Port], inputs: Sequence[Any]) -> bool:
    """Whether the dynamic sizes are not all one number, or one of them is 0."""
    pairs = (zip(port.shape, np.shape(value)) for port, value in zip(ports, inputs))
    sizes = {size for axes in pairs for stated, size in axes if stated is None}
    return len(sizes) > 1 or 0 in sizes
