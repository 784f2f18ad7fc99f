"""Calling a frontend from the user's stack, with none of this package's frames in it.

Allo resolves a kernel's names in the locals of the frames that led to it, up to the first one
of a module. So the user's frames are built again on top of ours, over an empty module's.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from types import FrameType
from typing import Any

_CALL = compile("__call_next__()", "<bittrue>", "eval")


def _users_frames() -> list[FrameType]:
    """Those outside the outermost of ours, from the inside out."""
    frames: list[FrameType] = []
    frame = inspect.currentframe()
    while frame:
        is_ours = str(frame.f_globals.get("__package__")).partition(".")[0] == __package__
        frames = [] if is_ours else [*frames, frame]
        frame = frame.f_back
    return frames


def call_as_user(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    # Neither `partial` nor `eval` has a frame of its own.
    call = functools.partial(function, *arguments, **keywords)
    for frame in _users_frames():
        code = _CALL.replace(co_name=frame.f_code.co_name)
        scope = {"__call_next__": call, "__tracebackhide__": True}
        call = functools.partial(eval, code, scope, dict(frame.f_locals))
        if code.co_name == "<module>":
            break
    return eval(_CALL, {"__call_next__": call, "__tracebackhide__": True}, {})
