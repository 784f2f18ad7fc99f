"""The types and shapes of a kernel's arguments, as the program reads them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._options import Ir, make_call, only


@dataclass(frozen=True)
class Port:
    name: str
    #: The name of its buffer, or "".
    label: str
    #: None is a dynamic size.
    shape: tuple[int | None, ...]
    #: Such as "f32", or "" for an integer or fixed-point type.
    float_type: str
    signed: bool
    width: int
    #: None unless it is fixed-point.
    fraction: int | None
    #: What the kernel gets of a given input, as JSON.
    value: Any


def arguments_of(ir: Ir, inputs: Sequence[Any], options: Mapping[str, Any]) -> list[Port]:
    return [
        Port(
            port["name"],
            port["label"],
            tuple(port["shape"]),
            port["type"] if port["float"] else "",
            port["signed"],
            port["width"],
            port["fraction"],
            port.get("value"),
        )
        for port in make_call("ports", ir, inputs, only(options, "top")).json()["arguments"]
    ]
