"""Seeded random loop bodies against cc. The arithmetic is on integers, so it must match exactly."""

import os
import random

import pytest
from commands import ON_GPU
from loop_harness import Pair

PER_PROGRAM = 5 if ON_GPU else 20


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = ["i"]

    def operand(self):
        counter = self.random.choice(self.counters)
        return self.random.choice(
            ["p", "q", "r[0]", "r[1]", "iy[i]", "shorts[i]", "n", counter, f"ia[{counter}]"]
            + [f"ia[{counter} + i]", str(self.random.randrange(9))]
        )

    def value(self, depth=2):
        if depth == 0 or self.random.random() < 0.3:
            return f"(unsigned){self.operand()}"
        if self.random.random() < 0.2:
            return f"({self.condition(depth - 1)} ? {self.value(depth - 1)} : {self.value(0)})"
        return f"({self.value(depth - 1)} {self.random.choice('+-*^&|')} {self.value(depth - 1)})"

    def condition(self, depth=1):
        if depth > 0 and self.random.random() < 0.3:
            joint = self.random.choice(["&&", "||"])
            return f"({self.condition(depth - 1)} {joint} !{self.condition(depth - 1)})"
        comparison = self.random.choice(["<", ">=", "==", "!="])
        return f"({self.value(depth)} % 4 {comparison} {self.value(0)} % 3)"

    def loop(self, depth):
        counter = f"c{len(self.counters)}"
        bound = self.random.choice(["2", "3", "n % 5", "n / 16"])
        self.counters.append(counter)
        body = self.block(depth)
        self.counters.pop()
        return f"for (int {counter} = 0; {counter} < {bound}; {counter}++) {body}"

    def statement(self, depth):
        kind = self.random.random()
        if depth > 0 and kind < 0.25:
            return f"if {self.condition()} {self.block(depth - 1)} else {self.block(depth - 1)}"
        if depth > 0 and kind < 0.5:
            return self.loop(depth - 1)
        if kind < 0.58:
            return f"if {self.condition()} continue;"
        if kind < 0.7:
            return self.random.choice(["gi += {} % 9;", "count = {} % 999;"]).format(self.value())
        target = self.random.choice(["p", "q", "r[0]", "r[1]", "iy[i]", "iy[i]", "shorts[i]"])
        return f"{target} {self.random.choice(['=', '+=', '^='])} {self.value()};"

    def block(self, depth):
        count = self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth) for _ in range(count)) + "\n}"

    def case(self):
        return "", (
            "FOR (i = 0; i < n; i++) { unsigned p = i, q = 7, r[2] = {1};"
            f"{self.block(3)} {self.block(2)} y[i] = p ^ q ^ r[0] ^ r[1]; }}"
        )


@pytest.mark.parametrize("batch", range(int(os.environ.get("SKEIN_TEST_ROUNDS", "1"))))
def test_random_loops(batch, tmp_path):
    seeds = range(batch * PER_PROGRAM, (batch + 1) * PER_PROGRAM)
    pair = Pair(tmp_path, [Generator(seed).case() for seed in seeds])
    for number in range(PER_PROGRAM):
        pair.check(number)
