"""Each example program against a law of physics or an exact value."""

import math

import pytest
from commands import BIN, DEVICE, EXAMPLES, ON_GPU, run

# Calls an example's own marked loop on N bodies, and prints what should be zero.
PROBE = r"""
#define main example_main
#include "%s.c"
#undef main
enum { N = 50 };
static double x[N][3], v[N][3], m[N], h[N], a[N][3], b[N][3], c[N][3], d[N][3];
static double u[N + 2], w[N + 2];
#define SHOW(zero) printf("%%g\n", (double)(zero))
static double net(double (*force)[3], int by_mass)
{
    double sum = 0, size = 0;
    for (int i = 0; i < N; i++) {
        sum += (by_mass ? m[i] : 1) * force[i][1];
        size += (by_mass ? m[i] : 1) * fabs(force[i][1]);
    }
    return sum / size;
}
int main(void)
{
    for (int i = 0; i < N; i++) {
        m[i] = 1 + uniform(), h[i] = 0.2 + uniform() / 9;
        for (int k = 0; k < 3; k++)
            x[i][k] = uniform(), v[i][k] = uniform();
    }
    %s
}
"""

LAWS = {
    # Action equals reaction, and one body 2 away pulls with m / 4.
    "gravity": """gravity(N, x, m, 0.01, a, u); SHOW(net(a, 1));
        x[1][0] = x[0][0] + 2, x[1][1] = x[0][1], x[1][2] = x[0][2];
        gravity(2, x, m, 1e-30, a, u); SHOW(a[0][0] - m[1] / 4);""",
    # The jerk is the rate of change of the acceleration.
    "hermite": """hermite(N, x, v, m, 0.01, a, b, u); SHOW(net(a, 1)); SHOW(net(b, 1));
        for (int i = 0; i < N; i++) for (int k = 0; k < 3; k++) x[i][k] += 1e-5 * v[i][k];
        hermite(N, x, v, m, 0.01, c, d, u);
        SHOW((c[7][0] - a[7][0]) / (b[7][0] + d[7][0]) - 1e-5 / 2);""",
    # Nothing acts beyond the cut-off.
    "gravity_cutoff": """short_range(N, x, m, 1e-4, 0.3, a); SHOW(net(a, 1));
        x[1][0] = x[0][0] + 0.31; short_range(2, x, m, 1e-4, 0.3, a); SHOW(a[0][0]);""",
    # The well has depth epsilon, at 2^(1/6) sigma.
    "vdw": """lennard_jones(N, x, 0.001, 1, a, u); SHOW(net(a, 0));
        x[1][0] = x[0][0] + pow(2, 1 / 6.0), x[1][1] = x[0][1], x[1][2] = x[0][2];
        lennard_jones(2, x, 1, 3, a, u); SHOW(a[0][0]); SHOW(u[0] + u[1] + 3);""",
    "sph": "pressure_force(N, x, m, h, m, h, a); SHOW(net(a, 1));",
    # The mean of a parabola is the parabola plus 2 w.
    "mesh1d": """for (int i = 0; i < N + 2; i++) u[i] = i * i;
        smooth(N, u, 0.25, w); for (int i = 1; i <= N; i++) SHOW(w[i] - u[i] - 0.5);""",
}


def build_and_run(folder, source, *arguments):
    architecture = "--goose-arch=all" if ON_GPU else "--goose-arch=cpu"
    run(BIN / "goosecc", architecture, "-I", EXAMPLES / "goose", source, "-o", folder / "program")
    result = run(folder / "program", *arguments, env={"SKEIN_TRACE": "1"})
    assert f": {DEVICE}" in result.stderr and "sequential" not in result.stderr
    return result.stdout


def answers(folder, name, *arguments):
    lines = build_and_run(folder, EXAMPLES / f"goose/{name}.c", *arguments).splitlines()
    return {key: float(value) for key, value in map(str.split, lines)}


@pytest.mark.parametrize("name", LAWS)
def test_law_holds(name, tmp_path):
    (tmp_path / "probe.c").write_text(PROBE % (name, LAWS[name]))
    zeros = build_and_run(tmp_path, tmp_path / "probe.c").split()
    assert zeros and all(abs(float(zero)) < 1e-11 for zero in zeros), zeros


def test_midpoint_errs_by_its_leading_term(tmp_path):
    assert answers(tmp_path, "midpoint", 1000)["sum"] == pytest.approx(
        math.pi + 1 / 12e6, abs=1e-14
    )


def test_singleloop_is_exact(tmp_path):
    n = 19999 if ON_GPU else 1999999
    lines = build_and_run(tmp_path, EXAMPLES / "goose/singleloop.c", n).split()
    assert lines == ["sum", str(n * (n + 1) // 2), "squares", str(n * (n + 1) * (2 * n + 1) // 6)]


@pytest.mark.parametrize("points", [3, 200])
def test_gravperf_obeys_the_shell_theorem(tmp_path, points):
    assert max(answers(tmp_path, "gravperf", points, 20000).values()) < 1e-5


def test_pairwise_orders_the_precisions(tmp_path):
    error = answers(tmp_path, "pairwise", 2000)
    assert error["quadruple"] < 1.12e-16 < error["double"] < 1e-15
    assert 1e-8 < error["double-single"] < 1e-6 < 1e-3 < error["single"]


def test_s9_is_of_second_order(tmp_path):
    coarse, fine = (answers(tmp_path, "s9", 100, 0.25, steps) for steps in (256, 512))
    assert coarse["energy_error"] / fine["energy_error"] == pytest.approx(4, rel=0.1)
    assert fine["energy_error"] < 1e-5 and fine["momentum"] < 1e-15


def test_s8_keeps_energy_with_small_blocks(tmp_path):
    found = answers(tmp_path, "s8", 100, 0.25, 0.005)
    assert found["energy_error"] < 1e-6 and found["momentum"] < 1e-6 and found["mean_block"] < 50


def test_tree_is_near_the_direct_sum(tmp_path):
    found = answers(tmp_path, "tree", 2000, 3)
    assert 0 < found["force_error"] < 3e-3 and found["energy_error"] < 1e-4
    assert found["energy"] == pytest.approx(-0.25, rel=0.1)
