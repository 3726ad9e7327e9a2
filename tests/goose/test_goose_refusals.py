"""A loop that cannot be compiled is refused with its file, line and reason."""

import pytest
from commands import BIN, run

TEMPLATE = """#include <stdio.h>
double a[99], b[99], m[99][99], s; int index_[99], n; volatile int shaky; long double wide;
double external(double); static double again(double x) {{ return x > 1 ? again(x / 2) : x; }}
union {{ int i; float f; }} both;
void f(void) {{ int i, j; double t = 0;
#pragma goose {pragma}
{loop}
}}
"""
ALL = "for (i = 0; i < n; i++) "


def refusal(tmp_path, loop, pragma="parallel for"):
    (tmp_path / "in.c").write_text(TEMPLATE.format(loop=loop, pragma=pragma))
    result = run(BIN / "goosecc", "-c", "in.c", cwd=tmp_path, status=1)
    assert not (tmp_path / "in.o").exists()
    return result.stderr


@pytest.mark.parametrize(
    "loop, reason",
    [
        (ALL + "a[i] = a[i + 1];", "may be the element that is written"),
        (ALL + "for (j = 0; j < n; j++) a[i] += a[j];", "may be the element that is written"),
        (ALL + "{ t += a[i]; b[i] = t; }", "value of 't' that an earlier one left"),
        (ALL + "{ if (a[i] > 0) t = 1; b[i] = t; }", "value of 't' that an earlier one left"),
        (ALL + "{ t = t; b[i] = t; }", "value of 't' that an earlier one left"),
        (ALL + "s *= a[i];", "only sums"),
        (ALL + "s = a[i] - s;", "only sums"),
        (ALL + "if (a[i] > s) s = a[i];", "only sums"),
        (ALL + "if (a[i] > 0) s += 1; else s = 0;", "only sums"),
        (ALL + "a[i] = b[index_[i]];", "not linear"),
        (ALL + "for (j = 0; j < n; j++) a[j] -= b[i];", "inner loop's counter"),
        (ALL + "for (j = i; j < n; j++) a[i] += b[j];", "range of 'j' changes"),
        (ALL + "{ a[i] = 0; i++; }", "changes its counter"),
        (ALL + "{ a[i] = 0; n--; }", "bound 'n' changes"),
        (ALL + 'printf("%d", i);', "'printf' is neither defined"),
        (ALL + "a[i] = external(b[i]);", "'external' is neither defined"),
        (ALL + "if (a[i] < 0) break;", "'break' is not supported"),
        (ALL + "if (a[i] < 0) return;", "'return' would end a loop early"),
        (ALL + "while (a[i] > 1) a[i] /= 2;", "is not supported"),
        (ALL + "a[i] = shaky;", "volatile"),
        (ALL + "a[i] = wide;", "long double"),
        (ALL + "a[i] = both.f;", "union"),
        (ALL + "{ static int calls; a[i] = calls++; }", "static"),
        (ALL + "{ double w[2] = {1, 2}; a[i] = w[n]; }", "index must be a constant"),
        (ALL + "{ float w = a[i]; b[i] = *(int *)&w; }", "as another type"),
        (ALL + "a[i] = missing;", "undeclared"),
        ("for (i = 1; i < n; i *= 2) a[i] = 0;", "change by a constant"),
        ("for (t = 0; t < 1; t += 0.1) s += t;", "must be integers"),
        ("for (i = 0; a[i]; i++) b[i] = 0;", "compare one counter with a bound"),
        ("for (;;) s++;", "needs a start, a test and a step"),
    ],
)
def test_loop_is_refused(tmp_path, loop, reason):
    message = refusal(tmp_path, loop)
    assert message.startswith("in.c:7: error: ")
    assert reason in message


def test_the_line_is_the_one_inside_a_called_function(tmp_path):
    assert "in.c:3: error: 'again' is recursive" in refusal(tmp_path, ALL + "a[i] = again(b[i]);")


@pytest.mark.parametrize(
    "pragma, loop, reason",
    [
        ("parallel for", "while (n) n--;", "followed by a 'for'"),
        ("parallel for", "#pragma omp for\n" + ALL + ";", "each would run all of it"),
        ("paralel for", ALL + ";", "expected '#pragma goose parallel for'"),
        ("parallel for reslt(s)", ALL + ";", "'reslt' is not supported"),
        ("parallel for result(s", ALL + ";", "balanced parentheses"),
        ('parallel for precision("half")', ALL + ";", '"half" is not supported'),
    ],
)
def test_pragma_is_refused(tmp_path, pragma, loop, reason):
    message = refusal(tmp_path, loop, pragma)
    assert message.startswith("in.c:6: error: ")
    assert reason in message
