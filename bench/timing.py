"""Times rival programs in turn, so that a change in the machine's speed hits all of them."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

Timer = Callable[[], float]


@dataclass
class Comparison:
    """Seconds on one thread, and ours on two."""

    job: str
    peer: str
    peer_seconds: float
    seconds: float
    two_thread_seconds: float


def skip(reason: str) -> None:
    print(f"skipped: {reason}", file=sys.stderr)


def execute(*words: str | Path, threads: int = 1, cwd: Path | None = None) -> str:
    """Runs a command and returns what it wrote to stderr."""
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "SKEIN_DEVICE": "cpu"}
    result = subprocess.run(
        words,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        cwd=cwd,
        env=environment,
    )
    if result.returncode != 0:
        raise SystemExit(f"{words[0]} failed:\n{result.stderr}")
    return result.stderr


def whole_process(*words: str | Path, threads: int = 1, cwd: Path | None = None) -> Timer:
    def timer() -> float:
        start = time.perf_counter()
        execute(*words, threads=threads, cwd=cwd)
        return time.perf_counter() - start

    return timer


def compare(
    job: str, ours: Callable[[int], Timer], peers: Mapping[str, Timer], rounds: int
) -> Comparison:
    """Keeps each program's best time, and the best of the peers."""
    timers = [ours(1), ours(2), *peers.values()]
    times = [[timer() for timer in timers] for _ in range(rounds)]
    one, two, *others = map(min, zip(*times, strict=True))
    peer_seconds, peer = min(zip(others, peers, strict=True))
    return Comparison(job, peer, peer_seconds, one, two)


def native_flags() -> list[str]:
    """For the peers: this processor, held to AVX2 when SKEIN_VECTOR holds us to it."""
    if os.environ.get("SKEIN_VECTOR") == "avx2":
        return ["-march=native", "-mno-avx512f"]
    return ["-march=native", "-mprefer-vector-width=512"]
