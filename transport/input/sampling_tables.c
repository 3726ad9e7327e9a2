/* Builds the tables that the kernels sample from. */
#include "transport/input/reader.h"

#include <math.h>
#include <string.h>

/* Vose's method: each slot holds part of one outcome's probability and is filled up from one
 * outcome that has too much. */
Choice add_choice(Reader *r, const double *odds, const double *weights, int count)
{
    Choice choice = {(i32)r->outcomes->len, 0};
    g_autofree double *share = g_new(double, count);
    /* Slots with less than their share stack up from the front, the others from the back. */
    g_autofree int *slots = g_new(int, count);
    double total = 0;

    for (int i = 0; i < count; i++) {
        if (odds[i] <= 0)
            continue;
        Outcome outcome = {weights ? weights[i] : 1, UINT32_MAX, choice.count, i, NONE};

        g_array_append_val(r->outcomes, outcome);
        share[choice.count++] = odds[i];
        total += odds[i];
    }
    Outcome *table = AT(r->outcomes, Outcome, choice.first);
    int poor = 0, rich = choice.count;

    for (int slot = 0; slot < choice.count; slot++) {
        share[slot] *= choice.count / total;
        slots[share[slot] < 1 ? poor++ : --rich] = slot;
    }
    while (poor > 0 && rich < choice.count) {
        int taker = slots[--poor], giver = slots[rich];

        table[taker].threshold = (u32)ldexp(fmax(share[taker], 0), 32);
        table[taker].alias = giver;
        share[giver] -= 1 - share[taker];
        if (share[giver] < 1)
            slots[poor++] = slots[rich++];
    }
    return choice;
}

Choice add_biased_choice(Reader *r, const double *odds, const double *biased, int count)
{
    g_autofree double *weights = g_new0(double, count);
    double scale = sum_of(biased, count) / sum_of(odds, count);

    for (int n = 0; n < count; n++)
        weights[n] = biased[n] > 0 ? scale * odds[n] / biased[n] : 0;
    return add_choice(r, biased, weights, count);
}

static void accumulate(double *sums, Columns c)
{
    for (int n = 0; n < c.count; n++) {
        double before = n > 0 ? sums[n - 1] : 0;

        if (n <= c.lines)
            sums[n] = before + (n < c.lines ? c.density[n] : 0);
        else
            sums[n] =
                before + (c.x[n] - c.x[n - 1]) *
                             (c.density[n - 1] + c.density[n - (c.interpolation == HISTOGRAM)]) / 2;
    }
}

Table add_columns(double *total, Reader *r, Columns c)
{
    g_autofree double *sums = g_new(double, c.count);

    if (c.cumulative)
        memcpy(sums, c.cumulative, c.count * sizeof *sums);
    else
        accumulate(sums, c);
    double last = sums[c.count - 1], scale = last > 0 ? last : 1;
    Table table = {{(i32)r->reals->len, c.count},
                   c.interpolation,
                   c.lines,
                   c.lines == 0 && c.x[0] == -1 && c.x[c.count - 1] == 1,
                   NONE};

    for (int n = 0; n < c.count; n++) {
        sums[n] /= scale;
        add_reals(r, (double[]){c.x[n], c.density[n] / scale, sums[n]}, 3);
        /* The data has seven digits. */
        table.is_isotropic &= fabs(c.density[n] / scale - 0.5) < 1e-7;
    }
    table.first_slot = index_probabilities(r, sums, c.count, c.lines);
    if (total)
        *total = last;
    return table;
}
