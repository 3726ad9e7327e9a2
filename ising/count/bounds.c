#include "ising/count/bounds.h"

#include "ising/count/lane_kernel.h"
#include "ising/resources.h"

#include <math.h>

#define FOR_EACH_PLANE(plane, planes)                                                              \
    for (Plane *plane = (void *)(planes)->data; plane < (Plane *)(planes)->data + (planes)->len;   \
         plane++)

constexpr double INNERMOST = 0.35;
constexpr double OUTERMOST = 3;
constexpr double EDGE = 20;

/* Slopes lie on rings. Inner ones touch the summit of log G, and the last finds its edge. */
GArray *planes_new(const IsingInstance *instance, int count, bool energy_only, bool symmetric)
{
    GArray *planes = g_array_new(FALSE, FALSE, sizeof(Plane));
    double per_k = (double)scale_of(instance).unit / typical_strength(instance);
    int rings = energy_only ? count / 2 : count > 64 ? 8 : 4, rays = count / rings;

    for (int ring = 0; ring < rings; ring++) {
        double radius =
            ring == rings - 1 ? EDGE : INNERMOST * pow(OUTERMOST / INNERMOST, ring / (rings - 2.0));

        for (int ray = 0; ray < rays; ray++) {
            double angle = energy_only ? M_PI * ray
                           : symmetric ? M_PI * ray / (rays - 1)
                                       : 2 * M_PI * ray / rays;
            Plane plane = {radius * cos(angle) * per_k * M_LOG2E,
                           energy_only ? 0 : 2 * radius * sin(angle) * M_LOG2E, 0};

            g_array_append_val(planes, plane);
        }
    }
    return planes;
}

static double log2_cosh(double bits)
{
    return fabs(bits) - 1 + log2(1 + exp2(-2 * fabs(bits)));
}

/* The height if every term of E and M were zero. */
static double free_height(const Plane *plane, int spins, Scale scale)
{
    return spins * (1 + plane->per_up / 2) - plane->per_k * (double)scale.base / (double)scale.unit;
}

/* Terms add to the height as if they were independent, until a spin is frozen. */
void estimate_heights(GArray *planes, const IsingInstance *instance)
{
    Scale scale = scale_of(instance);

    FOR_EACH_PLANE (plane, planes) {
        double per_energy = plane->per_k / (double)scale.unit;

        plane->height = free_height(plane, instance->spins, scale);
        for (int site = 0; site < instance->spins; site++) {
            double own = plane->per_up / 2 - per_energy * (double)instance->fields[site];
            double squares = own * own;

            FOR_EACH (bond, instance, site)
                squares += pow(per_energy * (double)bond->coupling, 2) / 2;
            plane->height += log2_cosh(sqrt(squares));
        }
    }
}

static int find_root(int *parents, int site)
{
    while (parents[site] != site)
        site = parents[site] = parents[parents[site]];
    return site;
}

/* Moves a forest out of the bonds, to their end, and returns how many are left. */
static int take_forest(IsingTerm *bonds, int count, int spins)
{
    g_autofree int *parents = g_new(int, spins);

    for (int site = 0; site < spins; site++)
        parents[site] = site;
    for (int n = count; n-- > 0;) {
        IsingTerm bond = bonds[n];
        int a = find_root(parents, bond.i), b = find_root(parents, bond.j);

        if (a != b) {
            parents[a] = b;
            bonds[n] = bonds[--count];
            bonds[count] = bond;
        }
    }
    return count;
}

/* The bonds of a forest are independent, and Hoelder's inequality combines the forests. */
void bound_by_forests(GArray *planes, const IsingInstance *instance)
{
    Scale scale = scale_of(instance);
    g_autofree IsingTerm *bonds = g_new(IsingTerm, count_bonds(instance) + 1);
    int count = 0;

    FOR_EACH_BOND (site, bond, instance)
        bonds[count++] = (IsingTerm){site, bond->site, bond->coupling};
    FOR_EACH_PLANE (plane, planes)
        plane->height = free_height(plane, instance->spins, scale);
    for (int end = count, start; end > 0; end = start) {
        start = take_forest(bonds, end, instance->spins);

        double share = (double)(end - start) / count;

        FOR_EACH_PLANE (plane, planes)
            for (int n = start; n < end; n++)
                plane->height += share * log2_cosh(plane->per_k * (double)bonds[n].value /
                                                   (double)scale.unit / share);
    }
}

typedef struct {
    GArray *planes;
    const Sweep *sweep;
    BoundKernel kernel;
    void **arrays; /* by worker */
} Bounding;

static void bound_some(void *context, int64_t item, int worker)
{
    const Bounding *job = context;
    guint first = (guint)item * job->kernel.planes;

    job->kernel.run(&g_array_index(job->planes, Plane, first),
                    MIN(job->kernel.planes, job->planes->len - first), job->sweep,
                    job->arrays[worker]);
}

bool bound_by_sweep(GArray *planes, const Sweep *sweep, const SkeinDevice *device)
{
    BoundKernel kernel = (BoundKernel[]){SKEIN_ALL_WIDTHS(bound_kernel)}[device->width];
    guint items = (planes->len - 1) / kernel.planes + 1;
    SkeinDevice workers = {.threads = MIN(device->threads, (int)items)};
    g_autoptr(GPtrArray) arrays =
        buffers_new(workers.threads, (size_t)kernel.planes * sizeof(float) << sweep->width);

    if (arrays)
        skein_launch(&workers, bound_some, &(Bounding){planes, sweep, kernel, arrays->pdata},
                     items);
    return arrays;
}
