"""Wraps pair loops in a program that makes particles and writes out all that the loops change."""

import re

import numpy as np
from commands import BIN, run
from loop_harness import ARCHITECTURE

PRELUDE = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 40000 };
double x[ROOM][3], other[ROOM][3], q[ROOM], h[ROOM], out[ROOM][4], box = 1, reach = 0.125, total;
double table[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, (*same)[3] = x;
float fx[ROOM][3];
int kind[ROOM], order[ROOM], counts[ROOM];

/* A lattice has ties at the cut-off, and equal coordinates, on which arithmetic is exact. */
static void fill(int n, const char *layout)
{
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 3; k++) {
            x[i][k] = drand48(), other[i][k] = drand48();
            if (!strcmp(layout, "lattice"))
                x[i][k] = (i * 7 % 4096 >> 4 * k & 15) / 16.0 + (i >> 12) / 256.0;
            if (!strcmp(layout, "clumps"))
                x[i][k] = i % 50 ? 0.05 + 0.2 * (i % (k + 3)) + 0.1 * x[i][k] : 1e3 * x[i][k];
        }
        q[i] = drand48() - 0.3, h[i] = 0.03 + 0.05 * drand48();
        kind[i] = lrand48() % 3, order[i] = n - 1 - i, counts[i] = out[i][0] = i % 5;
    }
    if (!strcmp(layout, "nan"))
        x[n / 3][1] = NAN;
    if (!strcmp(layout, "infinity"))
        x[n / 3][2] = INFINITY;
    if (!strcmp(layout, "heavy"))
        q[n / 2] = INFINITY;
    if (!strcmp(layout, "twins"))
        memcpy(x[n / 2], x[n / 5], sizeof *x);
    for (int i = 0; i < 3 * n; i++)
        fx[i / 3][i % 3] = x[i / 3][i % 3];
}

static inline double apart(double *d, const double *a, const double *b)
{
    for (int k = 0; k < 3; k++)
        d[k] = a[k] - b[k];
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}
"""

MAIN = r"""
int main(int argc, char **argv)
{
    int n = atoi(argv[2]), m = atoi(argv[3]);
    FILE *file = fopen(argv[5], "wb");

    fill(n > m ? n : m, argv[4]);
    cases[atoi(argv[1])](n, m);
    for (int i = 0; i < n; i++)
        fwrite((double[]){out[i][0], out[i][1], out[i][2], out[i][3], counts[i], total},
               8, 6, file);
    return fclose(file);
}
"""

LAYOUTS = ("uniform", "lattice", "clumps", "nan", "infinity", "heavy", "twins")


class Programs:
    """One program built by cc and by goosecc. In a case, PAIRS loops over n rows and m sources."""

    def __init__(self, folder, cases, *flags):
        text = PRELUDE
        for number, body in enumerate(cases):
            text += f"static void case{number}(int n, int m)\n{{\n"
            text += f"int i, j, k; double d[3], r2, r, f;\n{body}\n}}\n"
        text = text.replace("PAIRS", "ROWS for (j = 0; j < m; j++)")
        text = re.sub("ROWS", "\n#pragma goose parallel for\nfor (i = 0; i < n; i++)", text)
        names = ", ".join(f"case{number}" for number in range(len(cases)))
        self.folder, source = folder, folder / "pairs.c"
        source.write_text(f"{text}void (*cases[])(int, int) = {{{names}}};\n{MAIN}")
        run("cc", "-O1", "-ffp-contract=off", source, "-o", folder / "cc", "-lm")
        goosecc = (BIN / "goosecc", ARCHITECTURE, "-v2", *flags)
        self.report = run(*goosecc, source, "-o", folder / "goose").stderr

    def run(self, name, number, n, m, layout="uniform", **env):
        """Gives a row of results for each particle, and how the loop ran."""
        path = self.folder / "results"
        result = run(
            self.folder / name, number, n, m, layout, path, env={"SKEIN_TRACE": "1", **env}
        )
        return np.fromfile(path).reshape(n, -1), result.stderr


def assert_close(found, expected, tolerance, context):
    """NaNs and infinities are in the same places, and the rest agree as the examples must."""
    finite = np.isfinite(expected)
    np.testing.assert_array_equal(found[~finite], expected[~finite], err_msg=str(context))
    sizes = np.where(finite, np.abs(expected), 0)
    allowed = tolerance * (sizes + np.sqrt(np.mean(sizes**2, axis=0)))
    wrong = ~(np.abs(np.where(finite, found, 0) - np.where(finite, expected, 0)) <= allowed)
    assert not wrong.any(), (context, np.argwhere(wrong)[0], found[wrong][0], expected[wrong][0])
