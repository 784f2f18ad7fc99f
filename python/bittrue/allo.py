"""Checks an Allo schedule. As a program, it is the command for `bittrue fuzz --frontend`."""

from __future__ import annotations

import json
import os
import runpy
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._allo import Allo
from ._csim import Csim
from ._options import CsimOptions, require_known
from ._schedule import Adapter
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
        frontend = Allo(call_as_user(runpy.run_path(str(source))["schedule"]))
        json.dump({"version": 1, "ir": frontend.kernel().ir, "hls": frontend.hls()}, reply)


if __name__ == "__main__":
    _main()
