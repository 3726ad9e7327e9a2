import itertools
from collections import Counter
from math import comb

import pytest
from commands import BIN, DEVICE, EXAMPLES, ON_GPU, THREADS, WIDTHS, run

ISING = BIN / "skein-ising"
INSTANCES = sorted((EXAMPLES / "ising").glob("*.edges"))
TRIANGLE = "0 1 1\n1 2 -2\n0 2 3\n2 2 1\n"


def dos(tmp_path, text, *options, status=0):
    path = tmp_path / "in.edges"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return run(ISING, "dos", path, *options, status=status)


def by_definition(text):
    terms = [tuple(map(int, line.split())) for line in text.splitlines()]
    counts = Counter()
    for s in itertools.product((1, -1), repeat=1 + max(max(i, j) for i, j, _ in terms)):
        counts[-sum(v * s[i] * (s[j] if i != j else 1) for i, j, v in terms), sum(s)] += 1
    return as_csv(counts)


def as_csv(counts):
    return "E,M,count\n" + "".join(f"{e},{m},{n}\n" for (e, m), n in sorted(counts.items()))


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
    "rows, columns, states",
    [(4, 4, 20524), (6, 6, 13172279424), (7, 6, 777714553240), (8, 8, 2627978003957146636)],
)
def test_published_counts_at_zero_energy_on_a_torus(tmp_path, rows, columns, states):
    """OEIS A364781."""
    text = "".join(
        f"{r * columns + c} {r * columns + (c + 1) % columns} 1\n"
        f"{r * columns + c} {(r + 1) % rows * columns + c} 1\n"
        for r in range(rows)
        for c in range(columns)
    )
    table = [line.split(",") for line in dos(tmp_path, text).stdout.split()[1:]]
    assert sum(int(count) for energy, _, count in table if energy == "0") == states


@pytest.mark.parametrize(
    "text",
    [
        TRIANGLE.replace("\n", "\r\n"),
        TRIANGLE.replace("\n", "\r"),
        "\ufeff" + TRIANGLE,
        "My triangle\n\ni,j,J\n" + TRIANGLE.replace(" ", ",") + ",,\n",
        TRIANGLE.replace(" ", ";").rstrip(),
        TRIANGLE.replace(" ", "\t").replace("\n", ".0e+00  # note\n\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert dos(tmp_path, text).stdout == by_definition(TRIANGLE)


def test_two_readings_need_a_flag(tmp_path):
    assert "--first-site" in dos(tmp_path, "1 2 1\n", status=1).stderr
    assert dos(tmp_path, "1 2 1\n", "--first-site", "1").stdout == by_definition("0 1 1")
    assert dos(tmp_path, "1 2 1\n", "--first-site", "0").stdout == by_definition("1 2 1")
    twice = "0 1 2\n1 0 2\n"
    assert "in.edges:2: the bond 0 1 is also on line 1" in dos(tmp_path, twice, status=1).stderr
    assert dos(tmp_path, twice, "--repeats", "sum").stdout == by_definition("0 1 4")
    assert dos(tmp_path, twice, "--repeats", "once").stdout == by_definition("0 1 2")


@pytest.mark.parametrize(
    "text, message",
    [
        ("0 1 1\n1 2\n", "in.edges:2: the line has 2 values"),
        ("0 1 0.5\n", "in.edges:1: the coupling '0.5' is not an integer"),
        ("O 1 1\n0 2 1\n", "in.edges:1: the site 'O'"),
        ("0 1 1\n-1 2 1\n", "in.edges:2: the site -1 is out of range"),
        ("0 99999 1\n", "0 to 4095"),
        ("0 1 nan\n", "not an integer"),
        ("# nothing\n", "no 'i j J' line"),
        (TRIANGLE.encode("utf-16"), "UTF-16"),
        ("".join(f"{i} {j} 1\n" for i in range(60) for j in range(i)), "too wide"),
        ("".join(f"{i} {i + 1} {10**9 - i}\n" for i in range(60)), "too large"),
    ],
)
def test_bad_input_is_refused_and_the_output_kept(tmp_path, text, message):
    (tmp_path / "out.csv").write_text("earlier")
    assert message in dos(tmp_path, text, "-o", tmp_path / "out.csv", status=1).stderr
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_output_errors(tmp_path):
    assert "No space" in dos(tmp_path, TRIANGLE, "-o", "/dev/full", status=1).stderr
    assert "cannot write" in dos(tmp_path, TRIANGLE, "-o", tmp_path / "no/out", status=1).stderr
    assert "overwrite" in dos(tmp_path, TRIANGLE, "-o", tmp_path / "in.edges", status=2).stderr
