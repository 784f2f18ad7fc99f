import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bittrue


def script(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_the_order_of_the_search(tmp_path):
    site = tmp_path / "checkout/python"
    shutil.copytree(Path(bittrue.__file__).parent, site / "bittrue")

    def found(**env):
        code = "import bittrue, sys; sys.prefix = sys.argv[1]; print(bittrue.find_program())"
        command = [sys.executable, "-c", code, str(tmp_path / "env")]
        env = {"PATH": str(tmp_path / "bin"), **env}
        done = subprocess.run(
            command, cwd=site, env=env, capture_output=True, text=True, check=False
        )
        return (done.stdout or done.stderr).strip()

    assert "`./bt --version` builds it" in found()

    origin = script(tmp_path / "a clone/build/bin/bittrue")
    (site / "bittrue-0.dist-info").mkdir()
    url = json.dumps({"url": (tmp_path / "a clone").as_uri()})
    (site / "bittrue-0.dist-info/direct_url.json").write_text(url)
    assert found() == str(origin)

    for place in ("checkout/build/bin/bittrue", "env/bin/bittrue", "bin/bittrue"):
        program = script(tmp_path / place)
        assert found() == str(program)
    assert found(BITTRUE=str(origin)) == str(origin)


@pytest.mark.parametrize(
    "body, says",
    [
        (None, "which is not a program"),
        ("kill -KILL $$", "died of signal 9"),
        ("echo hello", "no JSON report of version 1"),
    ],
)
def test_a_program_that_is_not_bittrue(tmp_path, monkeypatch, body, says):
    if body:
        script(tmp_path / "other", body)
    monkeypatch.setenv("BITTRUE", str(tmp_path / "other"))
    with pytest.raises(bittrue.Error, match=says):
        bittrue.check("kernel.mlir")
