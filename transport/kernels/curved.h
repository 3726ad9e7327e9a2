/* Vectors, and the surfaces that are neither planes nor round: quadrics, cones among them, and
 * tori.
 */
#ifndef TRANSPORT_KERNELS_CURVED_H
#define TRANSPORT_KERNELS_CURVED_H

#include "transport/kernels/model.h"

/* No distance is larger; those above FAR / 2 mean "never". */
#define FAR 1e270

/* Passing these by value keeps a caller's own arrays in registers. */
typedef struct {
    double of[3];
} Vector;

FN Vector vector_of(const double *x)
{
    Vector vector = {{x[0], x[1], x[2]}};

    return vector;
}

FN double dot3(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FN void transform(double *to, GLOBAL const double *matrix, const double *from)
{
    UNROLL for (int a = 0; a < 3; a++)
        to[a] = matrix[3 * a] * from[0] + matrix[3 * a + 1] * from[1] + matrix[3 * a + 2] * from[2];
}

/* Unlike fmin and fmax, each of these is one instruction. */
FN double lesser(double a, double b)
{
    return a < b ? a : b;
}

FN double greater(double a, double b)
{
    return a > b ? a : b;
}

FN double not_negative(double x)
{
    return greater(x, 0);
}

/* The distance in which a gap closes at this rate: beyond FAR if it does not. Which it is cannot be
 * predicted, so there is no branch. */
FN double closing_distance(double gap, double rate)
{
    return greater(gap, 1e-24) / greater(rate, 1e-300);
}

/* The gradient of a quadric's terms of second order. */
FN void bend(double *to, GLOBAL const Surface *surface, GLOBAL const double *more, const double *d)
{
    to[0] = 2 * surface->mask[0] * d[0] + more[0] * d[1] + more[2] * d[2];
    to[1] = 2 * surface->mask[1] * d[1] + more[0] * d[0] + more[1] * d[2];
    to[2] = 2 * surface->mask[2] * d[2] + more[1] * d[1] + more[2] * d[0];
}

FN double quadric_function(double *gradient, GLOBAL const Surface *surface,
                           GLOBAL const double *more, const double *d)
{
    double linear[3] = {more[3], more[4], more[5]};

    bend(gradient, surface, more, d);

    double value = dot3(gradient, d) / 2 + dot3(linear, d) - surface->target;

    UNROLL for (int a = 0; a < 3; a++)
        gradient[a] += linear[a];
    return value;
}

FN double along_axis(GLOBAL const Surface *surface, const double *d)
{
    return surface->mask[0] * d[0] + surface->mask[1] * d[1] + surface->mask[2] * d[2];
}

FN double torus_function(double *gradient, GLOBAL const Surface *surface, GLOBAL const double *more,
                         const double *d)
{
    double height = along_axis(surface, d) / more[1], flat[3];

    UNROLL for (int a = 0; a < 3; a++)
        flat[a] = (1 - surface->mask[a]) * d[a];

    double radius = sqrt(dot3(flat, flat)), out = (radius - more[0]) / more[2];

    UNROLL for (int a = 0; a < 3; a++)
        gradient[a] = 2 * (surface->mask[a] * height / more[1] +
                           (radius > 0 ? flat[a] / radius : 0) * out / more[2]);
    return height * height + out * out - 1;
}

typedef struct {
    double normal[3];
    double distance; /* signed, and right to first order */
} Slope;

LARGE_FN Slope curved_function(GLOBAL const Surface *surface, GLOBAL const double *more,
                               Vector point)
{
    Slope slope;

    for (int a = 0; a < 3; a++)
        point.of[a] -= surface->vector[a];
    slope.distance = surface->shape == SHAPE_TORUS
                         ? torus_function(slope.normal, surface, more, point.of)
                         : quadric_function(slope.normal, surface, more, point.of);
    slope.distance /= fmax(sqrt(dot3(slope.normal, slope.normal)), 1e-100);
    return slope;
}

/* Where a t^2 + 2 k t + c, which should not be negative at 0, turns negative. */
FN double falling_root(double a, double k, double c)
{
    double discriminant = k * k - a * c, root = sqrt(not_negative(discriminant));

    if (k >= 0)
        return a < 0 ? (k + root) / -a : FAR;
    return discriminant < 0 && a > 0 ? FAR : not_negative(c / (root - k));
}

/* Of c[0] + ... + c[4] t^4, which is monotonic from low to high and changes sign there: Newton's
 * method, with halving wherever that would leave the bracket. */
FN double polynomial_root(const double *c, double low, double high, bool rises)
{
    double t = (low + high) / 2;

    for (int step = 0; step < 100; step++) {
        double value = (((c[4] * t + c[3]) * t + c[2]) * t + c[1]) * t + c[0];
        double next = t - value / (((4 * c[4] * t + 3 * c[3]) * t + 2 * c[2]) * t + c[1]);

        if (fabs(next - t) < 1e-13)
            return next;
        low = (value < 0) == rises ? t : low;
        high = (value < 0) == rises ? high : t;
        t = next > low && next < high ? next : (low + high) / 2;
        if (high - low < 1e-13)
            break;
    }
    return t;
}

/* The turning points in (from, to) of a quartic with c[4] > 0, in order, and then `to`. */
FN int turning_points(double *points, const double *c, double from, double to)
{
    double slope[5] = {c[1], 2 * c[2], 3 * c[3], 4 * c[4], 0};
    double spread = sqrt(not_negative(slope[2] * slope[2] - 3 * slope[3] * slope[1]));
    int count = 0;

    for (int part = 0; part < 3; part++) {
        double end =
            part == 2 ? to : fmin(to, ((2 * part - 1) * spread - slope[2]) / (3 * slope[3]));
        bool starts_below = ((slope[3] * from + slope[2]) * from + slope[1]) * from + slope[0] < 0;
        bool ends_below = ((slope[3] * end + slope[2]) * end + slope[1]) * end + slope[0] < 0;

        if (end > from && starts_below != ends_below)
            points[count++] = polynomial_root(slope, from, end, starts_below);
        from = fmax(from, end);
    }
    points[count] = to;
    return count + 1;
}

/* The torus is part of a quartic, which can cross 0 only once between two turning points. The ray
 * is measured from where it is nearest the centre, so that the quartic keeps its digits. */
FN double torus_exit(GLOBAL const Surface *surface, GLOBAL const double *more, double side,
                     double *d, const double *u)
{
    double nearest = -dot3(d, u), bound = 1.01 * (more[0] + fmax(more[1], more[2]));

    UNROLL for (int a = 0; a < 3; a++)
        d[a] += nearest * u[a];

    double reach = sqrt(not_negative(bound * bound - dot3(d, d))), from = fmax(-nearest, -reach);
    double z = along_axis(surface, d), w = along_axis(surface, u), four = 4 * more[0] * more[0];
    double stretch = more[2] * more[2] / (more[1] * more[1]);
    double flat[3] = {dot3(d, d) - z * z, -2 * z * w, 1 - w * w};
    double q[3] = {flat[0] + stretch * z * z + four / 4 - more[2] * more[2],
                   flat[1] + 2 * stretch * z * w, flat[2] + stretch * w * w};
    double c[5] = {q[0] * q[0] - four * flat[0], 2 * q[0] * q[1] - four * flat[1],
                   q[1] * q[1] + 2 * q[0] * q[2] - four * flat[2], 2 * q[1] * q[2], q[2] * q[2]};
    double ends[4], point[3], unused[3];

    for (int n = 0, count = from < reach ? turning_points(ends, c, from, reach) : 0; n < count;
         n++) {
        UNROLL for (int a = 0; a < 3; a++)
            point[a] = d[a] + ends[n] * u[a];
        if (side * torus_function(unused, surface, more, point) < 0)
            return not_negative(nearest + polynomial_root(c, from, ends[n], side < 0));
        from = ends[n];
    }
    return side > 0 ? FAR : 0;
}

/* The point is at least this far from the torus. */
FN double torus_clearance(GLOBAL const Surface *surface, GLOBAL const double *more, const double *d)
{
    double unused[3];

    return fabs(sqrt(torus_function(unused, surface, more, d) + 1) - 1) * lesser(more[1], more[2]);
}

/* `side` is 1 or -1. Any distance beyond the horizon may be given as FAR. */
LARGE_FN double curved_exit(GLOBAL const Surface *surface, GLOBAL const double *more, double side,
                            Vector point, Vector direction, double horizon)
{
    double gradient[3], turn[3];

    for (int a = 0; a < 3; a++)
        point.of[a] -= surface->vector[a];
    if (surface->shape == SHAPE_TORUS)
        return torus_clearance(surface, more, point.of) > horizon + 1e-6
                   ? FAR
                   : torus_exit(surface, more, side, point.of, direction.of);

    double value = quadric_function(gradient, surface, more, point.of);

    bend(turn, surface, more, direction.of);
    return falling_root(side * dot3(turn, direction.of) / 2,
                        side * dot3(gradient, direction.of) / 2, side * value);
}

#endif
