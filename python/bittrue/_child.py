"""A forked process for a frontend to run in, since a frontend may abort, exit or hang."""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from multiprocessing.connection import Connection
from typing import Any

_LOG_LINES = 20


class Breakdown(Exception):
    """`kind` is "crash" or "timeout", or "" where the frontend only raised an exception."""

    def __init__(self, kind: str, message: str, details: str = "") -> None:
        super().__init__(message)
        self.kind, self.message, self.details = kind, message, details


def _serve(make: Callable[[], Any], pipe: Connection, log: int) -> None:
    faulthandler.disable()
    os.dup2(log, 1)
    os.dup2(log, 2)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1)
    # A project may turn warnings into errors, and the frontends warn of every odd width.
    warnings.simplefilter("ignore")
    served = None
    while True:
        method, arguments = pipe.recv()
        try:
            served = make() if served is None else served
            pipe.send((getattr(served, method)(*arguments), None))
        except (Exception, SystemExit) as error:  # noqa: BLE001
            said = traceback.format_exception_only(type(error), error)[-1].strip()
            pipe.send((None, (f"raised {said}", traceback.format_exc())))


class Child(AbstractContextManager["Child"]):
    """Makes an object in a forked process, and calls its methods there.

    Forking, and not spawning, because neither a schedule nor a closure can be pickled.
    """

    def __init__(self, make: Callable[[], Any], timeout: float) -> None:
        self._timeout = timeout
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._pipe, theirs = multiprocessing.Pipe()

        def serve() -> None:
            self._pipe.close()  # So that the child ends when this process does.
            _serve(make, theirs, self._log.fileno())

        self._process = multiprocessing.get_context("fork").Process(target=serve)
        with warnings.catch_warnings():
            # Python 3.12 warns of any fork beside threads, such as NumPy's idle ones.
            warnings.simplefilter("ignore", DeprecationWarning)
            self._process.start()
        theirs.close()

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
        self._log.close()

    def call(self, method: str, *arguments: Any) -> Any:
        try:
            self._pipe.send((method, arguments))
            if not self._pipe.poll(self._timeout):
                raise Breakdown("timeout", f"took over {self._timeout:g} s", self._last_words())
            result, failure = self._pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join(self._timeout)
            code = self._process.exitcode or 0
            end = f"died of {signal.Signals(-code).name}" if code < 0 else f"exited with {code}"
            raise Breakdown("crash", end, self._last_words()) from None
        if failure:
            message, stack = failure
            raise Breakdown("", message, f"{self._last_words()}\n{stack}".strip())
        return result

    def _last_words(self) -> str:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        # LLVM's stack trace would push out the assertion that precedes it.
        said = [line for line in lines if not line.lstrip().startswith("#")]
        return "\n".join(said[-_LOG_LINES:])
