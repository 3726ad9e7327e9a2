"""precision("quadruple") against exact fractions and long series."""

from decimal import Decimal, getcontext
from fractions import Fraction

import pytest
from commands import BIN, DEVICE, ON_GPU, WIDTHS, run

getcontext().prec = 70
POINTS = [0.001, 0.3, 0.75, 0.999]


def series(x, first, sign):
    """The sum of sign^m x^(2m + first) / (2m + first)!"""
    total, term = Decimal(0), x**first
    for power in range(first, 300, 2):
        total += term
        term *= sign * x * x / ((power + 1) * (power + 2))
    return total


def sin(x):
    return series(x, 1, -1)


def cos(x):
    return series(x, 0, -1)


# Each is given x / 3, which is no double. An inverse is checked by undoing it.
FUNCTIONS = {
    "(x * x - 1 / x) * 7 + sqrt(x)": lambda x: (x * x - 1 / x) * 7 + x.sqrt(),
    "exp(99 * x) + expm1(x)": lambda x: (99 * x).exp() + x.exp() - 1,
    "log(x) + log1p(x) + log10(x) * log2(x)": lambda x: (
        (x + x * x).ln() + x.log10() * x.ln() / Decimal(2).ln()
    ),
    "pow(x, x) * cbrt(x) * exp2(x) * hypot(x, 1)": lambda x: (
        x ** (x + Decimal(1) / 3) * 2**x * (x * x + 1).sqrt()
    ),
    "sin(40 * x) + 3 * cos(9 * x) + tan(x)": lambda x: (
        sin(40 * x) + 3 * cos(9 * x) + sin(x) / cos(x)
    ),
    "sinh(x) + cosh(x) * tanh(x)": lambda x: 2 * series(x, 1, 1),
    "sin(asin(x)) + cos(acos(x)) + tan(atan(x)) + 1": lambda x: 3 * x + 1,
    "sinh(asinh(x)) + cosh(acosh(x + 1)) + tanh(atanh(x))": lambda x: 3 * x + 1,
    "fmod(99 * x, 0.125) + (floor(1e20 + 9 * x) - 1e20) + (int)pow(2, 3 + 0 * x)": lambda x: (
        99 * x % Decimal(0.125) + int(9 * x) + 8
    ),
}

PROGRAM = """#include <math.h>
#include <stdio.h>
double points[] = {%s}, parts[4][%d][2], terms[9999];
int main(void)
{
    double sum = 1e-20, rows[2] = {0, 0};
#pragma goose parallel for precision("quadruple")
    for (int i = 0; i < 4; i++) { double x = points[i] / 3, y; %s }
    for (int i = 0; i < 9999; i++)
        terms[i] = i %% 3 == 2 ? 0.1 * i : (i %% 3 - 0.5) * 1e15 * (i / 3);
#pragma goose parallel for precision("quadruple")
    for (int i = 0; i < 9999; i++) sum += terms[i];
#pragma goose parallel for precision("quadruple")
    for (int i = 0; i < 2; i++) for (int j = 0; j < 9999; j++) rows[i] += terms[j];
    printf("%%a %%a\\n", sum, rows[1]);
    for (int i = 0; i < sizeof parts / sizeof(double); i++)
        printf("%%a\\n", ((double *)parts)[i]);
}
"""


@pytest.mark.parametrize("width", WIDTHS[:3])
def test_thirty_digits_are_right(width, program):
    result = run(program, env={"SKEIN_VECTOR": width, "SKEIN_TRACE": "1"})
    assert result.stderr.count(f": {DEVICE}") == 3
    numbers = [float.fromhex(word) for word in result.stdout.split()]
    exact = float(sum(Fraction(0.1 * i) for i in range(2, 9999, 3)))
    assert numbers[:2] == pytest.approx([exact, exact], rel=1e-15)
    parts = iter(numbers[2:])
    for point in POINTS:
        for formula, function in FUNCTIONS.items():
            found = Decimal(next(parts)) + Decimal(next(parts))
            assert abs(found / function(Decimal(point) / 3) - 1) < 1e-29, (formula, point)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quadruple")
    # A value is stored as its leading 51 bits and the rest.
    body = "".join(
        f"y = {formula}; x0 = ldexp(rint(ldexp(y, 50 - ilogb(y))), ilogb(y) - 50);"
        f"parts[i][{f}][0] = x0, parts[i][{f}][1] = y - x0;\n"
        for f, formula in enumerate(FUNCTIONS)
    )
    points = ", ".join(map(str, POINTS))
    (folder / "in.c").write_text(PROGRAM % (points, len(FUNCTIONS), "double x0;" + body))
    run(BIN / "goosecc", "--goose-arch", "all" if ON_GPU else "cpu", "in.c", cwd=folder)
    return folder / "a.out"
