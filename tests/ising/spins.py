"""Runs skein-ising, and works out the same by listing every state."""

import csv
import io
import itertools
import random
from collections import Counter
from decimal import Decimal

import numpy as np
from commands import BIN, run

ISING = BIN / "skein-ising"
TRIANGLE = "0 1 1\n1 2 -2\n0 2 3\n2 2 1\n"


def ising(folder, subcommand, text, *options, status=0):
    path = folder / "in.edges"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return run(ISING, subcommand, path, *options, status=status, cwd=folder)


def dos(folder, text, *options, status=0):
    return ising(folder, "dos", text, *options, status=status)


def rows(folder, subcommand, text, *options):
    return list(csv.DictReader(io.StringIO(ising(folder, subcommand, text, *options).stdout)))


def generate(*words):
    return run(ISING, "generate", *words).stdout


def terms_of(text):
    return [(int(i), int(j), Decimal(v)) for i, j, v in map(str.split, text.splitlines())]


def all_states(text):
    """The states, and the exact energy of each."""
    terms = terms_of(text)
    states = list(itertools.product((1, -1), repeat=1 + max(max(i, j) for i, j, _ in terms)))
    energies = [0 - sum(v * s[i] * (s[j] if i != j else 1) for i, j, v in terms) for s in states]
    return np.array(states), energies


def by_definition(text):
    states, energies = all_states(text)
    return as_csv(Counter(zip(energies, states.sum(axis=1).tolist(), strict=True)))


def as_csv(counts):
    lines = (f"{Decimal(e).normalize():f},{m},{n}\n" for (e, m), n in sorted(counts.items()))
    return "E,M,count\n" + "".join(lines)


def random_instance(seed):
    """Odd seeds have decimal couplings, and every third has fields."""
    draw = random.Random(seed)
    spins, values = draw.randint(4, 10), ["1", "-1", "0.5", "-1.25"][: 2 + 2 * (seed % 2)]
    pairs = itertools.combinations_with_replacement(range(spins), 2)
    kept = [(i, j) for i, j in pairs if j == 1 or draw.random() < 0.4 and (i < j or seed % 3 == 0)]
    return "".join(f"{i} {j} {draw.choice(values)}\n" for i, j in kept if (i, j) != (1, 1))
