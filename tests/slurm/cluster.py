"""A Slurm cluster of one node on loopback, with its own MUNGE key, ports and slurm.conf."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import time

SEARCH_PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
PROGRAMS = ["slurmctld", "slurmd", "sbatch", "munged", "mungekey"]

# The node claims more than the machine may have, so that four shards run at once.
# cred_expire is also how long a requeued job waits.
CONFIGURATION = """\
ClusterName=bittrue
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
KillWait=5
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16384
PartitionName=normal Nodes=ALL Default=YES PriorityTier=1
PartitionName=urgent Nodes=ALL PriorityTier=2
"""


def missing_programs():
    return [name for name in PROGRAMS if not shutil.which(name, path=SEARCH_PATH)]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s until {what}")
        time.sleep(0.25)


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.ports = free_ports()
        # Nothing may lead a command to a cluster that the machine belongs to.
        theirs = ("SLURM", "SBATCH_", "SCANCEL_", "SCONTROL_", "SINFO_", "SQUEUE_")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(theirs)}
        self.env.update(PATH=SEARCH_PATH, SLURM_CONF=str(folder / "slurm.conf"))

    def start(self):
        folder = self.folder
        for name in ["state", "spool"]:
            (folder / name).mkdir(parents=True)
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                host=socket.gethostname().split(".")[0],
                ports=self.ports,
                user=getpass.getuser(),
                folder=folder,
            )
        )
        self.run("mungekey", "--keyfile", folder / "munge.key")
        # --force, because munged wants its socket where every user can reach it.
        self._daemon(
            "munged",
            "--foreground",
            "--force",
            f"--socket={folder}/munge.socket",
            *(f"--{kind}-file={folder}/munge.{kind}" for kind in ["key", "pid", "seed"]),
        )
        wait_until((folder / "munge.socket").exists, "munged listens", 20)
        self._daemon("slurmctld", "-D")
        self._daemon("slurmd", "-D")
        wait_until(lambda: self.run("sinfo", "-h", "-o", "%t") == "idle", "the node is up", 30)
        self.callback(self._cancel_jobs)

    def run(self, *command, **options):
        return subprocess.check_output(command, env=self.env, text=True, **options).strip()

    def job(self, job_id):
        """What `scontrol show job` says, as far as the values are single words."""
        words = self.run("scontrol", "show", "job", job_id).split()
        return dict(word.split("=", 1) for word in words if "=" in word)

    def _daemon(self, *command):
        with open(self.folder / f"{command[0]}.out", "w") as log:
            daemon = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        self.callback(self._stop, daemon)

    def _cancel_jobs(self):
        if jobs := self.run("squeue", "-h", "-o", "%F").split():
            self.run("scancel", *set(jobs))
            wait_until(lambda: not self.run("squeue", "-h"), "the jobs are cancelled", 30)

    @staticmethod
    def _stop(daemon):
        daemon.terminate()
        try:
            daemon.wait(10)
        except subprocess.TimeoutExpired:
            daemon.kill()
            daemon.wait()
