"""What is derived from the counts, against sums over every state."""

import math
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from commands import BIN, ROOT, run
from spins import TRIANGLE, all_states, dos, generate, ising, random_instance, rows

SEEDS = range(6)
GRID = ("-T", "0,0.3:2.1:0.9", "-H", "-0.5,0,1.3")


def chances(text, row):
    """The states, their energies and their chances at a row's T and h."""
    states, energies = all_states(text)
    energies = np.array(energies, float) - float(row["h"]) * states.sum(axis=1)
    above, temperature = energies - energies.min(), float(row["T"])
    weights = np.exp(-above / temperature) if temperature else 1.0 * (above < 1e-9)
    return states, energies, weights / weights.sum()


def assert_row(row, **expected):
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, 1e-9, 1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_thermodynamics(tmp_path, seed):
    text = random_instance(seed)
    found = rows(tmp_path, "thermo", text, *GRID)
    assert len(found) == 12
    for row in found:
        states, e, p = chances(text, row)
        n, m, t = states.shape[1], states.sum(axis=1), float(row["T"])
        entropy = -p[p > 0] @ np.log(p[p > 0])
        assert_row(
            row, free_energy=(p @ e - t * entropy) / n, energy=p @ e / n, entropy=entropy / n
        )
        assert_row(row, magnetisation=p @ m / n, abs_magnetisation=p @ abs(m) / n)
        if t > 0:
            assert_row(row, heat_capacity=p @ (e - p @ e) ** 2 / t**2 / n)
            assert_row(row, susceptibility=p @ (m - p @ m) ** 2 / t / n)
            assert_row(row, binder=1 - p @ m**4 / (p @ m**2) ** 2 / 3)


def test_a_long_chain_does_not_overflow(tmp_path):
    chain = generate("square", "1x2000")
    for row in rows(tmp_path, "thermo", chain, "--energy-only", "-T", "1e-300,0.01,1,1e9"):
        t = float(row["T"])
        per_bond = 1 + t * math.log1p(math.exp(-2 / t))
        assert_row(row, free_energy=-(1999 * per_bond + t * math.log(2)) / 2000)
        assert_row(row, energy=-1999 * math.tanh(1 / t) / 2000)


def test_a_stored_table_serves_as_well(tmp_path):
    text = random_instance(3)
    table = dos(tmp_path, text).stdout
    for subcommand in (["thermo", *GRID], ["zeros"], ["zeros", "-T", "1"]):
        name, *options = subcommand
        assert rows(tmp_path, name, table, *options) == rows(tmp_path, name, text, *options)
    backwards = "".join(",".join(line.split(",")[::-1]) + "\n" for line in table.split())
    assert rows(tmp_path, "thermo", backwards) == rows(tmp_path, "thermo", text)
    cut = "".join(table.splitlines(keepends=True)[:-1])
    assert "not whole" in ising(tmp_path, "thermo", cut, status=1).stderr


def test_the_map_has_a_column_for_each_field(tmp_path):
    listed = rows(tmp_path, "thermo", TRIANGLE, *GRID)
    mapped = rows(tmp_path, "thermo", TRIANGLE, *GRID, "--map", "entropy")
    assert [row[f"h={h}"] for row in mapped for h in (-0.5, 0, 1.3)] == [
        r["entropy"] for r in listed
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_order_parameters(tmp_path, seed):
    is_square = seed % 2
    text = generate("square", "3x3", "--negative", seed / 5) if is_square else random_instance(seed)
    for row in rows(tmp_path, "phase", text, *GRID):
        states, _, p = chances(text, row)
        n, pairs = states.shape[1], states.T * p @ states
        assert_row(row, uniform=math.sqrt(p @ states.sum(axis=1) ** 2) / n)
        assert_row(row, edwards_anderson=math.sqrt((pairs**2).sum()) / n)
        if is_square:
            assert_row(row, staggered=math.sqrt(p @ (states @ (-1) ** np.arange(n)) ** 2) / n)


@pytest.mark.parametrize(
    "negative, temperature, field, phase",
    [(0, 1, 0, "ferromagnet"), (1, 1, 0, "antiferromagnet"), (0.5, 0.1, 0, "spin glass")]
    + [(0, 5, 0, "paramagnet"), (0.5, 5, 0, "paramagnet"), (1, 0.5, 6, "ferromagnet")],
)
def test_phases(tmp_path, negative, temperature, field, phase):
    lattice = generate("square", "8x8", "--negative", negative)
    assert rows(tmp_path, "phase", lattice, "-T", temperature, "-H", field)[0]["phase"] == phase


@pytest.mark.parametrize("seed", SEEDS)
def test_ground_states_and_their_steps(tmp_path, seed):
    text = random_instance(seed)
    states, energies = all_states(text)
    levels = Counter(zip(map(Fraction, energies), states.sum(axis=1).tolist(), strict=True))
    (ground,) = rows(tmp_path, "ground", text)
    assert_row(ground, E=float(min(energies)), count=energies.count(min(energies)))
    steps = rows(tmp_path, "ground", text, "--steps")
    assert [row["h_to"] for row in steps[:-1]] == [row["h_from"] for row in steps[1:]]
    for row in steps:
        level = Fraction(row["E"]), int(row["M"])
        assert levels[level] == int(row["count"])
        for h in (Fraction(row["h_from_exact"] or -99), Fraction(row["h_to_exact"] or 99)):
            assert level[0] - h * level[1] == min(e - h * m for e, m in levels)


def test_ground_states_are_drawn_uniformly(tmp_path):
    text = generate("triangular", "3x3", "--periodic", "--negative", "1")
    states, energies = all_states(text)
    lowest = {
        "".join("-+"[s > 0] for s in state.tolist())
        for state in states[np.array(energies) == min(energies)]
    }
    drawn = Counter(
        row["state"] for row in rows(tmp_path, "ground", text, "--samples", 200 * len(lowest))
    )
    assert set(drawn) == lowest
    assert (
        sum((n - 200) ** 2 / 200 for n in drawn.values())
        < len(lowest) + 4 * (2 * len(lowest)) ** 0.5
    )


@pytest.mark.parametrize("state, excess", [("+-+", "0"), ("-1\n1\n1\n", "10"), ("1,0,0", "12")])
def test_a_state_against_the_ground(tmp_path, state, excess):
    (tmp_path / "state").write_text(state)
    (row,) = rows(tmp_path, "compare", TRIANGLE, "--state", "state")
    assert (row["ground_E"], row["excess"], row["is_ground_state"]) == (
        "-5",
        excess,
        "yes" if excess == "0" else "no",
    )


def test_histograms_against_the_table(tmp_path):
    text = generate("square", "3x4", "--negative", "0.5")
    levels = sorted(Counter(map(int, all_states(text)[1])).items())

    def compare(option, values):
        (tmp_path / "found").write_text("".join(f"{e} {value}\n" for e, value in values))
        return rows(tmp_path, "compare", text, option, "found")[0]

    shifted = [(e, math.log(n) + 7 + 0.1 * (-1) ** (e > 0)) for e, n in levels[1:-1]]
    row = compare("--log-histogram", [*shifted, (1000, 1)])
    assert_row(row, levels=len(levels), missed=2, impossible=1, lowest_E=levels[1][0])
    assert_row(row, rms_log_error=0.1, max_log_error=0.1)
    sample = [(e, n * math.exp(-0.7 * e)) for e, n in levels]
    row = compare("--histogram", sample)
    assert_row(row, beta=0.7, distance=0, ground_share=sample[0][1] / sum(n for _, n in sample))


def test_metropolis_steps_match_the_markov_chain(tmp_path):
    states, energies = all_states(TRIANGLE)
    e = np.array(energies, float)
    moves = (states @ states.T == 1) * np.minimum(1, np.exp((e[:, None] - e) / 3)) / 3
    moves += np.diag(1 - moves.sum(axis=1))
    above = e > e.min()
    expected = np.linalg.solve((np.eye(8) - moves)[above][:, above], np.ones(above.sum())).sum() / 8
    (row,) = rows(tmp_path, "compare", TRIANGLE, "--metropolis", "-T", 3, "--runs", 40000)
    assert row["reached"] == "40000"
    assert float(row["mean_steps"]) == pytest.approx(expected, 0.03)


def zeros_of(found, name):
    values = [complex(float(row[f"{name}_real"]), float(row[f"{name}_imag"])) for row in found]
    return np.repeat(values, [int(row["multiplicity"]) for row in found])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_zeros_multiply_to_the_partition_function(tmp_path, seed):
    text = random_instance(seed)
    states, energies = all_states(text)
    above = np.array(energies, float) - float(min(energies))
    step = math.gcd(*(round(4 * e) for e in above)) / 4
    fisher = zeros_of(rows(tmp_path, "zeros", text), "x")
    expected = (0.6 ** (above / step)).sum() / (above == 0).sum()
    assert np.prod(1 - 0.6 / fisher) == pytest.approx(expected, 1e-8)
    lee_yang = zeros_of(rows(tmp_path, "zeros", text, "-T", 1.5), "z")
    weights = np.exp(-above / 1.5) * 0.6 ** (states > 0).sum(axis=1)
    assert np.prod(1 - 0.6 / lee_yang) == pytest.approx(weights.sum() / weights[-1], 1e-8)


def test_a_ferromagnet_has_its_lee_yang_zeros_on_the_unit_circle(tmp_path):
    zeros = zeros_of(rows(tmp_path, "zeros", generate("square", "8x8"), "-T", "0.2,2.3,50"), "z")
    assert abs(zeros) == pytest.approx(np.ones(3 * 64), 1e-11)


@pytest.mark.parametrize(
    "of, column", [("thermo", "heat_capacity"), ("phase", "uniform"), ("ground", "energy")]
)
def test_averages_have_the_standard_error(tmp_path, of, column):
    texts = [generate("square", "4x4", "--negative", 0.5, "--seed", seed) for seed in range(5)]
    for seed, text in enumerate(texts):
        (tmp_path / f"{seed}").write_text(text)
    single, options = ("thermo", []) if of == "ground" else (of, ["-T", 1.5])
    values = [float(rows(tmp_path, single, t, *options)[0][column]) for t in texts]
    (row,) = rows(tmp_path, "average", texts[0], *"1234", "--of", of, *options)
    assert_row(row, **{column: np.mean(values), f"{column}_error": np.std(values, ddof=1) / 5**0.5})


@pytest.mark.parametrize(
    "words",
    [
        "thermo -T -1",
        "thermo -T 1:0:1",
        "thermo --map heat",
        "zeros -T 0",
        "compare",
        "thermo --energy-only -H 1",
    ],
)
def test_bad_options_are_refused(tmp_path, words):
    name, *options = words.split()
    assert not ising(tmp_path, name, TRIANGLE, *options, status=2).stdout


def test_the_documented_program_runs_on_the_library(tmp_path):
    manual = (ROOT / "docs/ising-library.md").read_text()
    (tmp_path / "use.c").write_text(re.search("```c\n(.*?)```", manual, re.DOTALL)[1])
    (command,) = re.findall("^    (cc .*)", manual, re.MULTILINE)
    run("sh", "-c", command, cwd=tmp_path, env={"SKEIN": str(BIN.parent)})
    (tmp_path / "in.edges").write_text(TRIANGLE)
    (row,) = rows(tmp_path, "thermo", TRIANGLE, "-T", 2)
    expected = f"1 states at E = -5\nheat capacity {float(row['heat_capacity']):.6f}\n"
    assert run(tmp_path / "use", tmp_path / "in.edges").stdout == expected
