"""Every op in docs/ops.md is in a kernel that a test runs."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
# The tests that run the kernels they hold. Those that only parse, lint or emit do not count.
RUNNING = (
    "semantics/programs/*.mlir",
    "semantics/vectors/*.mlir",
    "semantics/IntegerTest.cpp",
    "sim/csim/ProgramTest.cpp",
    "sim/csim/ScalarTest.cpp",
    "sim/jit/dialect/*Test.cpp",
    "cli/lifetimes.test",
    "cli/ops-*.test",
    "cli/prints.test",
    "cli/tosa-elementwise.test",
    "cli/tosa-float.test",
    "cli/tosa-lowering.test",
    "cli/tosa-network.test",
    "cli/tosa-quant.test",
    "cli/tosa-rescale.test",
)
# Comments, the lines of lit and FileCheck, and the tests of what C-sim emits or refuses.
IDLE = re.compile(r"//.*|^ *# .*|^[A-Z-]+:.*|^TEST\(CsimEmitter,(?s:.*?)^}$", re.MULTILINE)


def code(path):
    text = path.read_text()
    if path.suffix == ".test":
        text = text[text.index("//---") :]
    return IDLE.sub("", text).replace("hcl.", "allo.")


def main():
    table = (ROOT / "docs/ops.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", table, re.MULTILINE)
    ops = [f"{dialect}.{name}" for dialect, names in rows for name in re.findall("`(.*?)`", names)]
    assert ops, "docs/ops.md lists its ops in some other way"
    paths = [path for pattern in RUNNING for path in (ROOT / "tests").glob(pattern)]
    run = {op for path in paths for op in re.findall(r"(?<![!#\w])\w+(?:\.\w+)+", code(path))}

    faults = [f"no test runs {op}" for op in ops if op not in run]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
