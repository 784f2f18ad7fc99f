import json
import subprocess
import sys

FRONTEND = """
import os
from bittrue._serve import serve
seen = []
def compile_source(source):
    print("noise")
    seen.append(source)
    if source == b"die":
        os.abort()
    return {"ir": f"{len(seen)} {int(source)}"}
serve(compile_source, lambda: None)
"""


def run(monkeypatch, mode, given):
    monkeypatch.setenv("BITTRUE_FRONTEND", mode)
    command = [sys.executable, "-c", FRONTEND]
    return subprocess.run(command, input=given, capture_output=True, check=False)


def test_one_call_offers_to_stay(monkeypatch):
    reply = json.loads(run(monkeypatch, "", b"7").stdout)
    assert reply == {"version": 1, "serves": True, "ir": "1 7"}


def test_sources_leave_nothing_behind_and_a_death_ends_it(monkeypatch):
    sources = [b"7", b"x", b"8", b"die", b"9"]
    done = run(monkeypatch, "serve", b"".join(b"%010d%s" % (len(each), each) for each in sources))
    replies, rest = [], done.stdout
    while rest:
        end = 10 + int(rest[:10])
        replies.append(json.loads(rest[10:end]))
        rest = rest[end:]
    assert [each.get("ir") for each in replies] == ["1 7", None, "1 8"]
    assert replies[1]["error"].startswith("ValueError") and done.returncode == 1
