"""Choosing a GPU, the kernel cache, failures, and the checks that need other tools than a GPU."""

import ctypes
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_char_p, c_void_p
from ctypes.util import find_library
from pathlib import Path

import pytest
from commands import BIN, EXAMPLES, ROOT, has_device, run

sys.path.append(str(ROOT / "tests/transport"))
import nuclides  # noqa: E402
from models import Statepoint, mixed_model, prepare  # noqa: E402

STAND_INS = BIN.parent / "tests"
STAND_IN = {"LD_LIBRARY_PATH": f"{STAND_INS}/cuda_driver:{STAND_INS}/cuda_nvrtc"}
INSTANCE = EXAMPLES / "ising/pm-6x6.edges"
TABLE = INSTANCE.with_suffix(".csv").read_text()
OCLGRIND = next(Path("/usr/lib").glob("oclgrind/liboclgrind-rt-icd.so"), None)

pytestmark = pytest.mark.skipif(
    not shutil.which("g++") or len(list(BIN.iterdir())) < 3, reason="needs g++ and all commands"
)


def ising(device="cuda", instance=INSTANCE, status=0, **env):
    words = (BIN / "skein-ising", "dos", instance, "--device", device)
    return run(*words, env={**STAND_IN, **env}, status=status)


def build(folder, name, *flags, arch="all"):
    program = folder / f"{name}-{arch}{''.join(flags)}"
    run(BIN / "goosecc", "--goose-arch", arch, EXAMPLES / f"goose/{name}.c", *flags, "-o", program)
    return program


def test_devices_are_listed():
    for command in BIN.iterdir():
        listing = run(command, "--list-devices", env=STAND_IN).stdout
        assert listing.startswith("cpu (")
        assert "cuda:0 (stand-in): 3 compute units" in listing


@pytest.mark.skipif(bool(find_library("cuda")), reason="a real driver is installed")
def test_a_missing_driver_is_named(tmp_path):
    assert "CUDA: no driver found" in ising(status=1, LD_LIBRARY_PATH="").stderr
    program = build(tmp_path, "midpoint", arch="nvidia")
    assert "CUDA: no driver found" in run(program, env={"SKEIN_DEVICE": ""}, status=1).stderr
    assert "sum 3.14159" in run(program, env={"SKEIN_DEVICE": "cpu"}).stdout


def test_a_missing_device_is_named(tmp_path):
    assert "CUDA: there is no device 1" in ising("cuda:1", status=1).stderr
    assert "OpenCL: no " in ising("opencl", status=1, OCL_ICD_VENDORS=str(tmp_path)).stderr
    assert "sm_50, too old" in ising(status=1, STAND_IN_MAJOR="5").stderr
    assert "CUDA: too little memory" in ising(status=1, SKEIN_GPU_MEMORY="0.001").stderr
    program = build(tmp_path, "midpoint", arch="cpu")
    result = run(program, env={**STAND_IN, "SKEIN_DEVICE": "cuda"}, status=1)
    assert "built for the CPU only" in result.stderr


def test_a_device_newer_than_nvrtc_runs():
    assert ising(STAND_IN_MAJOR="15").stdout == TABLE


@pytest.mark.parametrize(
    "function",
    [
        "cuInit",
        "cuDeviceGetName",
        "cuDevicePrimaryCtxRetain",
        "cuCtxPushCurrent_v2",
        "cuMemAlloc_v2",
        "cuMemcpyHtoD_v2",
        "cuMemcpyDtoH_v2",
        "cuModuleGetFunction",
        "cuLaunchKernel",
        "cuMemFree_v2",
    ],
)
def test_a_failing_call_gives_no_result(function):
    result = ising(status=1, STAND_IN_FAILS=function)
    assert "CUDA: " in result.stderr
    assert not result.stdout


def test_auto_takes_a_real_gpu_only_for_a_big_job(tmp_path):
    assert " on cpu " in ising("auto").stderr
    bonds = [(s, s + 1) for s in range(196) if (s + 1) % 14] + [(s, s + 14) for s in range(182)]
    (tmp_path / "big").write_text("".join(f"{i} {j} 1\n" for i, j in bonds))
    # The failure shows which device was taken, without the wait.
    options = {"OMP_NUM_THREADS": "1", "STAND_IN_FAILS": "cuLaunchKernel"}
    assert "cuLaunchKernel failed" in ising("auto", tmp_path / "big", 1, **options).stderr

    gravity = build(tmp_path, "gravity")
    env = {**options, "SKEIN_DEVICE": "auto", "SKEIN_TRACE": "1"}
    assert "cpu (" in run(gravity, 2000, env={**env, **STAND_IN}).stderr
    assert "cuLaunchKernel failed" in run(gravity, 70000, env={**env, **STAND_IN}, status=1).stderr
    if not has_device("cuda"):
        assert "cpu (" in run(gravity, 70000, env=env).stderr


def test_the_cache(tmp_path):
    (tmp_path / "sources").mkdir()
    env = {"XDG_CACHE_HOME": str(tmp_path), "STAND_IN_SOURCES": str(tmp_path / "sources")}

    def compilations(**extra):
        before = len(list((tmp_path / "sources").iterdir()))
        assert ising(**{**env, **extra}).stdout == TABLE
        return len(list((tmp_path / "sources").iterdir())) - before

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: compilations(), range(3)))
    assert compilations() == 0
    (entry,) = (tmp_path / "skein").iterdir()
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-9], whole[:-999] + bytes([whole[-999] ^ 1]) + whole[-998:]):
        entry.write_bytes(damaged)
        assert (compilations(), compilations()) == (1, 0)
    assert compilations(STAND_IN_MAJOR="8") == 1
    assert compilations(XDG_CACHE_HOME="/proc/none") == 1
    (tmp_path / "skein").chmod(0o777)
    assert compilations() == 1


def run_every_kernel(folder, env, programs, size):
    """Returns all that the runs wrote to stderr."""
    results = [run(BIN / "skein-ising", "dos", EXAMPLES / "ising/pm-4x4.edges", env=env)]
    assert results[0].stdout == (EXAMPLES / "ising/pm-4x4.csv").read_text()
    for mode in ("eigenvalue", "fixed source"):
        model = prepare(folder / mode, mixed_model(mode, particles=70, batches=2))
        results.append(run(BIN / "skein-transport", cwd=model, env=env))
        assert Statepoint(model).tallies[6][0][0] > 0
    moderator, atom = folder / "continuous", nuclides.element(1, 0.3, 0.3, 0.3)
    nuclides.write_library(moderator, X=nuclides.scatterer(1, 2.0), photon_X=atom)
    shielding = nuclides.LOCAL_ELECTRONS + nuclides.line(3e6, "photon") + nuclides.line(1e6)
    shielding += """<mesh id="1" dimension="1 1 1" lower_left="0 0 0" upper_right="2 2 2"/>
        <weight_windows mesh="1" lower_ww_bounds="0.1" upper_ww_bounds="0.4"/>"""
    for settings, options in (("", []), (shielding, ["--detector", "d=0,0,1"])):
        text = nuclides.model(geometry=nuclides.shells(2), settings=settings)
        (moderator / "model.xml").write_text(text.replace("<batches>20", "<batches>1"))
        results.append(run(BIN / "skein-transport", "-n", 90, *options, cwd=moderator, env=env))
    results += [run(build(folder, *program), size, env=env) for program in programs]
    return "".join(result.stderr for result in results)


@pytest.mark.skipif(not OCLGRIND, reason="oclgrind is not installed")
def test_no_races_or_stray_accesses(tmp_path):
    env = {
        "SKEIN_DEVICE": "opencl",
        "OCL_ICD_VENDORS": str(OCLGRIND),
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_CHECK_API": "1",
        "OCLGRIND_COMPUTE_UNITS": "4",
        # Its interpreter lacks an intrinsic that inlining adds.
        "OCLGRIND_BUILD_OPTIONS": "-fno-inline",
    }
    messages = run_every_kernel(tmp_path, env, [["gauss"], ["midpoint"], ["mesh1d"]], 520)
    assert "Oclgrind Simulator" in messages
    assert not re.search("race|Invalid|divergence|error:|Error", messages), messages[:3000]


OTHER_CONSTRUCTS = """#include <math.h>
double x[9], y[9], *rows[9] = {x, x, x}, least; float f[9]; long l[9]; int n[9], where;
int main(void) {
#pragma goose parallel for precision("quadruple")
for (int i = 0; i < 3; i++) for (int j = 0; j < i; j++) {
    double r = pow(rows[j][i], asinh(x[j])) + atan2(tan(x[i]), cbrt(jn(i, x[j]))) + ilogb(x[j]);
    y[j] -= r, f[j] += r, l[j] += j, n[j]++;
    if (r < least) least = r, where = j; } }
"""


@pytest.mark.skipif(not find_library("nvrtc"), reason="the CUDA toolkit is not installed")
def test_real_nvrtc_is_called_correctly(tmp_path):
    env = {"LD_LIBRARY_PATH": f"{STAND_INS}/cuda_driver", "XDG_CACHE_HOME": str(tmp_path)}
    assert "cannot run a real image" in ising(status=1, **env).stderr


@pytest.mark.skipif(not find_library("nvrtc"), reason="the CUDA toolkit is not installed")
def test_every_kernel_compiles_for_sm_90(tmp_path):
    """Leaves each kernel's registers and spills in tests/registers.txt of the build."""
    (tmp_path / "sources").mkdir()
    env = {"XDG_CACHE_HOME": str(tmp_path), "STAND_IN_SOURCES": str(tmp_path / "sources")}
    env |= {**STAND_IN, "SKEIN_DEVICE": "cuda"}
    examples = sorted((EXAMPLES / "goose").glob("*.c"))
    programs = [[path.stem] for path in examples if "PEER_OPENMP" in path.read_text()]
    programs.append(["gravity", "-DSINGLE"])
    run_every_kernel(tmp_path, env, programs, 7)
    (tmp_path / "rest.c").write_text(OTHER_CONSTRUCTS)
    run(BIN / "goosecc", "--goose-arch=nvidia", "rest.c", cwd=tmp_path)
    run(tmp_path / "a.out", env=env)

    sources = sorted((tmp_path / "sources").iterdir(), key=lambda path: path.stat().st_mtime_ns)
    titles = [
        "skein-ising",
        *(f"skein-transport, {kind}" for kind in ("groups", "continuous", "shielding")),
    ]
    titles += [*map(" ".join, programs), "other constructs"]
    report = ""
    for title, source in zip(titles, sources, strict=True):
        log = compile_with_nvrtc(source.read_bytes())
        pattern = r"entry function '(\w+)'.*?(\d+) bytes spill stores.*?Used (\d+) registers"
        kernels = re.findall(pattern, log, re.DOTALL)
        assert len(kernels) == source.read_text().count("\nKERNEL ")
        for kernel, spills, registers in kernels:
            report += f"{title}: {kernel}: {registers} registers, {spills} bytes spilled\n"
    (STAND_INS / "registers.txt").write_text(report)


def compile_with_nvrtc(source):
    nvrtc, program = ctypes.CDLL(find_library("nvrtc")), c_void_p()
    assert nvrtc.nvrtcCreateProgram(byref(program), source, b"kernel.cu", 0, None, None) == 0
    fuses = b"--fmad=true" if b"SKEIN_FUSES 1" in source else b"--fmad=false"
    options = [b"--gpu-architecture=sm_90", b"--std=c++17", fuses, b"--ptxas-options=-v"]
    status = nvrtc.nvrtcCompileProgram(program, len(options), (c_char_p * len(options))(*options))
    log = ctypes.create_string_buffer(1 << 22)
    nvrtc.nvrtcGetProgramLog(program, log)
    assert status == 0, log.value.decode()
    return log.value.decode()
