"""A loop that cannot be compiled is refused with its file, line and reason."""

import re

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
WRITTEN = "may be the element that another iteration writes"
EARLIER = "value of 't' that an earlier one left"
ONLY = "only a sum, a product"


def refusal(tmp_path, loop, pragma="parallel for"):
    (tmp_path / "in.c").write_text(TEMPLATE.format(loop=loop, pragma=pragma))
    result = run(BIN / "goosecc", "-c", "in.c", cwd=tmp_path, status=1)
    assert not (tmp_path / "in.o").exists()
    return result.stderr


@pytest.mark.parametrize(
    "loop, reason",
    [
        (ALL + "a[i] = a[i + 1];", WRITTEN),
        (ALL + "a[i] = a[i] / a[0];", WRITTEN),
        ("for (i = n; i > 0; i--) a[i] = a[i + 4];", WRITTEN),
        (ALL + "for (j = 0; j < n; j++) a[i] += a[j];", WRITTEN),
        (ALL + "for (j = 0; j < i; j++) a[i] -= m[i][j] * a[j];", WRITTEN),
        (ALL + "for (j = 0; j < n; j++) a[i * n + j] = a[(i - 1) * n + j];", WRITTEN),
        (
            ALL + "for (j = i; j < n; j++) { a[j] -= b[i]; b[i] = a[i]; }",
            "another iteration|different iterations",
        ),
        (ALL + "for (j = 0; j < n; j++) a[j] = b[i];", "different iterations write the same"),
        (ALL + "for (j = 0; j < n; j++) a[j] *= b[i];", "another iteration|different iterations"),
        (ALL + "a[i / 2] = b[i];", "different iterations write the same"),
        (ALL + "{ t += a[i]; b[i] = t; }", EARLIER),
        (ALL + "{ if (a[i] > 0) t = 1; b[i] = t; }", EARLIER),
        (ALL + "{ t = t; b[i] = t; }", EARLIER),
        (ALL + "if (a[i] > 0) b[(int)t++] = a[i];", EARLIER),
        (ALL + "if (a[i] > t) { t = a[i]; s += 1; }", EARLIER),
        (ALL + "if (a[i] > t) { t = a[i]; b[i] = 1; }", EARLIER),
        (ALL + "if (a[i] < t) t = a[i]; else if (a[i] > s) s = a[i];", EARLIER),
        (ALL + "s = a[i] - s;", ONLY),
        (ALL + "s = s * 2 + a[i];", ONLY),
        (ALL + "if (a[i] > s) s = b[i];", ONLY),
        (ALL + "{ if (a[i] > s) s = a[i]; if (b[i] < s) s = b[i]; }", ONLY),
        (ALL + "if (a[i] > 0) s += 1; else s = 0;", ONLY),
        (ALL + "for (j = 9; m[i][j] > 0; j--) m[i][j - 1] = 1;", "cannot be checked beforehand"),
        (ALL + "{ a[i] = 0; i++; }", "changes its counter"),
        (ALL + "{ a[i] = 0; n--; }", "bound or the step changes"),
        (ALL + 'printf("%d", i);', "'printf' is neither defined"),
        (ALL + "a[i] = external(b[i]);", "'external' is neither defined"),
        (ALL + "if (a[i] < 0) break;", "'break' would end the marked loop"),
        (ALL + "if (a[i] < 0) return;", "'return' would end the marked loop"),
        (ALL + "{ goto end; end: a[i] = 0; }", "in place of 'goto'"),
        (ALL + "switch (i) { case 0: if (n) { case 1: a[i] = 1; } }", "directly in the braces"),
        (ALL + "a[i] = shaky;", "volatile"),
        (ALL + "a[i] = wide;", "long double"),
        (ALL + "a[i] = both.f;", "union"),
        (ALL + "{ static int calls; a[i] = calls++; }", "static"),
        (ALL + "{ double w[999]; w[n] = 1; a[i] = w[i]; }", "constant length of at most"),
        (ALL + "{ double w[2][2] = {1, 2, 3}; a[i] = w[1][0]; }", "braces of its own"),
        (ALL + "{ double u = 1, w = 2; a[i] = *(i % 2 ? &u : &w); }", "address of a variable"),
        (ALL + "{ float w = a[i]; b[i] = *(int *)&w; }", "as another type"),
        (ALL + "a[i] = missing;", "undeclared"),
        ("for (i = 1; i < n; i *= 2) a[i] = 0;", "by the same amount"),
        ("for (i = 1; i < n; i--) a[i] = 0;", "moves away"),
        ("for (t = 0; t < 1; t += 0.1) s += t;", "integer counter"),
        ("for (i = 0; a[i]; i++) b[i] = 0;", "integer counter"),
        ("for (;;) s++;", "integer counter"),
    ],
)
def test_loop_is_refused(tmp_path, loop, reason):
    message = refusal(tmp_path, loop)
    assert message.startswith("in.c:7: error: ")
    assert re.search(reason, message)


@pytest.mark.parametrize(
    "loop, culprit",
    [
        (ALL + "a[i] =   shaky;", "shaky"),
        ("\t" + ALL + "a[i] = BUFSIZ /* bytes */ + (int)wide ;", "wide"),
        (ALL + "a[i] = wide + BUFSIZ;", "wide"),
        (ALL + "a[i] = stdin != 0 && ferror(stdin);", "ferror"),
    ],
)
def test_a_caret_points_into_the_users_line(tmp_path, loop, culprit):
    _, line, caret = refusal(tmp_path, loop).splitlines()
    assert line == "    7 | " + loop
    assert line[caret.index("^") :].startswith(culprit)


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
        ('parallel for precision("single") precision("double")', ALL + ";", "keep one"),
        ('parallel for precision("half")', ALL + ";", '"half" is not supported'),
    ],
)
def test_pragma_is_refused(tmp_path, pragma, loop, reason):
    message = refusal(tmp_path, loop, pragma)
    assert message.startswith("in.c:6: error: ")
    assert reason in message
