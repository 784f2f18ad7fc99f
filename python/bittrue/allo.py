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

import numpy as np

from ._allo_ir import first_ir, is_region, keeping_first_ir, with_ir, with_library, without_fifos
from ._schedule import Adapter, Kernel, native
from ._stack import call_as_user

__all__ = ["assert_agree", "check"]


def _make(schedule: Any) -> Any:
    if not callable(schedule):
        return schedule
    with keeping_first_ir():
        if hasattr(schedule, "mappings"):  # What `@df.region()` makes.
            return call_as_user(importlib.import_module("allo.dataflow").customize, schedule)
        return call_as_user(schedule)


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
        self._schedule = _make(schedule)
        self._ir = str(self._schedule.module)

    @functools.cached_property
    def _module(self) -> Any:
        if not is_region(self._ir):
            arrays = without_fifos(self._ir)
            return (
                self._schedule if arrays == self._ir else with_ir(self._schedule, arrays)
            ).build()
        # Each kernel needs a thread of its own, or it waits for one that has not started.
        os.environ["OMP_NUM_THREADS"] = str(max(1, len(re.findall(r"\bcall @", self._ir))))
        simulator = importlib.import_module("allo.backend.simulator").LLVMOMPModule
        return simulator(self._schedule.module, self._schedule.top_func_name)

    def kernel(self) -> Kernel:
        first = first_ir(self._schedule)
        top = self._schedule.top_func_name
        return Kernel(with_library(self._ir), top, first and with_library(first))

    def hls(self) -> str:
        return str(self._schedule.build(target="vhls"))

    def compile(self) -> None:
        _ = self._module

    def lowered(self) -> str:
        if is_region(self._ir):
            # The simulator's is OpenMP, so take what the C++ is printed from.
            return str(self._schedule.build(target="vhls").module)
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
        frontend = _Allo(call_as_user(runpy.run_path(str(source))["schedule"]))
        json.dump({"version": 1, "ir": frontend.kernel().ir, "hls": frontend.hls()}, reply)


if __name__ == "__main__":
    _main()
