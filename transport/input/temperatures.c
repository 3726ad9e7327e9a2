/* Which of a library's temperatures serve a cell. */
#include "transport/input/data.h"

#include <math.h>

constexpr double BOLTZMANN = 8.617333262e-5; /* eV/K */

Temperatures read_temperatures(const Folder *data)
{
    Folder folder = open_folder(data, "kTs");
    Names names = list_folder(&folder);
    Temperatures list = {names, scratch(data->r, names.count, sizeof(double))};

    if (names.count == 0)
        refuse_data(&folder, "there is no temperature");
    for (int t = 0; t < names.count; t++)
        if ((list.kts[t] = read_number(&folder, names.of[t])) < 0)
            refuse_data(&folder, "'%s' is negative", names.of[t]);
    return list;
}

Blend choose_temperatures(Reader *r, const xmlNode *where, const char *name,
                          const Temperatures *available, double kelvin)
{
    const double *kts = available->kts;
    double kt = kelvin * BOLTZMANN;
    int nearest = 0, below = NONE, above = NONE;

    for (int t = 0; t < available->names.count; t++) {
        if (fabs(kts[t] - kt) < fabs(kts[nearest] - kt))
            nearest = t;
        if (kts[t] <= kt && (below == NONE || kts[t] > kts[below]))
            below = t;
        if (kts[t] > kt && (above == NONE || kts[t] < kts[above]))
            above = t;
    }
    /* Tables are known by the nearest kelvin. */
    double found = round(kts[nearest] / BOLTZMANN), gap = fabs(found - kelvin);
    bool is_between = below != NONE && above != NONE;

    if (r->options.interpolates && is_between && gap > 0.5)
        return (Blend){below, above, (kt - kts[below]) / (kts[above] - kts[below])};
    if (gap > fmax(r->options.tolerance, 0.5))
        refuse(r, where, "%s has no data within %g K of %g K; the nearest is at %.0f K%s", name,
               r->options.tolerance, kelvin, found,
               is_between ? ". The temperature_method 'interpolation' would serve" : "");
    return (Blend){nearest, nearest, 0};
}
