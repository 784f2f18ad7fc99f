"""The types and shapes of a kernel's arguments, as the program reads them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._options import Ir, make_call, only
from ._program import Error

# No JSON report has the ports, but `run` describes the first argument that it lacks.
_MISSING = re.compile(
    r"no input for (?P<name>arg\d+)(?: \((?P<label>.*)\))?, which needs "
    r"(?:one number|(?P<list>a list of values)|(?P<shape>[\d?x]+) values?) of "
    r"(?:(?P<float>b?f\d+)|(?P<unsigned>U?)(?:Int|Fixed)\((?P<width>\d+)(?:, (?P<fraction>-?\d+))?\))",
    re.DOTALL,
)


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

    def sized(self, dynamic: int) -> tuple[int, ...]:
        return tuple(dynamic if size is None else size for size in self.shape)


def _port(said: re.Match[str]) -> Port:
    sizes = re.findall(r"\d+|\?", "?" if said["list"] else said["shape"] or "")
    return Port(
        said["name"],
        said["label"] or "",
        tuple(None if size == "?" else int(size) for size in sizes),
        said["float"] or "",
        not said["unsigned"],
        int(said["width"] or 0),
        int(said["fraction"]) if said["fraction"] else None,
    )


def arguments_of(ir: Ir, options: Mapping[str, Any]) -> list[Port]:
    ports: list[Port] = []
    while True:
        zeros = [np.zeros(port.sized(1), np.int8) for port in ports]
        try:
            make_call("run", ir, zeros, {**only(options, "top"), "max_steps": 1}).json()
            return ports
        except Error as refusal:
            said = _MISSING.search(str(refusal))
            if not said or said["name"] != f"arg{len(ports)}":
                raise
            ports.append(_port(said))
