/* A source's energy distribution, integrated over the groups. Energies outside the library are
 * left out and the rest renormalised, as sampling them again would do. */
#include "transport/input/reader.h"

#include <math.h>

typedef enum { WATT, MAXWELL, UNIFORM, TABULAR, DISCRETE } SpectrumType;

typedef struct {
    SpectrumType type;
    const double *parameters; /* for a table, its energies and then its densities */
    int points;
    bool linear;
} Spectrum;

/* The integral from E to infinity of exp(-E/a) sinh(sqrt(b E)), normalised. */
static double watt_tail(double a, double b, double energy)
{
    double s = sqrt(energy / a), t = sqrt(a * b) / 2;

    return (erfc(s - t) + erfc(s + t)) / 2 +
           (exp(-(s - t) * (s - t)) - exp(-(s + t) * (s + t))) / (2 * t * sqrt(G_PI));
}

static double table_tail(const Spectrum *spectrum, double energy)
{
    const double *x = spectrum->parameters, *p = x + spectrum->points;
    double sum = 0;

    for (int i = spectrum->points - 2; i >= 0 && x[i + 1] > energy; i--) {
        double from = fmax(x[i], energy), middle = (from + x[i + 1]) / 2;

        if (x[i + 1] > from)
            sum += (x[i + 1] - from) * (p[i] + spectrum->linear * (p[i + 1] - p[i]) *
                                                   (middle - x[i]) / (x[i + 1] - x[i]));
    }
    return sum;
}

/* Proportional to the probability of a higher energy. */
static double tail(const Spectrum *spectrum, double energy)
{
    const double *c = spectrum->parameters;

    switch (spectrum->type) {
    case WATT: return watt_tail(c[0], c[1], energy);
    case MAXWELL:
        return erfc(sqrt(energy / c[0])) + 2 * sqrt(energy / c[0] / G_PI) * exp(-energy / c[0]);
    case UNIFORM: return c[1] - fmin(fmax(energy, c[0]), c[1]);
    default: return table_tail(spectrum, energy);
    }
}

static Spectrum read_parameters(Reader *r, xmlNode *node)
{
    Spectrum spectrum = {
        .type = xml_choice(r, node, "type",
                           CHOICES("watt", "maxwell", "uniform", "tabular", "discrete"), NONE)};
    int count;
    const double *c = spectrum.parameters = xml_reals(r, node, "parameters", &count);
    bool valid =
        spectrum.type >= TABULAR ? count % 2 == 0 : count == (spectrum.type == MAXWELL ? 1 : 2);

    spectrum.points = count / 2;
    for (int i = 0; i < count; i++)
        valid &= spectrum.type <= MAXWELL ? c[i] > 0 : c[i] >= 0;
    for (int i = 1; spectrum.type == TABULAR && i < spectrum.points; i++)
        valid &= c[i] >= c[i - 1];
    if (!valid || (spectrum.type == UNIFORM && c[0] >= c[1]))
        refuse(
            r, xml_place(node, "parameters"),
            "the energy's parameters must be: a and b for watt; theta for maxwell; the lower and "
            "upper limit for uniform; otherwise ascending energies and then one probability for "
            "each. None may be negative");
    if (spectrum.type == TABULAR)
        spectrum.linear =
            xml_choice(r, node, "interpolation", CHOICES("histogram", "linear-linear"), 0);
    return spectrum;
}

Choice read_spectrum(Reader *r, const xmlNode *source, xmlNode *energy)
{
    static const double uranium_fission[] = {0.988e6, 2.249e-6};
    const Library *library = &r->library;
    const double *edges = library->edges;
    Spectrum spectrum = energy ? read_parameters(r, energy)
                               : (Spectrum){.type = WATT, .parameters = uranium_fission};
    double *odds = scratch(r, library->groups, sizeof *odds);

    for (int line = 0; spectrum.type == DISCRETE && line < spectrum.points; line++) {
        int group = library_group_of(library, spectrum.parameters[line]);

        if (group == NONE)
            refuse(r, energy, "the source energy %g eV is outside the library's %g to %g eV",
                   spectrum.parameters[line], edges[0], edges[library->groups]);
        odds[group] += spectrum.parameters[spectrum.points + line];
    }
    for (int bin = 0; spectrum.type != DISCRETE && bin < library->groups; bin++)
        odds[library->groups - 1 - bin] =
            tail(&spectrum, edges[bin]) - tail(&spectrum, edges[bin + 1]);

    Choice choice = add_choice(r, odds, NULL, library->groups);

    if (choice.count == 0)
        refuse(r, energy ? energy : source,
               "the source emits nothing between the library's %g and %g eV", edges[0],
               edges[library->groups]);
    return choice;
}
