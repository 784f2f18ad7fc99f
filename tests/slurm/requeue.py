"""requeue.py BITTRUE: examples/slurm on real Slurm gives what one undisturbed run gives.

Of four shards, one is killed and requeued, one is told that its time is up, and one is preempted.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from cluster import Cluster, missing_programs, wait_until

SUBMIT = Path(__file__).resolve().parents[2] / "examples/slurm/submit"
PREEMPTED, KILLED, OUT_OF_TIME = DISTURBED = 1, 2, 3
FLAGS = ["--programs", "80", "--engines", "interp", "--fault", "signed-compare"]
FLAGS += ["--compiler", ". ./compiler.sh", "--timeout", "300"]

# It changes nothing, but holds a shard on its first start, once that has saved a finding.
COMPILER = """\
shard=${SLURM_ARRAY_TASK_ID:-0}
if [ $shard != 0 ] && [ -z "${SLURM_RESTART_COUNT-}" ] &&
  grep -qs '"samples"' ./*/shard-$shard/campaign.json; then
  touch held-$shard
  sleep 300
fi
cat
"""


def listening_addresses(port):
    """As the kernel writes them, in hexadecimal."""
    tables = [path for path in map(Path, ["/proc/net/tcp", "/proc/net/tcp6"]) if path.exists()]
    rows = [line.split() for path in tables for line in path.read_text().splitlines()]
    return {r[1].split(":")[0] for r in rows if r[3] == "0A" and r[1].endswith(f":{port:04X}")}


def reproducers(campaign):
    return {path.name: path.read_text() for path in (campaign / "reproducers").iterdir()}


def disturb(cluster, work, campaign, array):
    wait_until(
        lambda: all((work / f"held-{shard}").exists() for shard in DISTURBED), "three shards hold"
    )
    for shard in DISTURBED:
        (ledger,) = json.loads((campaign / f"shard-{shard}/campaign.json").read_text())["ledgers"]
        assert not ledger["finished"] and 0 < ledger["begun"], ledger

    killed = f"{array}_{KILLED}"
    cluster.run("scancel", "--full", "--signal=KILL", killed)
    wait_until(
        lambda: cluster.job(killed)["JobState"] in ["CANCELLED", "FAILED"], "the shard is dead"
    )
    cluster.run("scontrol", "requeue", killed)

    # What --signal=B:USR1@120 sends.
    late = f"{array}_{OUT_OF_TIME}"
    cluster.run("scancel", "--batch", "--signal=USR1", late)
    wait_until(lambda: cluster.job(late)["Restarts"] == "1", "the shard requeues itself")

    wait_until(lambda: cluster.job(f"{array}_0")["JobState"] == "COMPLETED", "shard 0 ends")
    cluster.run("sbatch", "--partition=urgent", "--cpus-per-task=4", "--wrap=true", cwd=work)


def check(cluster, work, bittrue):
    loopback = f"{socket.htonl(socket.INADDR_LOOPBACK):08X}"
    for port in cluster.ports:
        assert listening_addresses(port) == {loopback}, listening_addresses(port)

    (work / "compiler.sh").write_text(COMPILER)
    campaign = work / "a 'b' $(touch ran)"
    cluster.env["BITTRUE"] = bittrue
    array, merge = cluster.run(SUBMIT, "4", campaign, *FLAGS, cwd=work).split()
    disturb(cluster, work, campaign, array)

    whole = subprocess.run(
        [bittrue, "fuzz", *FLAGS, "--jobs", "1", "--out", work / "one"],
        cwd=work,
        env=cluster.env,
        capture_output=True,
        text=True,
        check=False,
    )
    assert whole.returncode == 1 and "checked 80 programs" in whole.stdout, whole
    wait_until(lambda: not cluster.run("squeue", "-h"), "all jobs end")

    for shard in range(4):
        job = cluster.job(f"{array}_{shard}")
        assert job["JobState"] == "COMPLETED", job
        # The urgent job may also have met a shard on its second start.
        assert (job["Restarts"] != "0") == (shard in DISTURBED), job
        log = (campaign / f"shard-{shard}.log").read_text()
        assert "restart 0" in log and ("restart 1" in log) == (shard in DISTURBED), log
    assert "DUE TO PREEMPTION" in (campaign / f"shard-{PREEMPTED}.log").read_text()

    assert cluster.job(merge)["ExitCode"] == "1:0"
    report = (campaign / "report.txt").read_text().replace(f"{campaign}/all", f"{work}/one")
    assert report == whole.stdout, f"merged:\n{report}\none run:\n{whole.stdout}"
    assert reproducers(campaign / "all") == reproducers(work / "one") != {}
    assert not (work / "ran").exists()
    print(report.splitlines()[-1])


def main():
    if missing := missing_programs():
        print(f"skipped: {', '.join(missing)} not installed; `SLURM=1 ./bt test` installs them")
        return 77
    with tempfile.TemporaryDirectory() as name, Cluster(Path(name) / "slurm") as cluster:
        work = Path(name).resolve()
        try:
            cluster.start()
            check(cluster, work, os.path.abspath(sys.argv[1]))
        except Exception:
            for log in sorted([*work.glob("*/*.log"), *work.glob("slurm/munged.out")]):
                print(f"--- {log.name}", *log.read_text().splitlines()[-25:], sep="\n")
            raise
    return 0


if __name__ == "__main__":
    sys.exit(main())
