/* The distributions of one variable that sources are made of. */
#include "transport/kernels/distributions.h"
#include "transport/input/xml.h"

#include <string.h>

/* By DISTRIBUTION_*. */
static const char *const type_names[] = {"uniform", "powerlaw", "maxwell", "watt", "normal",
                                         "tabular", "discrete", "mixture", NULL};

i32 add_distribution(Reader *r, i32 kind, double a, double b)
{
    return add_entries(r->distributions, &(Distribution){{a, b}, .kind = kind, .bias = NONE}, 1);
}

static void read_formula(Distribution *d, Reader *r, xmlNode *node)
{
    static const char *const needs[] = {
        "a lower and an upper limit", "a lower and an upper limit, not negative, and an exponent",
        "a positive theta", "a positive a and b", "a mean and a sigma that is not negative"};
    static const int counts[] = {2, 3, 1, 2, 2};
    const double *n = d->numbers;

    xml_vector(d->numbers, r, node, "parameters", counts[d->kind]);

    const bool valid[] = {n[0] <= n[1], n[0] <= n[1] && (n[0] > 0 || (n[0] == 0 && n[2] > -1)),
                          n[0] > 0, n[0] > 0 && n[1] > 0, n[1] >= 0};

    if (!valid[d->kind])
        refuse(r, xml_place(node, "parameters"), "the parameters of a %s distribution must be %s",
               type_names[d->kind], needs[d->kind]);
}

static void read_choices(Distribution *d, Reader *r, xmlNode *node, const double *odds, int count)
{
    double *biased = scratch(r, count, sizeof *biased);

    d->biased_choice = d->choice = add_choice(r, odds, NULL, count);
    if (!xml_has(r, node, "bias"))
        return;
    xml_vector(biased, r, node, "bias", count);
    for (int n = 0; n < count; n++)
        if (biased[n] < 0 || (biased[n] == 0 && odds[n] > 0))
            refuse(r, xml_place(node, "bias"), "the bias of choice %d is %g; it must be positive",
                   n + 1, biased[n]);
    d->biased_choice = add_biased_choice(r, odds, biased, count);
}

/* Samples show whether the bias leaves out a part that matters. */
void bias_distribution(Reader *r, const xmlNode *where, i32 number, i32 bias)
{
    enum { SAMPLES = 100000 };
    Model model = model_so_far(r);
    const Distribution *own = &model.distributions[number], *other = &model.distributions[bias];
    Stream stream = {0, 0};
    Dice dice = dice_of(&stream);

    if (!has_density(own) || !has_density(other) || other->bias != NONE)
        refuse(r, where,
               "a distribution and its bias must both be continuous, neither a mixture, and the "
               "bias must have none of its own");
    for (int n = 0; n < SAMPLES; n++) {
        double x = sample_continuous(&model, own, &dice);

        if (!(distribution_density(&model, other, x) > 0))
            refuse(r, where, "the bias never gives values near %g, and the distribution does", x);
    }
    AT(r->distributions, Distribution, number)->bias = bias;
}

bool is_biased(const Reader *r, i32 number)
{
    const Distribution *d = AT(r->distributions, Distribution, number);
    bool found = d->bias != NONE || d->biased_choice.first != d->choice.first;

    for (int n = 0; d->kind == DISTRIBUTION_MIXED && n < d->choice.count; n++)
        found |= is_biased(
            r, *AT(r->bins, i32, d->first + AT(r->outcomes, Outcome, d->choice.first + n)->value));
    return found;
}

/* A histogram may leave out the density at its last point. Returns the integral. */
static double read_points(Distribution *d, Reader *r, xmlNode *node)
{
    Reals given = xml_reals(r, node, "parameters");
    bool is_table = d->kind == DISTRIBUTION_TABULAR;
    int rule = is_table ? HISTOGRAM + xml_choice(r, node, "interpolation",
                                                 CHOICES("histogram", "linear-linear"), 0)
                        : 0;
    int count = (given.count + 1) / 2;
    double *odds = scratch(r, count, sizeof *odds), total = 0;
    bool valid = (given.count % 2 == 0 || rule == HISTOGRAM) &&
                 (!is_table || ascends(given.of, count, false));

    memcpy(odds, given.of + count, (given.count - count) * sizeof *odds);
    for (int n = 0; n < count; n++)
        valid &= odds[n] >= 0;
    if (valid && is_table) {
        d->first = add_entries(
            r->tables,
            (Table[]){add_columns(&total, r, (Columns){given.of, odds, NULL, count, rule, 0})}, 1);
    } else if (valid) {
        d->first = add_reals(r, given.of, count).first;
        read_choices(d, r, node, odds, count);
        total = sum_of(odds, count);
    }
    if (total <= 0)
        refuse(r, xml_place(node, "parameters"),
               "the parameters of a %s distribution must be %svalues and then a probability for "
               "each, none "
               "negative and not all 0",
               type_names[d->kind], is_table ? "ascending " : "");
    return total;
}

static i32 read_with_integral(double *integral, Reader *r, xmlNode *node);

/* As in OpenMC, a part that is not normalised weighs in proportion. */
static double read_mixed(Distribution *d, Reader *r, xmlNode *node)
{
    size_t room = xmlChildElementCount(node);
    double *odds = scratch(r, room, sizeof *odds);
    i32 *parts = scratch(r, room, sizeof *parts);
    int count = 0;

    FOR_EACH (pair, node, "pair") {
        parts[count] = read_with_integral(&odds[count], r, xml_required_child(r, pair, "dist"));
        if ((odds[count++] *= xml_real(r, pair, "probability")) < 0)
            refuse(r, pair, "'probability' of <pair> must not be negative");
    }
    d->first = add_entries(r->bins, parts, count);
    read_choices(d, r, node, odds, count);
    if (d->choice.count == 0)
        refuse(r, node, "a mixture needs a <pair> with a positive probability");
    return sum_of(odds, count);
}

static i32 read_with_integral(double *integral, Reader *r, xmlNode *node)
{
    Distribution d = {.kind = xml_choice(r, node, "type", type_names, NONE), .bias = NONE};

    *integral = 1;
    if (d.kind < DISTRIBUTION_TABULAR)
        read_formula(&d, r, node);
    else
        *integral = (d.kind == DISTRIBUTION_MIXED ? read_mixed : read_points)(&d, r, node);

    i32 number = add_entries(r->distributions, &d, 1);
    xmlNode *bias = d.kind < DISTRIBUTION_DISCRETE ? xml_child(r, node, "bias") : NULL;

    if (bias)
        bias_distribution(r, bias, number, read_distribution(r, bias));
    return number;
}

i32 read_distribution(Reader *r, xmlNode *node)
{
    double unused;

    return read_with_integral(&unused, r, node);
}
