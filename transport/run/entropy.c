#include "transport/run/entropy.h"

#include <math.h>

enum { SITES_PER_ELEMENT = 20, MOST_ACROSS = 8, LEAST_GENERATIONS = 8 };

void entropy_init(Entropy *entropy, const Problem *problem)
{
    const Settings *settings = &problem->settings;
    int axes = 0;

    *entropy = (Entropy){.mesh.axes = 3,
                         .grows = settings->entropy_mesh == NONE,
                         .bits = g_array_new(FALSE, FALSE, sizeof(double))};
    if (!entropy->grows) {
        entropy->mesh = problem->model.meshes[settings->entropy_mesh];
        return;
    }
    for (int a = 0; a < 3; a++)
        axes += entropy->is_bounded[a] = is_bounded(problem, a);

    double across = pow((double)settings->particles / SITES_PER_ELEMENT, 1.0 / MAX(axes, 1));

    for (int a = 0; a < 3; a++)
        entropy->mesh.size[a] = entropy->is_bounded[a] ? CLAMP((int)across, 1, MOST_ACROSS) : 1;
}

void entropy_clear(Entropy *entropy)
{
    if (entropy->bits)
        g_array_unref(entropy->bits);
}

/* Wider elements hold the same source in fewer bits, so earlier values are lowered to match. */
static void fit_axis(Entropy *entropy, int a, const Site *sites, int count)
{
    const double slack = 1.05, least_extent = 1e-9;
    Mesh *mesh = &entropy->mesh;
    double extent = mesh->size[a] * mesh->width[a];
    double low = extent > 0 ? mesh->lower[a] : INFINITY,
           high = extent > 0 ? low + extent : -INFINITY;

    for (int n = 0; n < count; n++) {
        low = MIN(low, sites[n].position[a]);
        high = MAX(high, sites[n].position[a]);
    }
    double needed = fmax(high - low, least_extent);

    if (needed <= slack * extent)
        return;
    for (guint g = 0; mesh->size[a] > 1 && g < entropy->bits->len; g++)
        *AT(entropy->bits, double, g) -= log2(needed / extent);
    mesh->lower[a] = low;
    mesh->width[a] = needed / mesh->size[a];
}

/* NONE outside the model's own mesh. */
static int entropy_bin(const Entropy *entropy, const double *position)
{
    const Mesh *mesh = &entropy->mesh;
    int element = 0;

    for (int a = 0; a < mesh->axes; a++) {
        double at = (position[a] - mesh->lower[a]) / mesh->width[a];

        if (!entropy->grows && (at < 0 || at > mesh->size[a]))
            return NONE;
        element = element * mesh->size[a] + (int)CLAMP(at, 0, mesh->size[a] - 1);
    }
    return element;
}

void entropy_add(Entropy *entropy, const Site *sites, int count)
{
    int elements = entropy->mesh.size[0] * entropy->mesh.size[1] * entropy->mesh.size[2];
    g_autofree int *counts = g_new0(int, elements);
    double inside = 0, bits = 0;

    for (int a = 0; entropy->grows && a < 3; a++)
        fit_axis(entropy, a, sites, count);
    for (int n = 0; n < count; n++) {
        int element = entropy_bin(entropy, sites[n].position);

        if (element != NONE) {
            counts[element]++;
            inside++;
        }
    }
    for (int e = 0; e < elements; e++)
        bits -= counts[e] > 0 ? counts[e] / inside * log2(counts[e] / inside) : 0;
    g_array_append_val(entropy->bits, bits);
}

/* The noise comes from successive differences, which a drift does not inflate. */
int entropy_settled_at(const Entropy *entropy)
{
    const double *bits = (const void *)entropy->bits->data;
    int count = (int)entropy->bits->len, half = count / 2, first = 0;
    double mean = 0, variance = 0;

    if (count < LEAST_GENERATIONS)
        return 0;
    for (int g = count - half; g < count; g++) {
        mean += bits[g] / half;
        variance += pow(bits[g] - bits[g - 1], 2) / (2 * half);
    }
    double band = 3 * sqrt(variance) + 1e-9, side = copysign(1, bits[0] - mean);

    while (first < count && side * (bits[first] - mean) > band)
        first++;
    return first;
}
