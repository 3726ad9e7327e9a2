/* Divides space and energy into zones for one kind of particle, to suit a pilot's trail. Each axis
 * is first cut into thin slices, and an interval is a run of them. */
#ifndef TRANSPORT_WINDOWS_PARTITION_H
#define TRANSPORT_WINDOWS_PARTITION_H

#include "transport/windows/pilot.h"

enum { MOST_SLICES = 256 };

typedef struct {
    int slices, intervals;
    double cuts[MOST_SLICES + 1]; /* the first and last slices reach beyond theirs */
    int interval_of[MOST_SLICES];
    double middles[MOST_SLICES]; /* of the intervals, on a scale along which change is even */
    /* Across each slice, in the logarithms of: */
    double thinning[MOST_SLICES]; /* the density of weight */
    double change[MOST_SLICES];   /* importance */
} Axis;

/* Zones are numbered as windows are, with the first axis fastest. */
typedef struct {
    Axis axes[AXES];
    int zones; /* 0 if no such particle came by */
    int visits;
} Partition;

/* Starts with zones that follow the density of weight, and fills in the slices of this kind's
 * visits. */
void partition_init(Partition *partition, Trail *trail, int kind);
/* Moves the lines to where importance changes. Both arrays are by zone. With `spread`, they also
 * follow the weight as it thins out. */
void partition_refine(Partition *partition, const double *log_importances, const double *visits,
                      double spread);

/* Goes to finer zones than the trail could fill. Frees the values, and returns them interpolated.
 */
double *partition_subdivide(Partition *partition, double *values);

static inline int zone_of(const Partition *partition, const Visit *visit)
{
    int zone = 0;

    for (int a = AXES - 1; a >= 0; a--)
        zone =
            zone * partition->axes[a].intervals + partition->axes[a].interval_of[visit->slices[a]];
    return zone;
}

/* The ends of the intervals, as far as the trail reaches. */
void axis_lines(double *lines, const Axis *axis);

#endif
