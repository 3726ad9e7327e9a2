"""The code examples of the Goose guide, by its section, and the habits of programs written for it.

Those that the guide forbids either give cc's answer, here, or are in test_goose_refusals.py.
"""

from loop_harness import ALL, PAIRS, suite

RANGE = "(i = 0; i < n; i++) "
INNER = "for (j = 0; j < n; j++) "
DIFFERENCE = "for (k = 0; k < 3; k++) dx[k] = matrix[j][k] - matrix[i][k];"
SQUARE = "dx[0] * dx[0] + dx[1] * dx[1] + dx[2] * dx[2]"

GUIDE = {
    "3.1 all pairs": PAIRS
    + f"""if (i != j) {{ {DIFFERENCE} t = {SQUARE}; s = gs * b[i] * b[j] / (sqrt(t) * t);
          v[i][0] += s * dx[0]; v[i][1] += s * dx[1]; v[i][2] += s * dx[2]; }}""",
    "3.2 action and reaction": ALL
    + f"""for (j = i + 1; j < n; j++) {{ {DIFFERENCE} t = b[i] * b[j] / sqrt({SQUARE});
          v[i][0] += t * dx[0]; v[j][0] -= t * dx[0]; }}""",
    "3.3 a function and a scalar result": (
        "\n#pragma goose func\ndouble bell(double x) { double h; h = 1 / (1 + x * x); return h; }",
        f"FOR<loopcounter(i) result(s)> {RANGE}{{ t = (i + 0.5) / n; s += bell(t) / n; }}",
    ),
    "3.4 and 4.1 clauses, said twice": (
        'FOR<precision ("double") loopcounter(j, i) '
        + 'result(v[i][0..THREE-1],y[i]) precision("double")> '
        + f"""{RANGE}{{ for (k = 0; k < 3; k++) v[i][k] = 0; y[i] = 0;
              {INNER}{{ {DIFFERENCE} t = 1 / sqrt({SQUARE} + gs);
                        for (k = 0; k < 3; k++) v[i][k] += b[j] * t * dx[k]; y[i] -= t; }} }}"""
    ),
    "4.1.2 every kind of operand": (
        "FOR<ivar(a[0], a[order[i]]) ip(b[i]) jvar(*(a + j), whole.total) jp(sys->count) cvar(gs) "
        "shared_ro(&gs, b) private(t) njp_write(k) nip_pack(4) result(y)> "
        + f"{RANGE}{INNER}y[i] += (t = a[0] * a[order[i]]) + *(a + j) * whole.total * sys->count;"
    ),
    "4.2 a function with a loop": (
        """
#pragma goose func
static double root(double r) { int m; double x = 1;
    for (m = 0; m < 4; m++) x = x * (1.5 - 0.5 * r * x * x); return x; }""",
        ALL + "y[i] = root(b[i]) + cos(b[i]);",
    ),
    "5.1 assignments as values": ALL
    + "{ double small = 0.01; y[i] = z[i] = s = 0; v[i][0] = sqrt(t = b[i] + small) * t; }",
    "5.2 and 5.3 nested conditions": ALL
    + """{ t = 2 * b[i]; if (t > 2.5) y[i] = 0; else if (t > 1.5) y[i] = 2 - t; else y[i] = t * t;
           z[i] = t > 2.5 ? 0 : t > 1.5 ? 2 - t : t * t; }""",
    "5.4 each form of step": ALL
    + """for (k = 0; k <= 4; k = k + 2) for (count = 1; count < 9; count += 3)
             y[i] += a[k + count];""",
    "5.6.2 and 5.6.3 inputs written, results read": (
        f"FOR<ivar(z[i]) cvar(t) result(y[i])> {RANGE}{INNER}"
    )
    + "{ z[i] = t = a[j]; y[i] = 0.5 * (y[i] + t); y[i] = y[i] + 1; y[i] -= b[j]; }",
    "5.6.4 a result assigned in the inner loop": ALL + "{ " + INNER + "y[i] = a[j]; z[i] = 1; }",
    "5.6.5 results that start from a value": "for (i = 0; i < n; i++) y[i] = 7; "
    + PAIRS
    + "y[i] += a[j];",
    "5.6.7 both counters in one element": PAIRS + "y[i] += matrix[i][j];",
    "5.6.8 no padding of the inner loop": PAIRS + "y[i] += a[j] + b[i];",
}

HABITS = {
    "pragmas from macros and under #if 0": (
        """
#define DIGITS WIDE
#define WIDE "double"
#define EVERY _Pragma("goose parallel for result(v[i][0..DIM-1]) precision(DIGITS);") for
#define DIM 3
#if 0
#pragma goose parallel for nonsense(
#endif
""",
        "EVERY (i = 0; i < n * DIM / 4; i++) for (k = 0; k < DIM; k++) v[i][k] = a[0];",
    ),
}

pair, test_answer_is_that_of_cc = suite(GUIDE | HABITS)
