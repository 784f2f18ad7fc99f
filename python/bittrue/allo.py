"""Checks an Allo schedule. As a program, it is the command for `bittrue fuzz --frontend`."""

from __future__ import annotations

import functools
import importlib
import json
import os
import re
import runpy
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from ._schedule import Adapter, Kernel, native

__all__ = ["assert_agree", "check"]


def _make(schedule: Any) -> tuple[Any, str | None]:
    """The schedule and its first IR, which must be caught early: primitives rewrite it."""
    first: dict[int, str] = {}
    if callable(schedule):
        cls = importlib.import_module("allo.customize").Schedule
        construct = cls.__init__

        def remember(self: Any, *arguments: Any, **keywords: Any) -> None:
            construct(self, *arguments, **keywords)
            first[id(self)] = str(self.module)

        with mock.patch.object(cls, "__init__", remember):
            schedule = schedule()
    untouched = None if schedule.primitive_sequences else str(schedule.module)
    return schedule, first.get(id(schedule), untouched)


def _integer_type(name: str) -> tuple[int, bool]:
    """The width and sign of a type as Allo names it; width 0 if it is no integer."""
    match = re.fullmatch(r"(u?)i(\d+)", name)
    return (int(match[2]), not match[1]) if match else (0, False)


def _to_wrapper(value: Any, name: str, shape: Sequence[int]) -> Any:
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


def _from_wrapper(value: Any, name: str) -> Any:
    array = np.array(value)
    if not array.dtype.names:
        return array
    _, signed = _integer_type(name)
    cells = [int.from_bytes(cell.tobytes(), "little", signed=signed) for cell in array.flat]
    return np.array(cells, dtype=object).reshape(array.shape)


class _Allo:
    def __init__(self, schedule: Any) -> None:
        self._schedule, self._unscheduled = _make(schedule)

    @functools.cached_property
    def _module(self) -> Any:
        return self._schedule.build()

    def kernel(self) -> Kernel:
        return Kernel(str(self._schedule.module), self._schedule.top_func_name, self._unscheduled)

    def hls(self) -> str:
        return str(self._schedule.build(target="vhls"))

    def lowered(self) -> str:
        return str(self._module.intermediate_module)

    def jit(self, inputs: Sequence[Any]) -> dict[str, Any]:
        in_types, out_types = self._module.in_types, self._module.out_types
        arguments = [_to_wrapper(value, *in_types[n]) for n, value in enumerate(inputs)]
        returned = self._module(*arguments)
        results = returned if len(out_types) > 1 else [returned]
        return {
            **{f"ret{n}": _from_wrapper(results[n], each[0]) for n, each in enumerate(out_types)},
            **{f"arg{n}": _from_wrapper(arguments[n], each[0]) for n, each in enumerate(in_types)},
        }


_adapter = Adapter("Allo", _Allo)
check = _adapter.check
assert_agree = _adapter.assert_agree


def _main() -> None:
    """Reads source that defines `schedule()`, and writes its IR and C++ as one JSON object."""
    if sys.argv[1:] or sys.stdin.isatty():
        sys.exit('usage: bittrue fuzz --out DIR --frontend "python -m bittrue.allo"')
    # Allo prints, from Python and from C++, and only the reply may reach standard output.
    reply = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    with reply, tempfile.TemporaryDirectory(prefix="bittrue-") as folder:
        # Allo reads a kernel back through `inspect`, which needs a file.
        source = Path(folder, "kernel.py")
        source.write_bytes(sys.stdin.buffer.read())
        schedule = runpy.run_path(str(source))["schedule"]()
        frontend = _Allo(schedule)
        json.dump({"version": 1, "ir": frontend.kernel().ir, "hls": frontend.hls()}, reply)


if __name__ == "__main__":
    _main()
