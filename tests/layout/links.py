"""The README reaches every page, and each link leads to something that is installed."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def links(page):
    prose = re.sub(r"```.*?```|^    .*?$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def is_installed(path):
    examples = ROOT / "examples"
    return path in [*PAGES, *(ROOT / "docs").iterdir()] or (
        path.exists()
        and path.is_relative_to(examples)
        and not path.is_relative_to(examples / "ast")
    )


def main():
    faults = [
        f"{page.name} links to {target}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not is_installed(target) or (anchor and anchor not in anchors(target))
    ]
    listed = {target for target, _ in links(PAGES[0])}
    faults += [f"the README does not list {page.name}" for page in PAGES[1:] if page not in listed]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
