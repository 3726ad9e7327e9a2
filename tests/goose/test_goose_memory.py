"""Accesses that are not linear in the counters, or that iterations share, give cc's answer."""

from loop_harness import ALL, PAIRS, suite

TRIANGLE = ALL + "for (j = i + 1; j < n; j++) "
SPARSE = ALL + "for (j = first[i]; j < first[i + 1]; j++) "
# Behind pointers, nothing is known of the arrays' lengths.
POINTERS = "double *p = a, *q = y, *m = out[0]; "

PARALLEL = {
    "indirect reads": POINTERS + PAIRS + "q[i] += p[pick[i]] * p[order[j]] + bytes[pick[j]];",
    "a table": PAIRS + "{ t = fabs(a[i] - a[j]); if (t < 0.3) y[i] += b[(int)(t * 999)]; }",
    "indirect writes": POINTERS + ALL + "{ q[order[i]] = p[i]; if (i % 2) q[order[i]] *= 2; }",
    "an index that is not always valid": POINTERS
    + ALL
    + "if (degree[i] > 4) q[i] = p[near[i][4]];",
    "triangle": TRIANGLE + "y[i] += a[j] * b[i];",
    "lower triangle": ALL
    + "{ for (j = 0; j <= i; j++) { t = matrix[i][j]; y[i] += t * a[j]; } iy[i] = j; }",
    "window": "FOR (i = 20; i < n; i++) { for (j = i - 20; j < i; j++) y[i] += a[j]; "
    + "for (k = i + 1; k >= i - 1; k--) z[i] += b[k]; }",
    "sparse matrix": POINTERS + SPARSE + "q[i] += m[j] * p[column[j]];",
    "sparse rows written": POINTERS + SPARSE + "m[j] *= p[i];",
    "neighbour lists": ALL
    + "for (k = 0; k < degree[i]; k++) { j = near[i][k]; t = a[i] - a[j]; z[i] += t; z[j] -= t; }",
    "a list being built": ALL
    + "{ k = 0; for (j = 0; j < n; j++) if (a[j] > a[i]) out[i][k++] = j; iy[i] = k; }",
    "action and reaction": TRIANGLE
    + """{ for (k = 0; k < 3; k++) dx[k] = matrix[j][k] - matrix[i][k];
           t = exp(-dx[0] * dx[1]); s += t;
           if (t < 1) for (k = 0; k < 3; k++) { v[i][k] += t * dx[k];
           v[j][k] = v[j][k] - t * dx[k]; } }""",
    "reaction in structs": TRIANGLE
    + "{ t = bodies[i].mass * bodies[j].x[0]; bodies[i].force += t; bodies[j].force -= t; }",
    "reaction alone": PAIRS + "{ z[j] -= a[i]; fy[j] += 1; iy[j] += i; }",
    "bonds": ALL + "{ z[i] += a[i]; z[i + 1] -= a[i]; z[0] += 1; }",
    "convolution": PAIRS + "y[i + j] += a[i] * b[j];",
    "histogram": PAIRS + "bins[(int)(fabs(a[i] - a[j]) * 20)]++;",
    "matrix written": PAIRS + "out[i][j] = a[i] * b[j] + out[i][j];",
    "columns written": PAIRS + "out[j + 1][i] = out[j][i] / 2 + a[j];",
    "both triangles written": TRIANGLE + "out[i][j] = out[j][i] = a[i] - a[j];",
    "packed triangle": POINTERS + ALL + "for (j = 0; j < i; j++) m[i * (i - 1) / 2 + j] = p[j];",
    "a row written and read": ALL
    + """{ t = 0; for (j = 0; j < n; j++) t += out[i][j] = a[j] * i;
           for (j = n - 1; j >= 0; j--) out[i][j] /= t + 999; y[i] = out[i][0]; }""",
    "matrix product": PAIRS
    + "{ out[i][j] = 0; for (k = 0; k < n; k++) out[i][j] += matrix[i][k] * matrix[k][j]; }",
    "matrix product by rows": ALL
    + "for (k = 0; k < n; k++) for (j = 0; j < n; j++) out[i][j] += matrix[i][k] * matrix[k][j];",
    "elimination": "k = n / 9; FOR (i = k + 1; i <= n; i++) "
    + "{ t = out[i][k] / (out[k][k] + 1); for (j = k; j < n; j++) out[i][j] -= t * out[k][j]; }",
    "rows of run-time length": "int w = n + 1; double (*m)[w][2] = (void *)out; w = 0; "
    + PAIRS
    + "m[i][j][1] = a[j];",
    "arrays of pointers": ALL
    + """{ for (k = 0; k < 3; k++) to[i][k] = 0;
           for (j = 0; j < n; j++) if (i != j)
               for (k = 0; k < 3; k++) to[i][k] += from[j][k] - from[i][k]; }""",
    "reaction through pointers": TRIANGLE + "{ to[i][1] += from[j][0]; to[j][1] -= from[i][2]; }",
    "linked lists": ALL + "for (struct node *p = &nodes[i]; p; p = p->next) y[i] += p->value;",
    "red and black": "FOR (i = 1; i < n; i++) { k = 2 * (order[i] % 150); "
    + "if (order[i] < 149 && k > 0) y[k] = y[k - 1] + y[k + 1]; }",
}

SEQUENTIAL = {
    "indices that repeat": ALL + "y[pick[i]] = a[i];",
    "an indirect read of a result": POINTERS + ALL + "q[i] = y[pick[i]] + 1;",
    "an index that is a result": "int *p = iy; " + ALL + "iy[order[i]] = pick[p[i] % 99];",
    "a reaction on the inputs": "double *p = z; " + TRIANGLE + "z[j] -= p[i] / 999;",
    "rows that overlap": POINTERS + "k = n / 2; " + PAIRS + "m[i * k + j] = i;",
    "rows that are shared": "to[5] = to[2]; " + ALL + "to[i][0] = i;",
}

pair, test_answer_is_that_of_cc = suite(PARALLEL, SEQUENTIAL)
