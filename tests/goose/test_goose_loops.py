"""Each construct gives cc's answer, in the arrays and in the variables read after the loop."""

from loop_harness import ALL, PAIRS, suite

PARALLEL = {
    "inclusive bound": "FOR (i = 2; i <= n; ++i) y[i] = a[i - 2] + i;",
    "downwards": "FOR (i = n - 1; i >= 0; i--) { y[i] = a[n - i]; t = a[i]; }",
    "step": "FOR (i = 1; n > i; i = i + 3) y[2 * i] += a[i];",
    "not equal": "FOR (i = 0; i != n; i += 1) y[i] = i;",
    "size_t counter": "FOR (size_t p = 0; p < (size_t)n; p++) y[p] = p * a[p];",
    "unsigned counter": "FOR (unsigned p = 1; p < n; p++) y[p] = a[p - 1] + p;",
    "register counter": "register int p; FOR (p = 0; p < n; p++) y[p] = 1; count = p;",
    "global counter": "FOR (gi = 0; gi < n; gi++) y[gi] = gs;",
    "results keep their values": PAIRS + "y[i] += a[j] * b[i];",
    "conditional accumulation": PAIRS + "if (j < i) y[i] += a[j]; else if (a[j] > 0) z[i] -= 1;",
    "recurrence in the inner loop": PAIRS + "y[i] = 0.5 * y[i] + a[j];",
    "sum over both counters": PAIRS + "if (i != j) s += a[i] / fabs(a[i] - a[j]);",
    "sums of each kind": ALL + "{ s = s - a[i]; count += ia[i] > 0; gs += b[i]; gi++; }",
    "sum through a pointer": ALL + "sys->total += a[i];",
    "sum into an element": ALL + "for (k = 0; k < 3; k++) dx[k] += v[i][k];",
    "float sum": "float f = 1; " + ALL + "f += a[i] * 2.0; fy[0] = f;",
    "last values": PAIRS + "{ t = a[i] * a[j]; for (k = 0; k < THREE; k++) dx[k] = t + k; }",
    "last value under a condition": ALL + "if (a[i] > 0.4) { t = a[i]; count = i; }",
    "last value passed on": ALL + "t = a[i] > 0.4 ? b[i] : t;",
    "last value from an inner loop": PAIRS + "if (a[i] + a[j] > 0.9) count = 1000 * i + j;",
    "two inner loops": ALL
    + """{ t = 0; for (j = 0; j < n; j++) t += matrix[i][j];
           for (j = n; j > 0; j -= 2) y[i] += a[j] / t; }""",
    "three deep": PAIRS + "for (k = 0; k < n / 8; k++) y[i] += matrix[j][k] * a[i + k];",
    "empty inner loop": ALL + "for (j = 5; j < n - 200; j++) y[i] += nothing[i];",
    "inner loop under a condition": ALL + "if (a[i] > 0) for (j = 0; j < n; j++) z[i] += b[j];",
    "swap": ALL
    + """{ double p = a[i], q = b[i];
           for (j = 0; j < n; j++) { double r = p; p = q; q = r + 1; } y[i] = p; }""",
    "continue": PAIRS + "{ if (i == j) continue; t = a[j]; if (t < 0) continue; y[i] += t; }",
    "continue in the marked loop": ALL + "{ y[i] = 1; if (a[i] < 0) continue; z[i] = 2; s += 1; }",
    "guarded loads": ALL + "{ if (nothing) y[i] = nothing[i]; if (i < 0) z[i] = *nothing; }",
    "short circuit": ALL + "iy[i] = (a[i] > 0 && (y[i] = 5) > 1) || !ia[i] || z[i]++ > 0.5;",
    "structs": """FOR (i = 0; i < sys->count; i++) for (j = 0; j < sys->count; j++)
        if (bodies[j].tag != 2) sys->bodies[i].force += sys->bodies[j].mass * bodies[i].x[1];""",
    "pointers": ALL + "{ double *row = v[i], *p = a + 1; *(row + 1) = p[i] - *(i + a); }",
    "run-time stride": "double *m = matrix[0]; " + PAIRS + "y[i] += m[i * n + j] * m[j * n + i];",
    "integers": ALL
    + """iy[i] = (ia[i] ? 1000 / ia[i] + i % ia[i] : -1) ^ (~i << 2 | ia[i] >> 1)
                 ^ (int)((unsigned)ia[i] / 7u) ^ abs(ia[i]) ^ (int)(a[i] * 99);""",
    "wide integers": ALL + "{ long w = (long)ia[i] << 33; y[i] = (w / 3 + i) % 1000003; }",
    "narrow integers": ALL + "{ bytes[i] += 200; shorts[i] *= bytes[i]; iy[i] = (_Bool)ia[i]; }",
    "floats": PAIRS + "fy[i] += fa[j] / sqrtf(fa[i] + fa[j]) * expf(-fa[j]) + i;",
    "mixed precision": ALL + "{ fy[i] = fa[i] * b[i]; y[i] = (float)b[i] + (double)fa[i]; }",
    "math.h": ALL
    + """y[i] = sin(a[i]) + pow(b[i], 2) + pow(b[i], a[i]) + log(b[i]) + floor(9 * a[i])
                + fmin(a[i], NAN) + fmax(a[i], -INFINITY) + atan2(a[i], cos(gs)) + sizeof(int);""",
    "rsqrt at its edges": ALL + "{ y[i] = 1 / sqrt(ia[i] % 3); z[i] = 1 / sqrt(exp(ia[i] * 8)); }",
    "local array": ALL + "{ const double w[4] = {1, a[i]}; for (k = 0; k < 4; k++) y[i] += w[k]; }",
    "zeros that complete a list": ALL
    + "{ int w[2] = {1}; if (ia[i] > 0) w[1] = 5; iy[i] = w[1]; }",
    "a start that the last run left": "int from = 0; for (k = 0; k < 2; k++) "
    + "FOR (int p = from; p < n; p++) { y[p] += 1; from = p; }",
    "an index that wraps where it is not used": (
        "FOR (i = 0; i < n; i++) if (i > 0) y[i] = a[(unsigned)i - 1u];"
    ),
    "only constants": ALL + "{ y[i] = 2; fy[i] = n; iy[i] = 'a'; }",
    "dangling else": "if (n % 2) " + ALL + "y[i] = 1; else y[0] = -1;",
    "early returns": (
        """static double clamp(double x, double low, float high)
           { if (x < low) return low; for (int k = 0; k < 3; k++) if (x > high - k * 0.1) return k;
             return x; }""",
        PAIRS + "y[i] += clamp(a[i] + a[j], -0.25, 0.5f);",
    ),
    "outputs through pointers": (
        "static void both(const double p[3], double *q) { q[0] = p[0] + gs; q[1] = p[2]; }",
        ALL + "{ double r[2]; both(v[i], r); both(bodies[i].x, dx); y[i] = r[0] * r[1]; }",
    ),
    "a user's own rsqrt": (
        "\n#pragma goose func\nstatic double rsqrt(double x) { return x + 1; }",
        ALL + "y[i] = rsqrt(a[i]);",
    ),
    "array parameters": (
        "static void copy(int n, double to[][3], double from[]) { int i; "
        + ALL
        + "to[i][2] = from[i]; }",
        "copy(n, v, a);",
    ),
}

SEQUENTIAL = {
    "overlapping arrays": "double *p = y + 1; " + ALL + "p[i] = y[i] + 1;",
    "a result that is also an input": "double *p = y; " + PAIRS + "y[i] += 0.01 * p[j];",
    "a sum that is also an input": "double *p = &gs; " + ALL + "{ gs += a[i]; y[i] = *p; }",
    "a stride of zero": "k = 0; " + ALL + "y[i * k] += a[i];",
    "an index that wraps": "k = 1; " + ALL + "if (i > 0) y[i] = a[(unsigned)i - k];",
}

pair, test_answer_is_that_of_cc = suite(PARALLEL, SEQUENTIAL)
