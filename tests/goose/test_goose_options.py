"""The options of the Goose guide, its built-in function, and kernels that the user keeps."""

from pathlib import Path

import pytest
from commands import BIN, DEVICE, run

GOOSECC = BIN / "goosecc"
PROGRAM = """#include <stdio.h>
#ifndef SCALE
#define SCALE 3
#endif
double x[9] = {1, 2, 3}, m[9] = {1, 1}, pot[9] = {5}, grid[9][9], sum = 100;
int main(void)
{
    int i, j, n = 3;
    double d;
#pragma goose parallel for result(sum) CLAUSE
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {
            d = x[j] - x[i] + grid[i][j];
            pot[i] += SCALE * m[j] * d;
            sum += 1;
        }
    printf("%g %g\\n", pot[0], sum);
    return 0;
}
"""


@pytest.fixture
def build(tmp_path):
    def build(*flags, clause="", text=PROGRAM, status=0, env=None):
        """Gives the compiler's messages and the program's output."""
        (tmp_path / "in.c").write_text(text.replace("CLAUSE", clause))
        words = (GOOSECC, "--goose-arch=all", *flags, "in.c")
        messages = run(*words, cwd=tmp_path, status=status, env=env).stderr
        return messages, "" if status else run(tmp_path / "a.out").stdout

    return build


@pytest.mark.parametrize("flag", ["-v2", "--v2", "-verbose", "--verbose=2", "-v 2"])
def test_roles_are_shown(build, flag):
    messages, _ = build(*flag.split())
    first, *lines = messages.splitlines()
    assert first.startswith("in.c:11: parallel loop over i, inner loops over j; ")
    roles = {line.split()[0]: set(line.replace(",", "").split()[1:]) for line in lines}
    assert all("no:" in roles.pop(method) for method in ("packing", "symmetry", "culling"))
    assert roles == {
        "result": {"pot[i]", "sum"},
        "ivar": {"x[i]"},
        "jvar": {"x[j]", "m[j]"},
        "ijvar": {"grid[i][j]"},
        "cvar": {"n"},
        "private": {"d", "i", "j"},
    }


def test_flags_reach_the_compiler_and_linker(build, tmp_path):
    assert build("-v0", "-arch=sm_13") == ("", "8 109\n")
    assert build("-Wcc", "-O1 '-DSCALE=(2 + 2)'")[1] == "9 109\n"
    assert build("--Wld", "-Map=links -lm", env={"CFLAGS": "-g -DSCALE=5"})[1] == "10 109\n"
    assert "libskein" in (tmp_path / "links").read_text()
    assert "CFLAGS" in build(env={"CFLAGS": "'"}, status=2)[0]
    for flag in ("-version", "--version", "-help", "--help", "-h"):
        assert "goosecc" in run(GOOSECC, flag).stdout


@pytest.mark.parametrize("name", ["gdr", "amd", "nvidia"])
def test_each_architecture_has_its_macro(tmp_path, name):
    (tmp_path / "in.c").write_text("")
    result = run(GOOSECC, "-goose-arch", name, "-E", "-dM", "in.c", cwd=tmp_path)
    macros = {line.split()[1] for line in result.stdout.splitlines() if "GOOSE" in line}
    assert macros == {"__GOOSECC__", "__GOOSECC_VERSION__", f"__GOOSECC_ARCH_{name.upper()}__"}
    assert ("build for the CPU" in result.stderr) == (name == "gdr")


def test_results_start_from_zero_on_request(build):
    assert build("--goose-zero-results")[1] == "3 9\n"
    assert build("--goose-zero-results", text=PROGRAM.replace("n = 3", "n = 0"))[1] == "5 0\n"
    indirect = PROGRAM.replace("pot[i]", "pot[(int)x[i] - 1]")
    assert build("--goose-zero-results", text=indirect)[1] == "3 9\n"


@pytest.mark.parametrize("declaration", ["", "double rsqrt(double);"])
def test_rsqrt_is_built_in_unless_the_program_has_its_own(build, tmp_path, declaration):
    text = (
        declaration
        + "\n"
        + PROGRAM.replace("+= 1", "+= rsqrt(4)").replace("sum);", "sum + rsqrt(16));")
    )
    assert build("-Wall", "-Werror", text=text) == ("", "8 104.75\n")
    assert f": {DEVICE}" in run(tmp_path / "a.out", env={"SKEIN_TRACE": "1"}).stderr
    (tmp_path / "own.c").write_text("double rsqrt(double x) { return x; }")
    assert build("own.c", text=text)[1] == "8 152\n"


def triple_to_fivefold(path):
    text = path.read_text()
    assert "0x1.8p+1" in text
    path.write_bytes(text.replace("0x1.8p+1", "5.0").replace("\n", "\r\n").encode("utf-8-sig"))


@pytest.mark.parametrize(
    "flags, clause, name",
    [
        (["--goose-backannotate"], "", "goosetmp/in_0.kernel.c"),
        (["-goose-backannotate", "--goose-keep", "my kernels"], "", "my kernels/in_0.kernel.c"),
        ([], 'asmfile("tuned (1).c")', "tuned (1).c"),
    ],
)
def test_an_edited_kernel_is_used_and_never_lost(build, tmp_path, flags, clause, name):
    assert build(*flags, "-DSCALE=4", clause=clause)[1] == "9 109\n"
    assert build(*flags, clause=clause)[1] == "8 109\n"
    triple_to_fivefold(tmp_path / name)
    edited = (tmp_path / name).read_bytes()
    moved = "/* Moved down. */\n" + PROGRAM.replace("d = x[j] - x[i]", "d=x[j]-x[i]")
    assert build(*flags, "-MD", "-MF", "rules", clause=clause, text=moved)[1] == "10 109\n"
    assert name.replace(" ", "\\ ") in (tmp_path / "rules").read_text()
    assert build("--goose-keep", "my kernels")[1] == "8 109\n"
    for changed in (PROGRAM.replace("SCALE 3", "SCALE 4"), PROGRAM.replace("[9][9]", "[9][8]")):
        messages, _ = build(*flags, clause=clause, text=changed, status=1)
        assert messages.startswith("in.c:10: error: ") and "edited for another loop" in messages
    assert (tmp_path / name).read_bytes() == edited


def test_assembly_for_other_hardware_is_passed_over(build, tmp_path):
    (tmp_path / "old.vsm").write_text("vlen 4\n")
    messages, output = build(clause='asmfile("old.vsm")')
    assert "old.vsm is not a kernel" in messages and output == "8 109\n"
    assert (tmp_path / "old.vsm").read_text() == "vlen 4\n"


def test_a_kernel_that_was_edited_for_an_earlier_release_still_runs(tmp_path):
    """Its edit weighs each source by 5 where the loop says 3."""
    folder = Path(__file__).parent / "format_1"
    (tmp_path / "kernel.c").write_bytes((folder / "kernel.txt").read_bytes())
    source = (folder / "program.txt").read_text()
    (tmp_path / "in.c").write_text(source)
    (tmp_path / "edited.c").write_text(source.replace("3 * weight", "5 * weight"))
    run(GOOSECC, "--goose-arch=all", "in.c", "-o", "goose", cwd=tmp_path)
    run("cc", "edited.c", "-o", "cc", "-lm", cwd=tmp_path)
    assert run(tmp_path / "goose").stdout == run(tmp_path / "cc").stdout
