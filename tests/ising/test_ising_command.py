import itertools
import json
from collections import Counter
from math import comb

import pytest
from commands import DEVICE, EXAMPLES, ON_GPU, THREADS, WIDTHS, run
from spins import ISING, TRIANGLE, as_csv, by_definition, dos, generate, random_instance, rows

INSTANCES = sorted((EXAMPLES / "ising").glob("*.edges"))


def test_there_are_ten_tables():
    assert len(INSTANCES) == 10


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("instance", INSTANCES, ids=lambda path: path.stem)
def test_tables_match_byte_for_byte(instance, width, tmp_path):
    for threads in THREADS:
        env = {"SKEIN_VECTOR": width, "OMP_NUM_THREADS": threads}
        run(ISING, "dos", instance, "-o", tmp_path / "out.csv", env=env)
        assert (tmp_path / "out.csv").read_bytes() == instance.with_suffix(".csv").read_bytes()


@pytest.mark.parametrize("method", ["points"] if ON_GPU else ["points", "enumeration"])
@pytest.mark.parametrize("text", [TRIANGLE, "0 0 0\n", "0 0 -3\n", "0 5 0\n", "0 1 1\n4 3 7\n"])
def test_small_cases_match_the_definition(tmp_path, text, method):
    assert dos(tmp_path, text, "--method", method).stdout == by_definition(text)


@pytest.mark.skipif(ON_GPU, reason="needs enumeration, which runs on the CPU")
def test_couplings_of_very_different_size(tmp_path):
    text = "0 1 1000000000\n1 2 -1\n2 3 999999937\n0 0 12345\n"
    assert dos(tmp_path, text).stdout == by_definition(text)


def test_little_gpu_memory_changes_no_byte():
    instance = EXAMPLES / "ising/pm-8x8.edges"
    result = run(ISING, "dos", instance, env={"SKEIN_GPU_MEMORY": "0.5"})
    assert result.stdout == instance.with_suffix(".csv").read_text()
    assert f" on {DEVICE}" in result.stderr


def test_many_free_spins_need_many_primes(tmp_path):
    text = "".join(f"{i} {i} 1\n" for i in range(700))
    expected = {(700 - 2 * up, 2 * up - 700): comb(700, up) for up in range(701)}
    assert dos(tmp_path, text).stdout == as_csv(expected)


def test_a_star_is_summed_from_its_leaves(tmp_path):
    expected = Counter()
    for hub, agree in itertools.product((1, -1), range(101)):
        expected[100 - 2 * agree, hub * (2 * agree - 99)] += comb(100, agree)
    assert dos(tmp_path, "".join(f"0 {i} 1\n" for i in range(1, 101))).stdout == as_csv(expected)


@pytest.mark.parametrize(
    "lines, columns, states",
    [(4, 4, 20524), (6, 6, 13172279424), (7, 6, 777714553240), (8, 8, 2627978003957146636)],
)
def test_published_counts_at_zero_energy_on_a_torus(tmp_path, lines, columns, states):
    """OEIS A364781."""
    text = "".join(
        f"{r * columns + c} {r * columns + (c + 1) % columns} 1\n"
        f"{r * columns + c} {(r + 1) % lines * columns + c} 1\n"
        for r in range(lines)
        for c in range(columns)
    )
    table = [line.split(",") for line in dos(tmp_path, text).stdout.split()[1:]]
    assert sum(int(count) for energy, _, count in table if energy == "0") == states


@pytest.mark.parametrize("seed", range(4))
def test_decimal_couplings_are_exact(tmp_path, seed):
    text = random_instance(2 * seed + 1)
    assert dos(tmp_path, text, "--method", "points").stdout == by_definition(text)


@pytest.mark.parametrize("instance", INSTANCES, ids=lambda path: path.stem)
def test_energy_only_is_the_sum_over_m(instance, tmp_path):
    expected = Counter()
    for line in instance.with_suffix(".csv").read_text().split()[1:]:
        expected[line.split(",")[0]] += int(line.split(",")[2])
    planar = instance.stem.startswith(("pm", "ferro", "diluted")) and "torus" not in instance.stem
    has_fields = any(a == b for a, b, *_ in map(str.split, instance.read_text().splitlines()))
    for method in ["points", "pfaffian"][: 1 + (planar and not has_fields)]:
        found = rows(tmp_path, "dos", instance.read_text(), "--energy-only", "--method", method)
        assert [(row["E"], int(row["count"])) for row in found] == list(expected.items())


@pytest.mark.parametrize(
    "lattice",
    ["square 7x9", "triangular 5x5 --periodic", "kagome 3x4", "cubic 3x3x4", "chimera 2x2"],
)
def test_the_numbering_changes_no_byte(tmp_path, lattice):
    words = (*lattice.split(), "--negative", "0.4", "--dilute", "0.1")
    plain, shuffled = generate(*words), generate(*words, "--shuffle")
    assert plain != shuffled
    assert dos(tmp_path, plain).stdout == dos(tmp_path, shuffled).stdout


def c60():
    """A truncated icosahedron has a site for each end of each edge of an icosahedron."""
    ring = [(n, (n + 1) % 5) for n in range(5)]
    edges = [(10, a) for a, _ in ring] + [(11, 5 + a) for a, _ in ring]
    edges += [e for a, b in ring for e in ((a, b), (5 + a, 5 + b), (a, 5 + a), (b, 5 + a))]
    ends = edges + [(b, a) for a, b in edges]
    return "".join(
        f"{i} {j} -1\n"
        for (i, (a, b)), (j, (c, d)) in itertools.combinations(enumerate(ends), 2)
        if (a, b) == (d, c) or a == c and (b, d) in ends
    )


def test_the_published_ground_states_of_c60(tmp_path):
    lowest = {"E": "-66", "count": "16000"}
    assert c60().count("\n") == 90
    assert rows(tmp_path, "ground", c60()) == [lowest]
    assert rows(tmp_path, "dos", c60(), "--energy-only", "--method", "pfaffian")[0] == lowest
    assert sum(int(r["count"]) for r in rows(tmp_path, "dos", c60()) if r["E"] == "-66") == 16000


def test_json_holds_the_same_table(tmp_path):
    found = json.loads(dos(tmp_path, TRIANGLE, "--json").stdout)
    assert found["spins"] == 3
    counts = {(row["E"], row["M"]): row["count"] for row in found["rows"]}
    assert as_csv(counts) == by_definition(TRIANGLE)


def test_output_errors(tmp_path):
    assert "No space" in dos(tmp_path, TRIANGLE, "-o", "/dev/full", status=1).stderr
    assert "cannot write" in dos(tmp_path, TRIANGLE, "-o", tmp_path / "no/out", status=1).stderr
    assert "overwrite" in dos(tmp_path, TRIANGLE, "-o", tmp_path / "in.edges", status=2).stderr
