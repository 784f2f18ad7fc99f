"""HLS C++ as a function on NumPy arrays."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._allo_values import to_port
from ._commands import run
from ._ports import Port, ports_of
from ._program import Error
from ._values import are_identical


def _fill(array: Any, value: Any) -> None:
    """A cell that the C++ never wrote keeps what it held."""
    cells = np.asarray(value).reshape(array.shape)
    if array.dtype.names:
        size = array.itemsize
        for index, cell in np.ndenumerate(cells):
            if cell is not None:
                data = (int(cell) % 256**size).to_bytes(size, "little")
                array[index] = np.frombuffer(data, array.dtype)[0]
    else:
        written = cells != None
        array[written] = cells[written]


def _result(value: Any, port: Port) -> Any:
    if port.native is None or not port.shape or np.any(value == None):
        return value
    return value.astype(port.native)


class Csim:
    """Changes arrays in place, and returns the results or fills trailing arrays with them."""

    def __init__(self, ir: str, options: Mapping[str, Any]) -> None:
        self._ir, self._options = ir, {**options, "engine": "csim"}
        self._arguments, self._outputs = ports_of(ir, options)
        self._results = [name for name in self._outputs if name.startswith("ret")]
        has_global = re.search(r"memref\.global (?![^@]*constant)|stream_global", ir)
        self._may_keep_state = has_global or re.search(r"\bstatic\b", options["hls_source"])
        self._calls: list[list[Any]] = []

    def _run(self, inputs: list[Any]) -> dict[str, Any]:
        """The program starts on a fresh state, so it is given the earlier calls too."""
        calls = [*self._calls, inputs]
        if len(calls) == 1:
            outputs = run(self._ir, *inputs, **self._options)
        elif inputs:
            rows = run(self._ir, *map(np.stack, zip(*calls)), **self._options)
            outputs = {name: each[-1] for name, each in rows.items()}
        else:
            raise Error("a kernel with state and no arguments can be called only once")
        if self._may_keep_state:
            self._calls = calls
        return outputs

    def __call__(self, *values: Any) -> Any:
        count, results = len(self._arguments), self._results
        if len(values) not in (count, count + len(results)):
            more = f", or {count + len(results)} with its results" if results else ""
            raise TypeError(f"the kernel takes {count} arguments{more}, not {len(values)}")
        if not all(isinstance(each, np.ndarray) for each in values[count:]):
            raise TypeError("a result can only be written to a NumPy array")
        inputs = [to_port(value, port) for value, port in zip(values, self._arguments)]
        outputs = self._run(inputs)
        for index, (value, before) in enumerate(zip(values, inputs)):
            after = outputs.get(f"arg{index}", before)
            if not are_identical(before, after):
                if not isinstance(value, np.ndarray):
                    raise TypeError(f"the kernel writes arg{index}, which is not a NumPy array")
                _fill(value, after)
        for name, array in zip(results, values[count:]):
            _fill(array, outputs[name])
        if len(values) > count or not results:
            return None
        returned = tuple(_result(outputs[name], self._outputs[name]) for name in results)
        return returned if len(returned) > 1 else returned[0]
