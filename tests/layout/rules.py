"""Every rule that the code names has a row in the table, and a test shows each row."""

import fnmatch
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
CODE = ("ir", "interp", "sim", "check", "fuzz/campaign", "fuzz/reduce")
NAMING = re.compile(
    r"(?:\.rule =|rule =|[sS]ite\(|Trap\{|\b(?:fail|exceed)\([\w.>-]+,|Finding::Kind::\w+,)"
    r'\s*"([a-z-]+)"'
)


def texts(folders, suffixes):
    for folder in folders:
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in suffixes and path != Path(__file__):
                yield path.read_text(errors="replace")


def main():
    table = re.findall(r"^\| `([a-z*-]+)` \|", (ROOT / "docs/rules.md").read_text(), re.MULTILINE)
    named = {rule for text in texts(CODE, (".h", ".cpp")) for rule in NAMING.findall(text)}
    assert len(named) > len(table) / 2, "the code names its rules in some other way"
    tests = texts(("tests", "python/tests"), (".test", ".mlir", ".cpp", ".py"))
    shown = {word for text in tests for word in re.findall(r"[a-z][a-z-]*", text)}

    faults = [
        f"{rule} is not in the table"
        for rule in sorted(named)
        if not any(fnmatch.fnmatch(rule, row) for row in table)
    ]
    faults += [f"no test shows {row}" for row in table if not fnmatch.filter(shown, row)]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
