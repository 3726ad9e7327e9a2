"""Pair loops give cc's answer, by whichever method they get."""

import os
import random

import numpy as np
import pytest
from commands import ON_GPU, WIDTHS
from pair_harness import LAYOUTS, Programs, assert_close

DISTANCE = "r2 = apart(d, x[i], x[j]);"
PUSH = "for (k = 0; k < 3; k++) out[i][k] += f * d[k];"

# What each loop gets with as many sources as rows, and its text.
CASES = {
    "smoothing lengths": (
        "symmetric, culled",
        f"""PAIRS if (i != j) {{ {DISTANCE} r = sqrt(r2); double s = r / (h[i] + h[j]);
            f = q[j] / h[j] * (s > 1 ? 0 : (1 - s) * (1 - s)) / r; {PUSH} }}""",
    ),
    "nearest image, counts and a total": (
        "symmetric, culled",
        f"""PAIRS {{ r2 = 0; for (k = 0; k < 3; k++) {{ f = x[j][k] - x[i][k];
            d[k] = f > box / 2 ? f - box : f < -box / 2 ? f + box : f; r2 += d[k] * d[k]; }}
            if (r2 > 0 && r2 <= reach * reach) {{ f = q[j] * pow(r2, -1.5); {PUSH}
                counts[i]++; total += q[i] * r2; }} }}""",
    ),
    "two sets, and the last pair's values": (
        "packed, culled",
        """PAIRS { r2 = apart(d, x[order[i]], other[j]);
            if (r2 < reach * reach) { r = sqrt(r2); out[order[i]][0] += q[j] * r; } }
           total = r + r2 + j;""",
    ),
    "floats in a periodic box": (
        "symmetric, culled",
        """ROWS { float sum = 0; for (j = 0; j < m; j++) { float s = 0;
            for (k = 0; k < 3; k++) { float e = fx[i][k] - fx[j][k]; e -= rintf(e); s += e * e; }
            s = fmaxf(0, 1 - 50 * s); sum += s * s; } out[i][0] = sum; }""",
    ),
    "a table of kinds": (
        "symmetric, culled",
        f"""PAIRS {{ {DISTANCE} if (r2 < reach * reach && i != j)
            out[i][1] += table[kind[i]][kind[j]] * erfc(sqrt(r2)) / sqrt(r2); }}""",
    ),
    "one array under two names": (
        "symmetric",
        f"""PAIRS {{ r2 = apart(d, x[i], same[j]) + h[i] * h[i] + h[j] * h[j];
            f = q[j] / (r2 * sqrt(r2)); {PUSH} }}""",
    ),
    "the sign of a zero difference": (
        "symmetric",
        f"""PAIRS {{ {DISTANCE}
            out[i][0] += atan2(d[1], d[0]) * exp(-r2) * log(1 + r2) * cos(d[2]); }}""",
    ),
    "a cut-off that reaches most pairs": (
        "symmetric",
        f"PAIRS {{ {DISTANCE} if (r2 < 1) out[i][0] += sin(d[0]) / sqrt(1 + r2); }}",
    ),
}
LISTED = {
    "action and reaction": f"""ROWS for (j = i + 1; j < m; j++) {{ {DISTANCE}
        if (r2 > reach * reach) continue;
        f = q[i] * q[j] / (r2 + 1); total += f; counts[i]++; counts[j]++;
        for (k = 0; k < 3; k++) out[i][k] += f * d[k], out[j][k] -= f * d[k]; }}
        out[0][3] = f + r2 + j;""",
    "a recurrence over earlier neighbours": f"""ROWS for (j = 0; j < i; j++) {{ {DISTANCE}
        if (r2 <= reach * reach && kind[i] != kind[j]) out[i][0] = 0.5 * out[i][0] + j; }}""",
    "the nearest neighbour of some": """ROWS if (kind[i]) { r = 9; for (j = 0; j < m; j++) {
        r2 = apart(d, x[i], other[j]); if (r2 < h[j] * h[j] && r2 < r) r = r2, counts[i] = j; }
        out[i][0] = r; }""",
}
CULLED = [name for name, (method, _) in CASES.items() if "culled" in method and "table" not in name]


def tolerance(name):
    return 1e-5 if "floats" in name else 1e-12


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    names = CULLED if ON_GPU else CASES
    return Programs(tmp_path_factory.mktemp("pairs"), [CASES[name][1] for name in names])


@pytest.fixture(scope="module")
def listed_programs(tmp_path_factory):
    return Programs(tmp_path_factory.mktemp("listed"), LISTED.values())


on_cpu = pytest.mark.skipif(ON_GPU, reason="a GPU only culls")


@on_cpu
@pytest.mark.parametrize("name", CASES)
def test_answer_is_that_of_cc(programs, name):
    number = list(CASES).index(name)
    sizes = [(701, 701, layout) for layout in LAYOUTS]
    sizes += [(n, m, "uniform") for n, m in [(512, 512), (83, 83), (450, 613), (3, 30001), (21, 9)]]
    for n, m, layout in sizes:
        expected, _ = programs.run("cc", number, n, m, layout)
        for width in WIDTHS[:3]:
            for threads in "13":
                env = {"SKEIN_VECTOR": width, "OMP_NUM_THREADS": threads}
                found, trace = programs.run("goose", number, n, m, layout, **env)
                assert_close(found, expected, tolerance(name), (n, m, layout, env))
                if n == m > 500 and layout == "uniform":
                    assert trace.strip().endswith(CASES[name][0]), trace
                if n == 3 and threads == "3" and width != "portable" and "floats" not in name:
                    assert "threads: 1" not in trace, trace


@on_cpu
@pytest.mark.parametrize("name", LISTED)
def test_idle_trips_are_skipped(listed_programs, name):
    number = list(LISTED).index(name)
    for layout in LAYOUTS:
        expected, _ = listed_programs.run("cc", number, 3203, 3203, layout)
        for width, threads in zip(WIDTHS[:3], "313", strict=False):
            env = {"SKEIN_VECTOR": width, "OMP_NUM_THREADS": threads}
            found, trace = listed_programs.run("goose", number, 3203, 3203, layout, **env)
            assert_close(found, expected, 1e-12, (layout, env))
            assert "culled" in trace or layout != "uniform", trace


@on_cpu
@pytest.mark.parametrize("number", [0, 1, 5])
def test_results_repeat(programs, number):
    runs = [programs.run("goose", number, 3000, 3000, OMP_NUM_THREADS="5") for _ in range(4)]
    assert "threads: 5" in runs[0][1]
    assert len({results.tobytes() for results, _ in runs}) == 1


@pytest.mark.skipif(not ON_GPU, reason="needs a GPU")
@pytest.mark.parametrize("name", CULLED)
def test_a_gpu_culls(programs, name):
    """The size at which it starts to depends on the device."""
    number = CULLED.index(name)
    sizes = (1301, 5003, 39001)
    n = next(n for n in sizes if "culled" in programs.run("goose", number, n, n)[1])
    for layout in ("uniform", "lattice", "nan"):
        expected, _ = programs.run("goose", number, n, n, layout, SKEIN_DEVICE="cpu")
        assert_close(
            programs.run("goose", number, n, n, layout)[0], expected, tolerance(name), layout
        )


def test_strict_gives_the_bits_of_cc(tmp_path):
    cases = [CASES["one array under two names"][1]]
    if not ON_GPU:
        cases += [CASES["the sign of a zero difference"][1], "ROWS total += q[i] / 3;"]
    programs = Programs(tmp_path, cases, "--goose-strict")
    for number in range(len(cases)):
        expected, _ = programs.run("cc", number, 333, 700)
        for width in WIDTHS[:3]:
            env = {"SKEIN_VECTOR": width, "OMP_NUM_THREADS": "3"}
            found, trace = programs.run("goose", number, 333, 700, **env)
            np.testing.assert_array_equal(found, expected)
            assert ("sequential" in trace) == (number == 2)


@on_cpu
def test_reasons_are_given(programs, tmp_path):
    assert programs.report.count("symmetry each pair once") == len(CASES)
    assert "culling  no: a sum has no range in which it gets nothing" in programs.report
    cases = {
        "does more than sum": "PAIRS out[i][0] = 0.5 * out[i][0] + q[j];",
        "the same trips": "ROWS for (j = 0; j < i; j++) out[i][0] += q[j] * h[i];",
        "share too little": "PAIRS out[i][0] += exp(q[i] * h[j]) * (h[i] - h[j]);",
    }
    report = Programs(tmp_path, list(cases.values())).report
    for reason, lines in zip(cases, report.split("parallel loop over")[1:], strict=True):
        assert reason in lines


@on_cpu
def test_what_is_rounded_keeps_the_arithmetic_of_cc(tmp_path):
    case = """ROWS { f = 1 + i % 40; counts[i] = (int)(49 * f / (49 * box));
        counts[i] += (int)cbrt(f * f * f) + (int)log10(pow(10, i % 20));
        counts[i] += (int)(f * f / sqrt(f * f)); }"""
    tiny = "ROWS total += 1e-312 * i / (1e-310 * box);"
    programs = Programs(tmp_path, [case, tiny])
    for number in range(2):
        assert_close(*(programs.run(name, number, 999, 1)[0] for name in ("goose", "cc")), 1e-12, 0)


def random_case(seed):
    """Mixes signs, choices and functions in the ways that symmetry and culling reason about."""
    rng = random.Random(seed)

    def term(depth):
        if depth == 0:
            return rng.choice(
                ["d[0]", "d[1]", "-d[2]", "r2", "q[i]", "q[j]", "h[j]", "(q[i] - q[j])", "-0.25"]
                + ["(h[i] + h[j])", "(x[j][0] - x[i][0])", "reach", "kind[j]", "0.0"]
            )
        a, b, c = (term(rng.randrange(depth)) for _ in range(3))
        return rng.choice(
            [f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"(-({a}))", f"fabs({a})"]
            + [f"({a} / (1 + {b} * {b}))", f"fmax({a}, {b})", f"sin({a})", f"cos({a})"]
            + [f"(d[{rng.randrange(3)}] < {rng.choice(['0', '-reach', 'h[i]'])} ? {a} : {b})"]
            + [f"(d[0] > reach ? {a} : d[0] < -reach ? {b} : {c})", f"copysign({a}, -d[1])"]
        )

    def window():
        return rng.choice(
            ["(r2 < reach * reach ? 1 + r2 : 0)", "fmax(0, h[i] + h[j] - sqrt(r2))"]
            + ["(r2 >= h[j] * h[j] ? 0 : 1 / sqrt(r2 + 1))", "exp(-r2 * 2e4)"]
            + ["(fabs(d[0] - box * round(d[0] / box)) <= reach / 2 ? d[1] : 0)"]
        )

    sums = "".join(f"out[i][{k}] {rng.choice('+-')}= {window()} * {term(3)};" for k in range(2))
    guard = rng.choice(["", "if (i != j)", "if (r2 != 0)"])
    return f"PAIRS {{ {DISTANCE} {guard} {{ {sums} }} }}"


@on_cpu
@pytest.mark.parametrize("batch", range(int(os.environ.get("SKEIN_TEST_ROUNDS", "1"))))
def test_random_pair_loops(batch, tmp_path):
    cases = [random_case(seed) for seed in range(4 * batch, 4 * batch + 4)]
    programs = Programs(tmp_path, cases)
    for number, case in enumerate(cases):
        for layout in LAYOUTS:
            expected, _ = programs.run("cc", number, 601, 601, layout)
            found, trace = programs.run("goose", number, 601, 601, layout)
            assert "sequential" not in trace
            assert_close(found, expected, 1e-11, (case, layout, trace))
