"""Runs Skein's commands as a user would."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("SKEIN_BIN", ROOT / "build/bin"))
EXAMPLES = ROOT / "examples"


def run(*words, status=0, env=None, **options):
    """Runs a command and checks its exit status, unless that is None."""
    result = subprocess.run(
        [str(word) for word in words],
        capture_output=True,
        text=True,
        errors="replace",
        env={**os.environ, **(env or {})},
        timeout=600,
        **options,
    )
    assert status in (None, result.returncode), result.stderr
    return result


def _widths():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    needs = {
        "portable": set(),
        "avx2": {"avx2", "fma"},
        "avx512": {"avx512f", "avx512dq", "avx512vl", "avx512bw"},
        "avx512ifma": {"avx512vl", "avx512ifma"},
    }
    return [width for width, needed in needs.items() if needed <= flags]


def has_device(kind):
    command = next(BIN.iterdir())
    return kind == "cpu" or f"\n{kind}:0 " in run(command, "--list-devices").stdout


DEVICE = os.environ.setdefault("SKEIN_DEVICE", "cpu")
ON_GPU = DEVICE != "cpu"
# Widths and threads matter on the CPU only.
WIDTHS = _widths()[:1] if ON_GPU else _widths()
THREADS = "1" if ON_GPU else "13"
