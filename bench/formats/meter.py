"""What a command costs, with every process that it starts.

This process adopts orphans and waits for them all, so the kernel's sum over its children misses none. Memory and
descriptors are sampled from /proc and added over the processes, so a page that two of them map counts twice.
"""

import ctypes
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
SAMPLE_SECONDS = 0.02


@dataclass
class Run:
    output: str = ""
    seconds: float = 0
    processor_seconds: float = 0
    megabytes: float = 0
    descriptors: int = 0


def descendants(parents: dict[int, int]) -> set[int]:
    """`parents` remembers each process's parent from one call to the next."""
    living = {int(name) for name in os.listdir("/proc") if name.isdigit()}
    for pid in living - parents.keys():
        with suppress(OSError, IndexError):
            parents[pid] = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    found: set[int] = set()
    generation = {os.getpid()}
    while generation:
        generation = {pid for pid, parent in parents.items() if parent in generation} - found
        found |= generation
    return found & living


def sample(run: Run, ended: threading.Event) -> None:
    """A process counts from its second sample, since between vfork and exec it shows its parent's memory."""
    parents: dict[int, int] = {}
    earlier: set[int] = set()
    while not ended.wait(SAMPLE_SECONDS):
        pages = descriptors = 0
        current = descendants(parents)
        for pid in current & earlier:
            with suppress(OSError, IndexError):
                pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
                descriptors += len(os.listdir(f"/proc/{pid}/fd"))
        earlier = current
        run.megabytes = max(run.megabytes, pages * resource.getpagesize() / 1e6)
        run.descriptors = max(run.descriptors, descriptors)


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*command: object) -> Run:
    """Ends this program if the command fails."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        sys.exit("this process cannot adopt orphans")
    words = [str(word) for word in command]
    run, ended = Run(), threading.Event()
    sampler = threading.Thread(target=sample, args=(run, ended), daemon=True)
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        before, start = seconds_of_children(), time.monotonic()
        sampler.start()
        status = subprocess.call(words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        run.seconds = time.monotonic() - start
        with suppress(ChildProcessError):
            while True:
                os.wait()
        ended.set()
        sampler.join()
        run.processor_seconds = seconds_of_children() - before
        output.seek(0)
        run.output = output.read()
        if status != 0:
            errors.seek(0)
            sys.exit(f"{errors.read()}{' '.join(words)} ended with status {status}")
    return run
