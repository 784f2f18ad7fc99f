"""From the arguments of this package's functions to the words of a command."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol, TypedDict, Union

from ._program import Call, File
from ._values import data_file, number_text


class Module(Protocol):
    """A module or operation of any build of MLIR's Python bindings."""

    @property
    def operation(self) -> Any: ...


Path = Union[str, "os.PathLike[str]"]
Ir = Union[Path, Module, File]
Engine = Literal["interp", "jit", "csim"]


class _KernelOptions(TypedDict, total=False):
    top: str | None
    max_steps: int | None
    jobs: int | None
    strict: bool


class _NativeOptions(_KernelOptions, total=False):
    opt: int | None
    hls_source: Path | None
    hls_include: Path | None
    timeout: float | None


class _TrialOptions(_KernelOptions, total=False):
    trials: int | None
    seed: int | None
    ranges: Mapping[str, tuple[Any, Any]] | None
    rtol: float | None
    atol: float | None


class RunOptions(_NativeOptions, total=False):
    engine: Engine | None


class CheckOptions(_NativeOptions, _TrialOptions, total=False):
    engines: Sequence[Engine] | None
    against: Ir | None
    pipeline: str | None
    compiler: str | None
    calls: int | None


class ProfileOptions(_TrialOptions, total=False):
    lcov: Path | None


class ScheduleOptions(_TrialOptions, total=False):
    engines: Sequence[Engine] | None
    calls: int | None
    hls_include: Path | None
    timeout: float | None


class CsimOptions(TypedDict, total=False):
    hls_include: Path | None
    timeout: float | None


def require_known(options: Mapping[str, Any], known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            raise TypeError(f"unknown option {name!r}; there are {', '.join(sorted(known))}")


def only(options: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: options[name] for name in names if name in options}


def named_outputs(answers: Any) -> dict[str, Any]:
    """A dictionary goes by port, a tuple is the results, and anything else the only result."""
    if isinstance(answers, Mapping):
        return dict(answers)
    if answers is None:
        return {}
    results = answers if isinstance(answers, tuple) else (answers,)
    return {f"ret{index}": result for index, result in enumerate(results)}


def _source(given: Ir, name: str, prefix: str = "") -> str | File:
    """Code has a brace or a line break, and a string with neither is a path."""
    if isinstance(given, File):
        return given
    if isinstance(given, os.PathLike) or (isinstance(given, str) and not {"{", "\n"} & set(given)):
        path = os.fspath(given)
        return prefix + (f"./{path}" if path.startswith("-") else path)
    if not isinstance(given, str) and not hasattr(given, "operation"):
        raise TypeError(f"expected text, a path or an MLIR module, not {type(given).__name__}")
    return File(name, str(given).encode(), prefix)


def file_of(ir: Ir) -> File:
    source = _source(ir, "kernel.mlir")
    if isinstance(source, File):
        return source
    with open(source, "rb") as file:
        return File(os.path.basename(source), file.read())


def _flags(name: str, value: Any) -> Iterator[str | File]:
    flag = "--" + name.replace("_", "-")
    if name == "ranges":
        for port, ends in value.items():
            low, high = ("" if end is None else number_text(end) for end in ends)
            yield f"--range={port}={low}:{high}"
    elif name == "engines":
        if not value:
            raise ValueError("engines is empty")
        yield f"{flag}={value if isinstance(value, str) else ','.join(value)}"
    elif name == "against":
        yield _source(value, "transformed.mlir", f"{flag}=")
    elif name == "hls_source":
        yield _source(value, "kernel.cpp", f"{flag}=")
    elif name == "strict":
        yield from [flag] if value else []
    elif value == "":
        # After a bare `--flag=` the program would take the next word for the value.
        raise ValueError(f"{name} is empty")
    else:
        yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def make_call(
    command: str,
    ir: Ir,
    inputs: Sequence[Any],
    options: Mapping[str, Any],
    expect: Any = None,
) -> Call:
    words = [command, _source(ir, "kernel.mlir")]
    for index, value in enumerate(inputs):
        words.append(data_file(f"arg{index}", value, f"--input=arg{index}="))
    for index, (port, value) in enumerate(named_outputs(expect).items()):
        words.append(data_file(f"expected{index}", value, f"--expect={port}="))
    for name, value in options.items():
        if value is not None:
            words.extend(_flags(name, value))
    return Call(tuple(words))
