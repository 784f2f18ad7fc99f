"""The IR of an Allo schedule: before its primitives, and with its library calls filled in."""

from __future__ import annotations

import contextlib
import copy
import functools
import importlib
import re
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

_FIRST_IR = "_bittrue_first_ir"
_LIBRARY_DECLARATION = re.compile(
    r"func\.func private @(gelu|layernorm|tril)\w*\([^{\n]*$", re.MULTILINE
)


def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def remember(schedule: Any, *arguments: Any, **keywords: Any) -> Any:
        result = function(schedule, *arguments, **keywords)
        setattr(schedule, _FIRST_IR, str(schedule.module))
        return result

    return remember


@contextlib.contextmanager
def keeping_first_ir() -> Iterator[None]:
    """Meanwhile a new schedule keeps its first IR, which its primitives rewrite."""
    steps = [(importlib.import_module("allo.customize").Schedule, "__init__")]
    with contextlib.suppress(ImportError):
        # Until this step, nothing calls the kernels of a region.
        steps.append((importlib.import_module("allo.dataflow"), "_build_top"))
    with contextlib.ExitStack() as patches:
        for owner, name in steps:
            patches.enter_context(
                mock.patch.object(owner, name, _remembering(getattr(owner, name)))
            )
        yield


def first_ir(schedule: Any) -> str | None:
    untouched = None if schedule.primitive_sequences else str(schedule.module)
    return getattr(schedule, _FIRST_IR, untouched)


def is_region(ir: str) -> bool:
    """Whether it is of `allo.dataflow`, whose kernels run side by side."""
    return "df.kernel" in ir or "!allo.stream" in ir


def with_ir(schedule: Any, ir: str) -> Any:
    """A copy that can only be built. Allo's backends read a module as text anyway."""
    frozen = copy.copy(schedule)
    frozen.module, frozen.primitive_sequences = ir, list(schedule.primitive_sequences)
    return frozen


def without_fifos(ir: str) -> str:
    """With the buffers of `s.to()` as plain arrays, since Allo's JIT takes no others."""
    return re.sub(r', "stream:[^"]*"', "", ir)


def before_emitting(schedule: Any) -> str:
    """What the C++ emitter is given. It would change the module's types, so it does not run."""
    seen = []

    def remember(module: Any, *rest: Any, **keywords: Any) -> bool:
        seen.append(str(module))
        return True

    dialect = importlib.import_module("allo._mlir.dialects.allo")
    with mock.patch.object(dialect, "emit_vhls", remember):
        schedule.build(target="vhls")
    return seen[-1]


def with_library(ir: str) -> str:
    """With the bodies that Allo's backends give to the functions that it only declares."""
    if not _LIBRARY_DECLARATION.search(ir):
        return ir
    mlir = importlib.import_module("allo._mlir.ir")
    with mlir.Context() as context:
        importlib.import_module("allo._mlir.dialects.allo").register_dialect(context)
        module = mlir.Module.parse(ir, context)
        return str(importlib.import_module("allo.passes").decompose_library_function(module))
