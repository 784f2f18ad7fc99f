"""Holds the includes to the layout of docs/architecture.md."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
APART = {"fuzz", "bench"}


def folders():
    """In the order of the manual's table."""
    table = (ROOT / "docs/architecture.md").read_text().split("| Folder | Job |")[1]
    return re.findall(r"^\| `(\w+)/` \|", table.split("\n\n")[0], re.MULTILINE)


def includes(order):
    for folder in order:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in (".h", ".cpp"):
                for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
                    if Path(name).parts[0] in order:
                        yield path.relative_to(ROOT).parts, Path(name).parts


def faults(order, edges):
    subfolders = {}
    for user, used in edges:
        if order.index(used[0]) > order.index(user[0]) or {user[0], used[0]} == APART:
            yield f"{'/'.join(user)} may not include {'/'.join(used)}"
        # A program's entry point stands above all of its folder.
        elif min(len(user), len(used)) > 2 and user[:2] != used[:2] and user[-1] != "Main.cpp":
            subfolders.setdefault("/".join(user[:2]), set()).add("/".join(used[:2]))
    try:
        TopologicalSorter(subfolders).prepare()
    except CycleError as error:
        yield "these include each other: " + ", ".join(error.args[1][1:])


def main():
    order = folders()
    edges = list(includes(order))
    assert {user[0] for user, _ in edges} == set(order), "a folder of the table has no code"
    up = (("ir", "A.cpp"), ("check", "Check.h"))
    around = (("check", "compare", "A.cpp"), ("check", "explain", "Cause.h"))
    for wrong in (up, around):
        assert list(faults(order, [*edges, wrong])), f"{wrong} goes unnoticed"
    found = list(faults(order, edges))
    print("\n".join(found))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
