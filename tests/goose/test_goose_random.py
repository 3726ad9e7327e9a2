"""Seeded random loops against cc. One that is refused or runs sequentially fails."""

import os

import pytest
from commands import ON_GPU
from loop_harness import Pair
from random_loops import Generator

PER_PROGRAM = 5 if ON_GPU else 20


@pytest.mark.parametrize("batch", range(int(os.environ.get("SKEIN_TEST_ROUNDS", "1"))))
def test_random_loops(batch, tmp_path):
    seeds = range(batch * PER_PROGRAM, (batch + 1) * PER_PROGRAM)
    pair = Pair(tmp_path, [Generator(seed).case() for seed in seeds])
    for number in range(PER_PROGRAM):
        pair.check(number)
