"""Wraps marked loops in a program that prints everything they could have changed."""

import math
import re

import pytest
from commands import BIN, DEVICE, ON_GPU, WIDTHS, run

PRELUDE = r"""
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
enum { ROOM = 300, THREE = 3 };
struct body { double x[3]; float mass; char tag; double force; };
struct system { int count; struct body *bodies; double total; };
double a[ROOM], b[ROOM], y[ROOM], z[ROOM], v[ROOM][3], matrix[ROOM][ROOM], gs;
float fa[ROOM], fy[ROOM];
int ia[ROOM], iy[ROOM], gi;
unsigned char bytes[ROOM];
short shorts[ROOM];
struct body bodies[ROOM];
struct system whole, *sys = &whole;
double *nothing;
/* Quarters, on which arithmetic is exact; and numbers with ties, infinities and NaNs. */
double quarters[ROOM], odd[ROOM], out[ROOM][ROOM];
/* A permutation, indices that repeat, a sparse matrix, and neighbour lists that end in rubbish. */
int order[ROOM], pick[ROOM], first[ROOM + 1], column[ROOM * 9], near[ROOM][9], degree[ROOM];
int bins[20];
/* Rows that lie far apart and between each other. */
double *from[ROOM], *to[ROOM], static_rows[2 * ROOM][3];
struct node { double value; struct node *next; } nodes[ROOM];
static unsigned long long seed;
static double uniform(void)
{
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(seed >> 11) / 9007199254740992.0;
}
static void fill_indices(int n)
{
    static double (*heap_rows)[3];
    heap_rows = heap_rows ? heap_rows : malloc(1 << 20);
    for (int i = 0; i < ROOM; i++) {
        double (*rows)[3] = i % 3 ? static_rows : heap_rows, u = uniform();
        from[i] = rows[2 * i], to[i] = rows[2 * i + 1];
        for (int k = 0; k < 3; k++)
            from[i][k] = (int)(uniform() * 9), to[i][k] = k;
        quarters[i] = (int)(uniform() * 33) / 4.0 - 4;
        odd[i] = u < 0.03 ? NAN : u < 0.06 ? INFINITY : u < 0.09 ? -INFINITY : (int)(u * 9);
        order[i] = i * 77 % ROOM, pick[i] = uniform() * 40, degree[i] = uniform() * 10;
        first[i + 1] = first[i] + degree[i], bins[i % 20] = i;
        nodes[i] = (struct node){quarters[i], i % 7 ? &nodes[i / 2] : NULL};
        for (int k = 0; k < 9; k++)
            column[9 * i + k] = uniform() * n, near[i][k] = k < degree[i] ? uniform() * n : 1 << 30;
        for (int k = 0; k < ROOM; k++)
            out[i][k] = (i + 2 * k) % 5;
    }
}
static void fill(int n)
{
    seed = n, gs = 0.5, gi = 3;
    whole = (struct system){n, bodies, 2.5};
    for (int i = 0; i < ROOM; i++) {
        a[i] = uniform() - 0.5, b[i] = uniform() + 0.5, y[i] = uniform(), z[i] = uniform();
        fa[i] = uniform() + 0.5, fy[i] = uniform();
        ia[i] = (int)(uniform() * 200) - 100, iy[i] = i;
        bytes[i] = uniform() * 256, shorts[i] = uniform() * 60000 - 30000;
        bodies[i] = (struct body){{uniform(), uniform(), uniform()}, uniform(), i % 5, uniform()};
        for (int k = 0; k < 3; k++)
            v[i][k] = uniform();
        for (int k = 0; k < ROOM; k++)
            matrix[i][k] = uniform();
    }
    fill_indices(n);
}
static void show(void)
{
    printf("%.17g %d %.17g\n", gs, gi, whole.total);
    for (int i = 0; i < ROOM; i++) {
        double row = to[i][0] + 3 * to[i][1] + 7 * to[i][2] + bodies[i].x[2] + bodies[i].tag;
        for (int k = 0; k < ROOM; k++)
            row += out[i][k] * (k % 13 + 1);
        printf("%.17g %.17g %.17g %.17g %.17g f%.9g %d %d %d %.17g %.17g %d\n", y[i], z[i], v[i][0],
               v[i][1], v[i][2], fy[i], iy[i], bytes[i], shorts[i], bodies[i].force, row,
               bins[i % 20]);
    }
}
"""

SIZES = (0, 1, 7, 64, 131)
ALL = "FOR (i = 0; i < n; i++) "
PAIRS = ALL + "for (j = 0; j < n; j++) "
ARCHITECTURE = "--goose-arch=all" if ON_GPU else "--goose-arch=cpu"


def program(cases):
    """Each case is (definitions, body); FOR or FOR<clauses> is the pragma, and n the size."""
    text = PRELUDE
    for number, (definitions, body) in enumerate(cases):
        text += f"""{definitions}
static void case{number}(int n)
{{
    int i = -1, j = -2, k = -3, count = 4;
    double s = 1.5, t = 2.5, dx[3] = {{7, 8, 9}};
    {body}
    printf("%d %d %d %d %.17g %.17g %.17g\\n", i, j, k, count, s, t, dx[1]);
}}
"""
    calls = "".join(f"case{number}, " for number in range(len(cases)))
    return re.sub(r"FOR(?:<(.*?)>)? ", r"\n#pragma goose parallel for \1\nfor ", text) + (
        f"int main(int argc, char **argv) {{ void (*cases[])(int) = {{{calls}}};\n"
        "for (int w = 2; w < argc; w++) {\n"
        "fill(atoi(argv[w])); cases[atoi(argv[1])](atoi(argv[w])); show(); } }\n"
    )


def same_number(found, expected):
    tolerance = 1e-5 if expected.startswith("f") else 1e-11
    x, y = float(found.lstrip("f")), float(expected.lstrip("f"))
    both_nan = math.isnan(x) and math.isnan(y)
    return both_nan or math.isclose(x, y, rel_tol=tolerance, abs_tol=tolerance)


class Pair:
    """One program built by cc and by goosecc."""

    def __init__(self, folder, cases):
        (folder / "cases.c").write_text(program(cases))
        self.reference, self.goose = folder / "reference", folder / "goose"
        run("cc", "-w", "-fwrapv", folder / "cases.c", "-o", self.reference, "-lm")
        run(BIN / "goosecc", ARCHITECTURE, "-w", folder / "cases.c", "-o", self.goose)

    def check(self, number, parallel=True):
        expected = run(self.reference, number, *SIZES).stdout.split()
        for width in WIDTHS[:3]:
            env = {"SKEIN_VECTOR": width, "OMP_NUM_THREADS": "3", "SKEIN_TRACE": "1"}
            # PoCL takes seconds to optimise each kernel.
            env["POCL_EXTRA_BUILD_FLAGS"] = "-cl-opt-disable"
            result = run(self.goose, number, *SIZES, env=env)
            assert not parallel or f": {DEVICE}" in result.stderr, (number, result.stderr)
            assert ("sequential" not in result.stderr) == parallel, (number, result.stderr)
            found = result.stdout.split()
            assert len(found) == len(expected)
            for position, (x, y) in enumerate(zip(found, expected, strict=True)):
                assert x == y or same_number(x, y), (number, width, position, x, y)


def suite(parallel, sequential=None):
    """A test for each case, all of them built as one program."""
    cases = {**parallel, **(sequential or {})}

    @pytest.fixture(scope="module")
    def pair(tmp_path_factory):
        listed = [case if isinstance(case, tuple) else ("", case) for case in cases.values()]
        return Pair(tmp_path_factory.mktemp("loops"), listed)

    @pytest.mark.parametrize("name", cases)
    def test(pair, name):
        pair.check(list(cases).index(name), parallel=name in parallel)

    return pair, test
