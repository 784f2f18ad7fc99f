"""From the arguments of this package's functions to the words of a command."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._program import Call, File
from ._sources import Path, Sources, is_cpp, listed, words_of
from ._values import data_file, number_text

Engine = Literal["interp", "jit", "csim"]


class _KernelOptions(TypedDict, total=False):
    top: str | None
    rounding: str | None
    max_steps: int | None
    jobs: int | None
    strict: bool


class CppOptions(TypedDict, total=False):
    include_dirs: Path | Sequence[Path] | None
    defines: Mapping[str, str | float | None] | None
    depths: Mapping[str, int] | None
    hls_include: Path | None
    timeout: float | None


class _NativeOptions(_KernelOptions, CppOptions, total=False):
    opt: int | None
    hls_source: Path | Sequence[Path] | None


class _TrialOptions(_KernelOptions, total=False):
    trials: int | None
    seed: int | None
    ranges: Mapping[str, tuple[Any, Any]] | None
    rtol: float | None
    atol: float | None
    sqnr: float | None


class RunOptions(_NativeOptions, total=False):
    engine: Engine | None


class CheckOptions(_NativeOptions, _TrialOptions, total=False):
    engines: Sequence[Engine] | None
    against: Sources | None
    pipeline: str | None
    compiler: str | None
    layers: Path | None
    calls: int | None
    effort: float | None


class ProfileOptions(_TrialOptions, CppOptions, total=False):
    lcov: Path | None


class TuneOptions(_TrialOptions, CppOptions, total=False):
    same_class: float | None
    pin: str | Sequence[str] | None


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


def _by_port(values: Mapping[str, Any]) -> dict[str, Any]:
    """A dictionary in it has the members of a struct: `{"out": {"data": x}}` is `out.data`."""
    ports = {}
    for name, value in values.items():
        if isinstance(value, Mapping):
            ports.update({f"{name}.{member}": each for member, each in _by_port(value).items()})
        else:
            ports[name] = value
    return ports


def named_inputs(inputs: Sequence[Any]) -> dict[str, Any]:
    """A lone dictionary goes by port, and anything else by position."""
    if len(inputs) == 1 and isinstance(inputs[0], Mapping):
        return _by_port(inputs[0])
    return {f"arg{index}": value for index, value in enumerate(inputs)}


def named_outputs(answers: Any) -> dict[str, Any]:
    """A dictionary goes by port, a tuple is the results, and anything else the only result."""
    if isinstance(answers, Mapping):
        return _by_port(answers)
    if answers is None:
        return {}
    results = answers if isinstance(answers, tuple) else (answers,)
    return {f"ret{index}": result for index, result in enumerate(results)}


def _flags(name: str, value: Any, kernel: Sources) -> Iterator[str | File]:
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
        text = "against.cpp" if is_cpp(value) else "transformed.mlir"
        yield from words_of(value, text, f"{flag}=")
    elif name == "hls_source":
        yield from words_of(value, "source.cpp" if is_cpp(kernel) else "kernel.cpp", f"{flag}=")
    elif name == "include_dirs":
        yield from (f"-I{os.fspath(folder) or '.'}" for folder in listed(value))
    elif name == "defines":
        for macro, text in value.items():
            yield "-D"
            yield (
                macro
                if text is None
                else f"{macro}={int(text) if isinstance(text, bool) else text}"
            )
    elif name == "depths":
        yield from (f"--depth={port}={depth}" for port, depth in value.items())
    elif name == "pin":
        yield from (f"{flag}={each}" for each in ([value] if isinstance(value, str) else value))
    elif name == "strict":
        yield from [flag] if value else []
    elif value == "":
        # After a bare `--flag=` the program would take the next word for the value.
        raise ValueError(f"{name} is empty")
    else:
        yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def make_call(
    command: str,
    ir: Sources,
    inputs: Sequence[Any],
    options: Mapping[str, Any],
    expect: Any = None,
) -> Call:
    words = [command, *words_of(ir, "kernel.cpp" if is_cpp(ir) else "kernel.mlir")]
    for index, (port, value) in enumerate(named_inputs(inputs).items()):
        name = port if port.replace(".", "_").isidentifier() else f"input{index}"
        words.append(data_file(name, value, f"--input={port}="))
    for index, (port, value) in enumerate(named_outputs(expect).items()):
        words.append(data_file(f"expected{index}", value, f"--expect={port}="))
    for name, value in options.items():
        if value is not None:
            words.extend(_flags(name, value, ir))
    return Call(tuple(words))
