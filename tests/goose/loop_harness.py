"""Wraps marked loops in a program that prints everything they could have changed."""

import math

from commands import BIN, DEVICE, WIDTHS, run

PRELUDE = r"""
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
static unsigned long long seed;
static double uniform(void)
{
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(seed >> 11) / 9007199254740992.0;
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
}
static void show(void)
{
    printf("%.17g %d %.17g\n", gs, gi, whole.total);
    for (int i = 0; i < ROOM; i++)
        printf("%.17g %.17g %.17g %.17g %.17g f%.9g %d %d %d %.17g\n", y[i], z[i], v[i][0], v[i][1],
               v[i][2], fy[i], iy[i], bytes[i], shorts[i], bodies[i].force);
}
"""

SIZES = (0, 1, 7, 64, 131)


def program(cases):
    """Each case is (definitions, body); FOR stands for the pragma, and n is the size."""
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
    return text.replace("FOR ", "\n#pragma goose parallel for\nfor ") + (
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
        run("cc", "-w", folder / "cases.c", "-o", self.reference, "-lm")
        run(BIN / "goosecc", "--goose-arch=all", "-w", folder / "cases.c", "-o", self.goose)

    def check(self, number, parallel=True):
        expected = run(self.reference, number, *SIZES).stdout.split()
        for width in WIDTHS[:3]:
            env = {"SKEIN_VECTOR": width, "OMP_NUM_THREADS": "3", "SKEIN_TRACE": "1"}
            result = run(self.goose, number, *SIZES, env=env)
            assert not parallel or f": {DEVICE}" in result.stderr
            assert ("sequential" not in result.stderr) == parallel, result.stderr
            found = result.stdout.split()
            assert len(found) == len(expected)
            for position, (x, y) in enumerate(zip(found, expected, strict=True)):
                assert x == y or same_number(x, y), (width, position)
