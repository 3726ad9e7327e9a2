"""Instances in every format, and those that are refused."""

import json
from collections import Counter

import pytest
from commands import run
from spins import ISING, TRIANGLE, all_states, by_definition, dos, generate, rows, terms_of

SQUARE = "0 1 1\n1 2 -2\n2 3 0.5\n0 3 3\n1 1 4\n"
MATRIX = "0 1 0 3\n1 4 -2 0\n0 -2 0 0.5\n3 0 0.5 0\n"
NEGATED = "0 1 -1\n1 2 2\n2 3 -0.5\n0 3 -3\n1 1 -4\n"


@pytest.mark.parametrize(
    "text",
    [
        SQUARE.replace("\n", "\r\n"),
        SQUARE.replace("\n", "\r"),
        "\ufeff" + SQUARE,
        "My square\n\ni,j,J\n" + SQUARE.replace(" ", ",") + ",,\n",
        SQUARE.replace(" ", ";").replace(".", ",").rstrip(),
        SQUARE.replace(" ", "\t").replace("\n", "e+00  # note\n\n"),
        SQUARE.replace("-2", "(2)"),
        "J,note,i,j\n" + "".join(f"{v},x,{i},{j}\n" for i, j, v in terms_of(SQUARE)),
        "I,J,J\n" + SQUARE,
        ",source,target,weight\n" + "".join(f"7 {line}\n" for line in SQUARE.splitlines()),
        MATRIX,
        MATRIX.replace(" ", ",").replace("\n", "\r\n"),
        "0 1 0 3\n0 4 -2 0\n0 0 0 0.5\n0 0 0 0\n",
        ",0,1,2,3\n" + "".join(f"{n} {line}\n" for n, line in enumerate(MATRIX.splitlines())),
        "4 5\n1 2 1\n2 3 -2\n3 4 0.5\n1 4 3\n2 2 4\n",
        "# vartype=SPIN\n" + NEGATED,
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert dos(tmp_path, text).stdout == by_definition(SQUARE)


def test_the_opposite_sign(tmp_path):
    expected = by_definition(SQUARE)
    assert dos(tmp_path, NEGATED, "--sign", "plus").stdout == expected
    assert dos(tmp_path, "# vartype=SPIN\n" + SQUARE, "--sign", "minus").stdout == expected


def test_bond_matrices(tmp_path):
    right, down = "1 2\n3 4\n-1 -2\n", "5 6 7\n-3 0 1\n"
    edges = "0 1 1\n1 2 2\n3 4 3\n4 5 4\n6 7 -1\n7 8 -2\n0 3 5\n1 4 6\n2 5 7\n3 6 -3\n5 8 1\n"
    (tmp_path / "down").write_text(down)
    for text, options in ((right + down, []), (right, ["--vertical", "down"])):
        assert dos(tmp_path, text, *options).stdout == by_definition(edges)
    torus = dos(tmp_path, "1 1 1\n" * 6, "--format", "bonds").stdout
    assert torus == by_definition(generate("square", "3x3", "--periodic"))


def test_rounding_states_its_bound(tmp_path):
    text = "0 1 0.123456789012345678\n1 2 -1.31\n0 2 0.77\n"
    assert "--round" in dos(tmp_path, text, status=1).stderr
    rounded = "0 1 0\n1 2 -1.25\n0 2 0.75\n"
    assert dos(tmp_path, text, "--round", "0.25").stdout == by_definition(rounded)
    bound = json.loads(dos(tmp_path, text, "--round", "0.25", "--json").stdout)
    moved = max(
        abs(a - b) for a, b in zip(all_states(text)[1], all_states(rounded)[1], strict=True)
    )
    assert moved <= bound["energy_error_bound"] < 0.2035


def test_two_readings_need_a_flag(tmp_path):
    assert "--first-site" in dos(tmp_path, "1 2 1\n", status=1).stderr
    assert dos(tmp_path, "1 2 1\n", "--first-site", "1").stdout == by_definition("0 1 1")
    assert dos(tmp_path, "1 2 1\n", "--first-site", "0").stdout == by_definition("1 2 1")
    twice = "0 1 2\n1 0 2\n"
    assert "in.edges:2: the bond 0 1 is also on line 1" in dos(tmp_path, twice, status=1).stderr
    assert dos(tmp_path, twice, "--repeats", "sum").stdout == by_definition("0 1 4")
    assert dos(tmp_path, twice, "--repeats", "once").stdout == by_definition("0 1 2")


def test_a_matrix_of_three_is_not_taken_for_edges(tmp_path):
    matrix = "0 1 3\n1 0 -2\n3 -2 1\n"
    assert "in.edges:3" in dos(tmp_path, matrix, status=1).stderr
    assert "--format matrix" in dos(tmp_path, "0 1 1\n1 0 1\n1 1 0\n", status=1).stderr
    assert dos(tmp_path, matrix, "--format", "matrix").stdout == by_definition(TRIANGLE)


@pytest.mark.parametrize(
    "text, message",
    [
        ("0 1 1\n1 2\n", "in.edges:2: the line has 2 values"),
        ("0.5 1 1\n", "in.edges:1: the site '0.5' is not an integer"),
        ("O 1 1\n0 2 1\n", "in.edges:1: the site 'O'"),
        ("0 1 1\n-1 2 1\n", "in.edges:2: the site -1 is out of range"),
        ("0 99999 1\n", "0 to 4095"),
        ("0 1 nan\n", "not a finite number"),
        ("# nothing\n", "no 'i j J' line"),
        ("4 3\n1 2 1\n", "in.edges:1: the line announces 3 bonds, but 1 follow"),
        (MATRIX.replace("3 0 0.5", "2 0 0.5"), "in.edges:4: the bond 0 3 has another value"),
        ("# vartype=BINARY\n0 1 1\n", "vartype=SPIN"),
        (TRIANGLE.encode("utf-16"), "UTF-16"),
        ("".join(f"{i} {j} 1\n" for i in range(60) for j in range(i)), "too wide"),
        ("".join(f"{i} {i + 1} {10**9 - i}\n" for i in range(60)), "too large"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_is_refused_and_the_output_kept(tmp_path, text, message):
    (tmp_path / "out.csv").write_text("earlier")
    assert message in dos(tmp_path, text, "-o", tmp_path / "out.csv", status=1).stderr
    assert (tmp_path / "out.csv").read_text() == "earlier"


@pytest.mark.parametrize(
    "lattice, spins, degree",
    [("square 4x5", 20, 4), ("triangular 4x5", 20, 6), ("kagome 3x4", 36, 4)]
    + [("cubic 3x3x4", 36, 6), ("chimera 3x3", 72, 6)],
)
def test_periodic_lattices_are_regular(lattice, spins, degree):
    terms = terms_of(generate(*lattice.split(), "--periodic", "--negative", "0.5"))
    assert Counter(site for i, j, _ in terms for site in (i, j)) == dict.fromkeys(
        range(spins), degree
    )
    assert sum(value for *_, value in terms) == 0


def test_a_seed_fixes_a_lattice():
    first, again, other = (
        generate("square", "6x6", "--negative", "0.3", "--seed", s) for s in "112"
    )
    assert first == again != other
    assert Counter(value for *_, value in terms_of(first)) == {1: 42, -1: 18}
    assert "like 8x8" in run(ISING, "generate", "square", "8", status=2).stderr


@pytest.mark.parametrize(
    "lattice, width",
    [
        ("chimera 4x4", 20),
        ("square 10x10 --periodic", 20),
        ("cubic 4x4x4", 14),
        ("square 5x200", 5),
        ("kagome 8x8", 10),
    ],
)
def test_a_narrow_order_is_found(tmp_path, lattice, width):
    assert int(rows(tmp_path, "plan", generate(*lattice.split(), "--shuffle"))[0]["width"]) <= width


def test_a_plan_names_the_method_and_its_size(tmp_path):
    lattice = generate("square", "16x16", "--negative", "0.5", "--shuffle")
    (plan,) = rows(tmp_path, "plan", lattice)
    assert (plan["method"], plan["width"], plan["primes"]) == ("points", "16", "6")
    assert 10 < int(plan["megabytes"]) < 100 + 10 * int(plan["threads"])
    assert rows(tmp_path, "plan", lattice, "--energy-only")[0]["method"] == "pfaffian"
