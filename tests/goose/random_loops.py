"""Makes random marked loops, all of them parallel.

Whatever steers a branch or an index is an integer or a small multiple of a quarter, so it is exact
in any order of evaluation. Rounded numbers only end up in `y[i]`.
"""

import random

HEADERS = [
    "i = 0; i < n; i++",
    "i = 0; i < n; i++",
    "i = 2; i <= n; i += 3",
    "i = n - 1; i >= 0; i--",
    "i = n; 1 < i; i = i - 2",
    "i = 0; i != n; ++i",
    "i = n / 4, gs = 1; i + 1 < n; i += n / 50 + 1",
    "unsigned i = 0; i < n; i++",
    "long i = 1; i < n; i++",
]
CLAUSES = [
    "",
    "",
    "result(y[i], v[i][0..2], unused) ivar(a[order[i]]) jvar(*(a + j)) private(p) njp_write(n)",
    'loopcounter(j, i) precision("double") cvar(sys->count, a[0]) nip_pack(2) result(z)',
    'precision("quadruple")',
]
# C is the counter, O the one around it, and every value of C is below 150.
RANGES = [
    "C = 0; C < 3; C++",
    "C = 2; C >= 0; C--",
    "C = 0; C < n % 5; C++",
    "C = 0; C < n / 8; C++",
    "C = n / 4; C > 0; C -= n / 60 + 1",
    "C = 0; C < O / 8; C++",
    "C = O + 1; C < n && C < O + 9; C++",
    "C = O; C <= O + n / 16 && C < 140; C += 2",
    "C = O / 2; C < O / 2 + degree[O]; C++",
    "C = O % 32; C < 40; C++",
    "C = first[O % 14]; C < first[O % 14 + 1]; C++",
    "C = O; C > 0; C /= 3",
]
ROUNDED = [
    "sin(X)",
    "cos(X)",
    "exp(X / 8)",
    "log(fabs(X) + 1)",
    "pow(fabs(X), 0.3)",
    "atan2(X, 3)",
    "erf(X)",
    "cbrt(X)",
    "tanh(X)",
    "hypot(X, 2)",
    "1 / sqrt(X * X + 1)",
    "log1p(X * X)",
    "lgamma(fabs(X) + 1)",
    "asinh(X)",
    "X / 7",
]
EXACT = "fabs(X)|floor(X)|ceil(X)|trunc(X)|rint(X)|round(X)|fmod(X, 3)|copysign(2, X)|ldexp(X, 1)"
EXTREMA = [
    "{ e = X; if (e < t) { t = e; count = ID; } }",
    "{ e = X; if (t <= e) count = ID, t = e; }",
    "{ e = odd[i] + X; t = t < e ? t : e; }",
    "{ e = odd[i] + X; count = e > t ? ID : count; t = e > t ? e : t; }",
    "t = fmax(t, odd[i] * X);",
    "{ t = X; count = ID; }",
]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"helper{seed}"
        self.counters = ["i"]
        self.may_break = False
        self.in_helper = False
        self.extremum = self.pick(EXTREMA)
        self.fold = self.pick(["+=", "-=", "^=", "|=", "*="])
        self.row_update = self.pick(["=", "+="])

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def counter(self):
        return self.pick(self.counters[-2:] + self.counters)

    def integer_operand(self):
        c = self.counter()
        common = ["p", "q", "n", c, f"ia[{c}]", f"ia[{c} + i]", str(self.random.randrange(9))]
        common += [f"ia[pick[{c}]]", f"*(bytes + {c})", f"sys->bodies[{c}].tag", "ia[p % 256]"]
        own = ["r[0]", "r[q % 3]", "iy[i]", "shorts[i]", "pair.first", f"near[{c}][0]"]
        return self.pick(common if self.in_helper else common + own)

    def integer(self, depth=2):
        if depth == 0 or self.chance(0.3):
            return f"(unsigned){self.integer_operand()}"
        a, b = self.integer(depth - 1), self.integer(depth - 1)
        forms = [f"({a} {self.pick('+-*^&|')} {b})"] * 5 + [
            f"({self.condition(depth - 1)} ? {a} : {b})",
            f"({a} {self.pick('/%')} ({b} % 5 + 1))",
            f"({a} {self.pick(['<<', '>>'])} {b} % 32)",
            f"(unsigned)((long){a} * (int){b} >> 9)",
            f"(unsigned)(int)({self.real(depth - 1)})",
        ]
        if not self.in_helper and self.chance(0.1):
            return f"{self.name}({a}, {self.counter()}, n)"
        return self.pick(forms)

    def real(self, depth=1):
        c = self.counter()
        if depth == 0 or self.chance(0.3):
            operands = [f"quarters[{c}]", f"quarters[order[{c}]]", f"from[{c}][1]", "quarters[0]"]
            operands += ["0.75", "(p % 7)", f"(float)quarters[{c} + 1]", f"nodes[{c}].value"]
            return f"(double){self.pick(operands if self.in_helper else operands + ['pair.x'])}"
        if self.chance(0.3):
            return self.pick(EXACT.split("|")).replace("X", self.real(0))
        return f"({self.real(0)} {self.pick('+-*')} {self.real(depth - 1)})"

    def condition(self, depth=1):
        if depth > 0 and self.chance(0.3):
            joint = self.pick(["&&", "||"])
            return f"({self.condition(depth - 1)} {joint} !{self.condition(depth - 1)})"
        comparison = self.pick(["<", ">=", "==", "!="])
        if self.chance(0.3):
            return f"({self.real(depth)} {comparison} {self.real(0)})"
        if self.chance(0.15):
            return f"({self.counter()} {comparison} {self.counter()})"
        return f"({self.integer(depth)} % 4 {comparison} {self.integer(0)} % 3)"

    def body(self, depth, counter):
        outer, self.may_break = self.may_break, True
        self.counters.append(counter)
        text = self.block(depth)
        self.counters.pop()
        self.may_break = outer
        return text

    def loop(self, depth):
        level, outer = len(self.counters), self.counters[-1]
        c = "jk"[level - 1] if level < 3 and not self.in_helper else f"c{level}"
        declared = "" if c in "jk" else f"int {c};"
        body = self.body(depth, c)
        forms = [f"for ({self.pick(RANGES).replace('C', c).replace('O', outer)}) {body}"] * 8 + [
            f"{c} = {outer} % 6; while ({c}-- > 0) {body} {c} = 0;",
            f"{c} = {self.integer(1)} % 5; do {body} while (++{c} < 4);",
            f"for (int w = 0; w < degree[{outer}]; w++) {{ {c} = near[{outer}][w]; {body} }}",
        ]
        return f"{{ {declared} {self.pick(forms)} }}"

    def switch(self, depth):
        outer, self.may_break = self.may_break, True
        labels = self.random.sample(["case 0:", "case 1:", "case 2: case 4:", "default:"], 3)
        arms = [f"{label} {self.statement(depth)} {self.pick(['break;', ''])}" for label in labels]
        self.may_break = outer
        return f"switch ({self.integer(1)} % 5) {{ {' '.join(arms)} }}"

    def jump(self):
        jumps = ["break;"] * self.may_break
        jumps += ["continue;"] * (len(self.counters) > 1 or not self.in_helper)
        jumps += [f"return {self.integer(1)};"] * self.in_helper
        return f"if {self.condition()} {self.pick(jumps)}"

    def effect(self):
        c, x, whole = self.counter(), self.real(), self.integer()
        identity = f"1000 * i + {c}"
        return self.pick(
            [
                f"{self.pick(['r[0]', 'r[p % 3]', 'iy[i]', 'shorts[i]'])} ^= {whole};",
                f"iy[i] = pair.first = {whole} % 999;",
                f"{{ struct pair w = {{{whole}, {x}}}; w.x = fmod(w.x, 4); pair = w; }}",
                f"bits {self.fold} {whole};",
                f"s = s + {x};",
                self.extremum.replace("ID", identity).replace("X", x),
                f"y[i] += {self.pick(ROUNDED).replace('X', self.real(0))} / 64;",
                f"z[{self.pick([c, f'pick[{c}]', f'i + {c}'])}] {self.pick('+-')}= {x};",
                f"{{ e = {x}; z[i] += e; z[{c}] -= e; }}",
                f"bins[{whole} % 20] += {self.integer(0)} % 3;",
                f"fy[order[i]] = {x};",
                f"out[i][{c}] {self.row_update} {x};",
                f"y[i] += out[i][{c}] + matrix[i][{c}];",
                f"v[i][{self.pick(['0', '2', c + ' % 3'])}] {self.pick(['=', '+='])} {x};",
                f"to[i][{self.pick('012')}] {self.pick(['=', '-='])} {x};",
                f"bodies[{c}].force += {x};",
            ]
        )

    def statement(self, depth):
        kind = self.random.random()
        if depth > 0 and kind < 0.15:
            otherwise = f"else {self.block(depth - 1)}" if self.chance(0.5) else ""
            return f"if {self.condition()} {self.block(depth - 1)} {otherwise}"
        if depth > 0 and kind < 0.5:
            return self.loop(depth - 1)
        if depth > 0 and kind < 0.56:
            return self.switch(depth - 1)
        if self.chance(0.12):
            return self.jump()
        if self.in_helper or self.chance(0.25):
            return f"{self.pick('pq')} {self.pick(['=', '+=', '^='])} {self.integer()};"
        return self.effect()

    def block(self, depth):
        count = self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth) for _ in range(count)) + "\n}"

    def helper(self):
        self.in_helper = True
        body = self.block(1)
        self.in_helper = False
        start = self.pick(["static inline", "\n#pragma goose func\nstatic"])
        return (
            f"{start} unsigned {self.name}(unsigned p, int i, int n)"
            f"{{ unsigned q = 3; {body} return p ^ q; }}"
        )

    def case(self):
        """Definitions and a body, as loop_harness takes them."""
        return self.helper(), (
            "unsigned p, q, bits = 5; double e; struct pair { unsigned first; double x; } pair;\n"
            f"FOR<{self.pick(CLAUSES)}> ({self.pick(HEADERS)}) {{ unsigned r[3] = {{1}};"
            "p = i, q = 7, pair.first = 2, pair.x = 0.5;\n"
            f"{self.block(self.pick([1, 2, 2, 3]))} iy[i] += (p ^ q ^ r[0] ^ r[2]) % 999; }}\n"
            "gi = bits;"
        )
