"""Kills a publisher at random moments, and checks what a reader would find: python -m benchmarks.kills [KILLS]."""

import fcntl
import hashlib
import itertools
import os
import random
import signal
import sys
import tempfile
import time
from datetime import UTC, date, datetime
from pathlib import Path

from reporting.publish.folder import ReportFolder
from reporting.publish.lock import LOCK, locked
from reporting.publish.manifest import mismatches
from reporting.results.manifest import Fingerprint, Gist, Manifest, read_manifest


def publish(path, number):
    """Alternate runs have different files, so links come and go as well."""
    names = ["report.html", "results.json", "model.json", *(["report.pdf", "segments/a/report.pdf"] * (number % 2))]
    files = {name: f"{name} of run {number}\n".encode() * 2000 for name in names}
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = Manifest(
        created=datetime.now(UTC),
        inputs=Fingerprint(config="", data=[], templates="", version="", as_of=None),
        versions={},
        exit_code=0,
        summary=Gist(title="", as_of=date.today(), auc=None, worst_finding=None),
        outputs=hashes,
    )
    with locked(path):
        ReportFolder(path).publish(files, manifest)


def is_torn(path):
    visible = {file.name for file in path.glob("[!.]*.*") if file.exists()} - {"manifest.json"}
    return bool(mismatches(path) or visible - set(read_manifest(path).outputs))


def main(kills):
    chance = random.Random(0)
    torn = 0
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "report")
        publish(path, 0)
        for kill in range(kills):
            publishers = []
            for offset in range(1 + kill % 2):  # Every other time, two publish at once.
                if not (child := os.fork()):
                    for number in itertools.count(kill * 1000 + offset * 501):
                        publish(path, number)
                publishers.append(child)
            time.sleep(chance.uniform(0.002, 0.05))
            for child in publishers:
                os.kill(child, signal.SIGKILL)
                assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "the publisher failed before it was killed"
            with (path / LOCK).open("ab") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Raises if the lock is stuck.
            torn += is_torn(path)
        runs = list((path / "history").iterdir())
        torn += sum(map(is_torn, runs))
    print(f"{kills} kills during {len(runs)} publications: {torn} torn, and no stuck lock")
    return torn


if __name__ == "__main__":
    sys.exit(bool(main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)))
