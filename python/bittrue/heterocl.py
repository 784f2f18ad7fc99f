"""Checks a HeteroCL schedule."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Sequence
from typing import Any
from unittest import mock

import numpy as np

from ._schedule import Adapter, Kernel, native

__all__ = ["assert_agree", "check"]


class _HeteroCL:
    def __init__(self, schedule: Any) -> None:
        self._hcl = importlib.import_module("heterocl")
        self._schedule = schedule() if callable(schedule) else schedule
        self._unscheduled = None
        if not self._schedule.is_lowered():
            # Until lowering applies them, primitives are ops that change no value.
            self._unscheduled = str(self._schedule.module)
            self._hcl.lower(self._schedule)

    @functools.cached_property
    def _built(self) -> tuple[Any, str]:
        """The JIT module and its IR, which `build` keeps only until its last pass."""
        dialect = importlib.import_module("hcl_mlir.dialects.hcl")
        last_pass = dialect.lower_hcl_to_llvm
        seen = []

        def remember(module: Any, *rest: Any) -> Any:
            seen.append(str(module))
            return last_pass(module, *rest)

        with mock.patch.object(dialect, "lower_hcl_to_llvm", remember):
            return self._hcl.build(self._schedule), seen[-1]

    def kernel(self) -> Kernel:
        return Kernel(str(self._schedule.module), "top", self._unscheduled)

    def hls(self) -> str:
        return str(self._hcl.build(self._schedule, target="vhls"))

    def compile(self) -> None:
        self.lowered()

    def lowered(self) -> str:
        return self._built[1]

    def jit(self, inputs: Sequence[Any]) -> dict[str, Any]:
        top = self._schedule.ast.top_func
        # The wrapper takes the results as trailing arguments.
        arrays = {
            f"arg{n}": self._hcl.asarray(native(value), top.args[n].dtype)
            for n, value in enumerate(inputs)
        }
        for n, result in enumerate(top.return_tensors):
            arrays[f"ret{n}"] = self._hcl.asarray(np.zeros(result.shape, np.int64), result.dtype)
        self._built[0](*arrays.values())
        return {port: array.asnumpy() for port, array in arrays.items()}


_adapter = Adapter("HeteroCL", _HeteroCL)
check = _adapter.check
assert_agree = _adapter.assert_agree
