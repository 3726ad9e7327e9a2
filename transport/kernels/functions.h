/* Tabulated functions, and samplers of tables and of the common spectra. */
#ifndef TRANSPORT_KERNELS_FUNCTIONS_H
#define TRANSPORT_KERNELS_FUNCTIONS_H

#include "transport/kernels/curved.h"
#include "transport/kernels/random.h"
#include "transport/kernels/search.h"

#define PI 3.141592653589793

FN double mix_of(double a, double b, double share)
{
    return a + share * (b - a);
}

/* Beyond its table, a function keeps the value at the end. */
LARGE_FN double evaluate(const Model *model, Function f, double x)
{
    GLOBAL const double *xs = model->reals + f.points.first, *ys = xs + f.points.count;
    GLOBAL const i32 *region = model->bins + f.regions.first;
    double value = 0;

    for (i32 n = f.points.count; f.regions.count == 0 && n-- > 0;)
        value = value * x + xs[n];
    if (f.regions.count == 0)
        return value;
    Between at = find_between(model, f.points, x);

    xs += at.index;
    ys += at.index;
    if (at.share == 0 || at.share == 1)
        return ys[at.share == 1];
    for (i32 left = f.regions.count; left > 1 && at.index + 1 >= region[0]; left--)
        region += 2;
    if (region[1] == HISTOGRAM)
        return ys[0];
    if (region[1] == LINEAR_LOG || region[1] == LOG_LOG)
        at.share = log(x / xs[0]) / log(xs[1] / xs[0]);
    if (region[1] >= LOG_LINEAR && ys[0] * ys[1] > 0)
        return ys[0] * exp(at.share * log(ys[1] / ys[0]));
    return mix_of(ys[0], ys[1], at.share);
}

typedef struct {
    double x;
    i32 index;
    double along; /* the share of its interval's probability that lies below it */
} Sample;

#define POINT_SIZE ((i32)(sizeof(Point) / sizeof(double)))

FN GLOBAL const Point *points_of(const Model *model, GLOBAL const Table *table)
{
    return (GLOBAL const Point *)(model->reals + table->points.first);
}

FN GLOBAL const double *added_column(const Model *model, GLOBAL const Table *table, i32 number)
{
    return model->reals + table->points.first + (POINT_SIZE + number) * table->points.count;
}

/* At x, in the interval that starts at this Point, or else at its nearer end. */
FN Point within_interval(GLOBAL const Point *p, i32 interpolation, double x)
{
    double share = share_of(x, p->x, p[1].x);
    Point at = {x, mix_of(p->density, p[interpolation != HISTOGRAM].density, share), 0};

    at.cumulative = p->cumulative + share * (p[1].x - p->x) * (p->density + at.density) / 2;
    return at;
}

/* Of a Table without lines. */
FN Point table_at(const Model *model, GLOBAL const Table *table, double x)
{
    GLOBAL const Point *p = points_of(model, table);
    i32 last = table->points.count - 1;
    Point outside = {x, 0, x < p->x ? 0.0 : 1.0};

    if (last == 0 || x < p->x || x > p[last].x)
        return outside;
    return within_interval(p + strided_steps(&p->x, POINT_SIZE, last, x), table->interpolation, x);
}

FN Sample sample_table(const Model *model, GLOBAL const Table *table, double xi)
{
    GLOBAL const Point *p = points_of(model, table);
    i32 lines = table->lines, count = table->points.count;
    Sample s = {0, 0, 0};

    while (s.index < lines && xi >= p[s.index].cumulative)
        s.index++;
    if (s.index < lines || count - lines < 2) {
        s.index = s.index < count ? s.index : count - 1;
        s.x = p[s.index].x;
        return s;
    }
    /* In a nearly even distribution this is the point, and it comes from memory with its slot. */
    fetch_ahead(p + (i32)(xi * count));
    s.index = table->first_slot == NONE
                  ? lines + strided_steps(&p[lines].cumulative, POINT_SIZE, count - lines - 1, xi)
                  : search_slot(model->bins + table->first_slot + (i32)(xi * count), &p->cumulative,
                                POINT_SIZE, xi);
    p += s.index;

    double rest = not_negative(xi - p->cumulative), width = p[1].x - p->x,
           mass = p[1].cumulative - p->cumulative;
    double slope =
        table->interpolation == HISTOGRAM || width <= 0 ? 0 : (p[1].density - p->density) / width;
    double density =
        (p->density + sqrt(not_negative(p->density * p->density + 2 * slope * rest))) / 2;

    s.x = p->x + (rest < density * width ? rest / density : width);
    s.along = rest < mass ? rest / mass : 1;
    return s;
}

/* One of the two tables around the energy, the nearer more often. */
FN i32 pick_table(Between at, Dice *dice)
{
    return at.index + (at.share > roll(dice));
}

/* With density x^(-1/2) exp(-x). */
FN double half_gamma(Dice *dice)
{
    double point[2];

    point_on_circle(point, 1, roll_word(dice));
    return -log(roll(dice)) * point[0] * point[0];
}

FN double sample_maxwell(double temperature, Dice *dice)
{
    double first = half_gamma(dice);

    return temperature * (first - log(roll(dice)));
}

/* A Maxwellian in a frame that moves in a random direction. */
FN double sample_watt(double a, double b, Dice *dice)
{
    double energy = sample_maxwell(a, dice), moving = a * a * b / 4;

    return energy + moving + (4 * roll(dice) - 2) * sqrt(moving * energy);
}

#endif
