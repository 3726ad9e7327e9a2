"""What all three commands share."""

import platform
import re

import pytest
from commands import BIN, run

COMMANDS = [n for n in ("goosecc", "skein-ising", "skein-transport") if (BIN / n).exists()]
SOLVERS = [name for name in COMMANDS if name != "goosecc"]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_and_version(name):
    assert "Usage" in run(BIN / name, "--help").stdout
    assert re.fullmatch(rf"{name} \d+\.\d+\.\d+\n", run(BIN / name, "--version").stdout)


@pytest.mark.parametrize("name", SOLVERS)
def test_bad_usage_has_status_2(name):
    assert "--nonsense" in run(BIN / name, "--nonsense", status=2).stderr
    assert "unknown device" in run(BIN / name, "--device", "tpu", status=2).stderr
    assert "avx2" in run(BIN / name, env={"SKEIN_VECTOR": "mmx"}, status=2).stderr


@pytest.mark.parametrize("name", SOLVERS)
def test_a_missing_device_is_an_error(name):
    assert "cuda" in run(BIN / name, "--device", "cuda:99", status=1).stderr.lower()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="looks for x86 instructions")
@pytest.mark.parametrize("name", ["goosecc", "skein-transport", "../lib/libskein.a"])
def test_the_build_machine_does_not_leak_into_scalar_code(name):
    if not (BIN / name).exists():
        pytest.skip(f"{name} is not built")
    for function in run("objdump", "-d", BIN / name).stdout.split("\n\n"):
        title = function.partition("\n")[0]
        # The loader picks such a clone only on a processor that can run it.
        assert title.endswith(".avx2>:") or not re.search(r"%[yz]mm|\svfmadd", function), title
