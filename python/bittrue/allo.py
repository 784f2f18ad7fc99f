"""Checks an Allo schedule. As a program, it is the command for `bittrue fuzz --frontend`."""

from __future__ import annotations

import importlib
import runpy
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._allo import Allo
from ._csim import Csim
from ._options import CsimOptions, require_known
from ._schedule import Adapter
from ._serve import serve
from ._stack import call_as_user

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["assert_agree", "check", "csim"]


_adapter = Adapter("Allo", Allo)
check = _adapter.check
assert_agree = _adapter.assert_agree


def csim(schedule: Any, **options: Unpack[CsimOptions]) -> Csim:
    """A function that runs the schedule's HLS C++ on NumPy arrays, as Allo's modules do."""
    require_known(options, CsimOptions.__annotations__)
    kernel, code = _adapter.emit(schedule, options.get("timeout"))
    return Csim(kernel.ir, {"top": kernel.top, "hls_source": code, **options})


def _compile(source: bytes) -> dict[str, str]:
    """The IR and the C++ of a source that defines `schedule()`."""
    with tempfile.TemporaryDirectory(prefix="bittrue-") as folder:
        # Allo reads a kernel back through `inspect`, which needs a file.
        path = Path(folder, "kernel.py")
        path.write_bytes(source)
        frontend = Allo(call_as_user(runpy.run_path(str(path))["schedule"]))
        return {"ir": frontend.kernel().ir, "hls": frontend.hls()}


if __name__ == "__main__":
    if sys.argv[1:] or sys.stdin.isatty():
        sys.exit('usage: bittrue fuzz --out DIR --frontend "python -m bittrue.allo"')
    serve(_compile, lambda: importlib.import_module("allo"))
