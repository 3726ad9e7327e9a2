"""Control flow, structs, math.h and the kinds of result give cc's answer."""

from loop_harness import ALL, PAIRS, suite

VECTOR = """typedef struct { double x, y; struct { float z; int tag[2]; }; } vec;
static inline vec plus(vec p, const vec q) { p.x += q.x; p.y += q.y; p.z *= 2; return p; }
static vec make(double x) { return x > 0 ? (vec){x, -x, {1, {2, 3}}} : (vec){.y = x}; }"""

CONTROL = {
    "a step known at run time": "k = n / 30 + 1; FOR (i = n; i >= 2; i -= k) y[i] = a[i - 2];",
    "a test on a sum": "FOR (size_t p = 0; p + 1 < n; p++) y[p] = a[p + 1];",
    "a pointer as the counter": "double *p; FOR (p = y; p < y + n; p++) *p += 1; count = p - y;",
    "a start that does more": "FOR (i = 0, s = 0; i < n; i++) s += a[i];",
    "break": PAIRS + "{ if (a[j] > b[i] - 0.9) break; y[i] += a[j]; } iy[0] = j;",
    "while": ALL
    + "{ int m = i + 1; iy[i] = 0; while (m != 1) m = m % 2 ? 3 * m + 1 : m / 2, iy[i]++; }",
    "do, and a test with an effect": ALL
    + "{ k = ia[i] & 7; do { if (k == 3) continue; y[i] += k; } while (k-- > 0); }",
    "for without a test": ALL + "for (j = i;; j /= 2) { z[i] += b[j]; if (!j) break; }",
    "a body that moves its counter": PAIRS + "{ if (a[j] > 0) j++; y[i] += b[j]; }",
    "a bound that shrinks": ALL + "for (j = 0, k = n; j < k; j++, k--) y[i] += a[j] * b[k];",
    "break in a short loop": ALL
    + "{ for (k = 0; k < 3; k++) if (v[i][k] > 0.6) break; iy[i] = k; }",
    "switch": PAIRS
    + """switch (ia[i] + j & 7) { case 0: continue; case 1: case 2: y[i] += 1;
         default: z[i] += a[j]; break; case 5 ... 6: switch (j) { case 3: s += 1; }
         case 7: gi++; }""",
    "switch without a default": ALL
    + "switch (bytes[i] % 4) { double w; case 1: w = 2; y[i] = w; }",
    "return from nested loops": (
        """static int find(double x, int n) { for (int p = 0; p < n; p++)
               for (int q = 0; q < p; q++) if (matrix[p][q] > x) return 1000 * p + q;
           return -1; }""",
        ALL + "iy[i] = find(b[i] * 0.7, n);",
    ),
    "macros": (
        """
#define SWAP(p, q) do { __typeof__(p) w = p; p = q; q = w; } while (0)
#define LARGER(p, q) ({ double p_ = (p), q_ = (q); p_ > q_ ? p_ : q_; })
""",
        ALL + "{ SWAP(y[i], z[i]); v[i][0] = LARGER(y[i], __builtin_expect(i, 0) / 99.0); }",
    ),
    "structs as values": (
        VECTOR,
        ALL
        + "{ vec w = plus(make(a[i]), make(1)), u = {0}; u = w; y[i] = u.x + "
        + "u.y + u.z + u.tag[1]; }",
    ),
    "structs in memory": ALL
    + "{ struct body own = bodies[i]; own.x[2] += own.tag++; bodies[i] = own; }",
    "a local array indexed at run time": ALL
    + "{ int w[5] = {1, 2}; for (j = 0; j < n; j++) w[(i + j) % 5] += j; iy[i] = w[i % 4]; }",
    "a temporary of run-time length": "int d = n % 3 + 1; double sum[3]; "
    + ALL
    + """{ for (k = 0; k < d; k++) sum[k] = 0;
           for (j = 0; j < n; j++) { t = 0;
               for (k = 0; k < d; k++) dx[k] = v[j][k] - v[i][k];
               for (k = 0; k < d; k++) t += dx[k] * dx[k];
               for (k = 0; k < d; k++) sum[k] += t * dx[k]; }
           for (k = 0; k < d; k++) to[i][k] = sum[k]; }""",
    "a temporary under the same test twice": ALL
    + "{ if (a[i] > 0) t = b[i]; y[i] = 1; if (a[i] > 0 && i > 3) z[i] = t; }",
    "classes of numbers": ALL
    + """{ t = odd[i] * (i % 5 == 1 ? 1e-310 : i % 5 - 2); iy[i] = isnan(t) + 2 * isinf(t)
           + 8 * isfinite(t)
           + 16 * isnormal(t) + 32 * (t == t && signbit(t)) + 64 * fpclassify(t)
           + 999 * isgreater(t, 1)
           + 3000 * islessgreater(t, 0) + 7000 * isunordered(a[i], t)
           + 20000 * islessequal(t, 2); }""",
    "parts of numbers": ALL
    + """{ int e, q; double whole; y[i] = frexp(ia[i] * a[i], &e) + modf(9 * a[i], &whole);
           z[i] = remquo(ia[i], b[i], &q) + ldexp(a[i], i % 9) + scalblnf(1.5f, ia[i] / 20)
           + logb(b[i]);
           iy[i] = e + 100 * whole + 1000 * (q % 8) + ilogb(a[i]) + lround(9 * a[i])
           + llrint(quarters[i]);
           sincos(a[i], &v[i][0], &v[i][1]); v[i][2] = lgamma(b[i]) + nextafter(b[i], 2)
           + exp10(a[i]); }""",
}

RESULTS = {
    "sums spelt out": PAIRS + "{ y[i] = y[i] + a[j]; s = a[j] * b[i] + s; }",
    "products and bits": "unsigned m = 3, x = 5; short low = 7; "
    + ALL
    + "{ s *= b[i]; t /= b[i]; m *= ia[i] | 1; x ^= ia[i]; gi |= 1 << i % 9; count &= ia[i] | 6;"
    + " low += shorts[i]; } iy[0] = m, iy[1] = x, iy[2] = low;",
    "sums that meet on an inner loop's first trip": ALL
    + "if (a[i] > 0) z[i + i] -= 1; else for (j = i; j > 0; j /= 3) z[i + j] += quarters[j];",
    "a factor of zero": "unsigned m = 3; "
    + ALL
    + "{ m *= ia[i] | 1; if (a[i] > 9) m *= 0; } iy[0] = m;",
    "fmin and fmax": "s = NAN; "
    + PAIRS
    + "{ s = fmin(s, odd[i] + a[j]); t = fmax(odd[j] - i, t); }",
    "the first least": "s = 99; " + ALL + "if (odd[i] < s && i > 9) { s = odd[i]; count = i; }",
    "the last greatest": ALL + "if (t <= odd[i]) { count = i; dx[1] = a[i]; t = odd[i]; }",
    "a start that is not beaten": "s = -9; t = NAN; "
    + ALL
    + "{ if (a[i] < s) s = a[i], gi = i; if (a[i] > t) t = a[i]; }",
    "the closest pair": PAIRS
    + """{ if (i == j) continue; t = fabs(quarters[i] - a[j]); gs += t;
           if (t >= s) continue; s = t; count = i; gi = j; }""",
    "a minimum that takes NaNs": PAIRS
    + "{ s = s < odd[i + j] + a[j] ? s : odd[i + j] + a[j]; } "
    + ALL
    + "{ k = t >= odd[i] ? k : i; t = t >= odd[i] ? t : odd[i]; }",
    "only the place of the minimum": "double least = 1; "
    + ALL
    + "if (a[i] < least) least = a[i], count = i;",
    "extremes of each type": "short low = 9; unsigned long high = 5; float f = 0; "
    + ALL
    + """{ if (shorts[i] < low) low = shorts[i]; unsigned long w = (unsigned long)ia[i] << 50 | i;
           high = w > high ? w : high; if (b[i] > f) f = b[i]; }
         iy[0] = low, iy[1] = high, fy[0] = f;""",
    "the nearest to each": ALL
    + "{ t = 9; for (j = 0; j < n; j++) if (j != i && fabs(a[i] - a[j]) < t) "
    + "t = fabs(a[i] - a[j]), iy[i] = j; }",
}

pair, test_answer_is_that_of_cc = suite(CONTROL | RESULTS)
