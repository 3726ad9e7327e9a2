import re
import shutil

import pytest
from commands import BIN, run

GOOSECC = BIN / "goosecc"
SUM = """double NAME(int n)
{
    double sum = 0;
    int i;
#pragma goose parallel for \\
    result(sum)
    for (i = 1; i <= n; i++)
        sum += i;
    return sum;
}
"""
MAIN = """#include <stdio.h>
double first(int), second(int);
int main(void) { printf("%g %g %d\\n", first(100), second(10), __GOOSECC__); return 0; }
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "sum.c").write_text(SUM)
    (tmp_path / "main.c").write_text(MAIN)
    return tmp_path


@pytest.mark.parametrize("compiler", ["cc", "clang-22", "goosecc"])
def test_separate_compilation(project, compiler):
    if compiler == "clang-22" and not shutil.which("clang-22"):
        pytest.skip("clang-22 is not installed")
    options = {"cwd": project, "env": {"CC": compiler}}
    strict = ["-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O2"]
    run(GOOSECC, *strict, "-c", "sum.c", "main.c", "-DNAME=first", **options)
    run(GOOSECC, "-c", "-MMD", "sum.c", "-D", "NAME=second", "-o", "other.o", **options)
    run(GOOSECC, "main.o", "sum.o", "other.o", "--goose-arch", "cpu", **options)
    assert run(project / "a.out").stdout == "5050 55 1\n"
    assert (project / "other.d").read_text().split()[:2] == ["other.o:", "sum.c"]


C23 = """#include <stdio.h>
constexpr double SCALE = 0.5;
enum Kind : unsigned char { LOW, HIGH = 200 };
int main()
{
    double sum = 0, values[1'000] = {}, *none = nullptr;
#pragma goose parallel for result(sum)
    for (int i = 0; i < 1'000; i++) {
        constexpr int MASK = 0b11;
        static_assert(MASK == 3);
        auto x = SCALE * i + values[i];
        typeof(x) pair[2] = {};
        [[maybe_unused]] bool odd = i & 1 ? true : false;
        enum Kind kind = odd ? HIGH : LOW;
        switch (i & MASK) {
        case 0: pair[0] = 1; [[fallthrough]];
        case 1: double more = kind; pair[1] = more;
        }
        sum += x + pair[0] + pair[1] + (none == nullptr) + (none != nullptr ? *none : rsqrt(4.0));
    }
    printf("%.1f\\n", sum);
}
"""


def test_the_standard_is_that_of_the_compiler(project):
    (project / "new.c").write_text(C23)
    run(GOOSECC, "new.c", "-lm", cwd=project)
    assert run(project / "a.out").stdout == "301500.0\n"
    (project / "sum.c").write_text("typedef int bool;\n" + SUM.replace("int i;", "bool i;"))
    run(GOOSECC, "-std=c17", "sum.c", "main.c", "-DNAME=first", "-Dsecond=first", cwd=project)
    assert run(project / "a.out").stdout == "5050 55 1\n"


@pytest.mark.parametrize("kind, flags", [("int", []), ("", ["-std=gnu89"])])
def test_old_definitions_and_implicit_int(project, kind, flags):
    old = f"static {kind} half(x, y) {kind and 'int x;'} double y;\n"
    old += f"{{ register {kind} w = 2; return (x + y) / w; }}\n"
    (project / "sum.c").write_text(
        "#include <stddef.h>\n" + old + SUM.replace("+= i", "+= half(i, 1.0 * i)")
    )
    run(GOOSECC, *flags, "sum.c", "main.c", "-DNAME=first", "-Dsecond=first", cwd=project)
    assert run(project / "a.out").stdout == "5050 55 1\n"


def test_names_stay_text_and_no_files_are_left(project):
    name = 'odd "name" $(x) \\ %s.c'
    (project / name).write_bytes(SUM.replace("\n", "\r\n").encode("utf-8-sig"))
    (project / "tmp").mkdir()
    flags = ["-DNAME=first", "-Dsecond=first", "-o", "my program"]
    run(GOOSECC, name, "main.c", *flags, cwd=project, env={"TMPDIR": str(project / "tmp")})
    result = run(project / "my program", env={"SKEIN_TRACE": "1"})
    assert result.stdout == "5050 55 1\n"
    assert f"skein: {name}:7: " in result.stderr
    assert not list((project / "tmp").iterdir())


def test_code_that_only_gcc_understands_may_stand_beside_a_loop(project):
    nested = "int outer(int x) { int inner(void) { return x; } return inner(); }\n"
    (project / "sum.c").write_text("#include <stdatomic.h>\n" + nested + SUM)
    flags = ["-DNAME=first", "-Dsecond=first"]
    run(GOOSECC, "sum.c", "main.c", *flags, cwd=project, env={"CC": "gcc"})
    assert run(project / "a.out").stdout == "5050 55 1\n"


@pytest.mark.parametrize("before", ["#pragma goose", "    for (i"])
def test_an_openmp_pragma_on_the_same_loop_gives_way(project, before):
    pragma = "#pragma omp parallel for reduction(+ : sum)\n"
    (project / "sum.c").write_text(SUM.replace(before, pragma + before))
    flags = ["-DNAME=first", "-Dsecond=first", "-fopenmp", "-g3"]
    run(GOOSECC, "sum.c", "main.c", *flags, cwd=project)
    assert run(project / "a.out").stdout == "5050 55 1\n"


def test_compiler_errors_keep_the_users_lines(project):
    (project / "sum.c").write_text(SUM + "int broken = ;\n")
    assert "sum.c:11:" in run(GOOSECC, "-c", "sum.c", cwd=project, status=1).stderr


def test_bad_usage(project):
    assert "no input" in run(GOOSECC, status=2).stderr
    assert "'z80'" in run(GOOSECC, "--goose-arch=z80", "sum.c", cwd=project, status=2).stderr
    assert "overwrite" in run(GOOSECC, "sum.c", "-o", "./sum.c", cwd=project, status=2).stderr
    assert (project / "sum.c").read_text() == SUM


def test_a_program_refuses_a_missing_device(project):
    run(GOOSECC, "sum.c", "main.c", "-DNAME=first", "-Dsecond=first", cwd=project)
    result = run(project / "a.out", env={"SKEIN_DEVICE": "cuda:99"}, status=1)
    assert "cuda" in result.stderr.lower()


@pytest.mark.parametrize("encoding", ["shift_jis", "euc_jp"])
def test_japanese_comments(project, encoding):
    text = '/* 表示 */ char *title = "総和";\n' + SUM.replace("sum += i;", "sum += i; /* 加算ソ */")
    (project / "sum.c").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    run(GOOSECC, "sum.c", "main.c", "-DNAME=first", "-Dsecond=first", cwd=project)
    assert run(project / "a.out").stdout == "5050 55 1\n"


MAKEFILE = """CFLAGS = -O2 -g -MD -fPIC
program: main.o first.o libsecond.so
\t$(CC) -o $@ main.o first.o -L. -lsecond -Wl,-rpath,'$(CURDIR)'
libsecond.so: second.o
\t$(CC) -shared -o $@ $<
-include *.d
"""
CMAKE_LISTS = """cmake_minimum_required(VERSION 3.16)
project(sums C)
add_library(first STATIC first.c)
add_library(second SHARED second.c)
add_executable(program main.c)
target_link_libraries(program first second)
"""


@pytest.mark.parametrize("system", ["make", "cmake"])
def test_it_stands_in_for_cc_in_a_project(tmp_path, system):
    folder = tmp_path / "my project"
    folder.mkdir()
    files = {"Makefile": MAKEFILE, "CMakeLists.txt": CMAKE_LISTS, "main.c": MAIN, "sum.h": SUM}
    files |= {f"{n}.c": f'#define NAME {n}\n#include "sum.h"\n' for n in ("first", "second")}
    for name, text in files.items():
        (folder / name).write_text(text)
    command, output = ["make", "-j4", f"CC={GOOSECC}"], folder
    if system == "cmake":
        command, output = ["cmake", "--build", "out", "-j4"], folder / "out"
        options = [f"-DCMAKE_C_COMPILER={GOOSECC}", "-DCMAKE_BUILD_TYPE=RelWithDebInfo"]
        run("cmake", "-B", "out", *options, cwd=folder)
    run(*command, cwd=folder)
    result = run(output / "program", env={"SKEIN_TRACE": "1"})
    assert result.stdout == "5050 55 1\n" and result.stderr.count("sum.h:7: cpu") == 2

    # The kernel's own instructions belong to the line of the loop's body.
    lines = run("objdump", "--disassemble", "--line-numbers", output / "libsecond.so").stdout
    assert re.search(r"<skein_\w+_portable>:\n(.+\n)*?.*sum\.h:8\b", lines)

    (folder / "sum.h").write_text(SUM.replace("+= i", "+= 2 * i"))
    run(*command, cwd=folder)
    assert run(output / "program").stdout == "10100 110 1\n"
