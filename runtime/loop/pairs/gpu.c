/* A culled pair loop on a GPU. The host lists the stretches of sources for each few rows, and a
 * work item adds up one row. */
#include "job.h"

#include <stdlib.h>

extern const char skein_loop_kernel_text[];

enum { MOST_LISTS = 1 << 13, LISTS_PER_PART = 64, MOST_PARTS = MOST_LISTS / LISTS_PER_PART };

/* The rest is for the lists. */
constexpr double TABLES_SHARE = 0.5;

typedef struct {
    SkeinMemory sides[2], sums, lists, stretches, parameters;
} Buffers;

typedef struct {
    Job *job;
    int64_t first_list, count;
    int64_t starts[MOST_LISTS + 1]; /* of each list's stretches */
    Stretches parts[MOST_PARTS];
} Listing;

/* Leaves in starts[list + 1] how many stretches the list has. */
static void list_part(void *context, int64_t part, [[maybe_unused]] int worker)
{
    Listing *listing = context;
    Job *job = listing->job;
    Stretches *stretches = &listing->parts[part];
    int64_t tiles = SKEIN_ROWS_PER_LIST / job->tile;
    double box[group_length(job)];

    stretches->count = 0;
    for (int64_t list = part * LISTS_PER_PART;
         list < least_of((part + 1) * LISTS_PER_PART, listing->count); list++) {
        int64_t first = (listing->first_list + list) * tiles, before = stretches->count;

        skein_box_enclose(box, job, job->boxes[SKEIN_ROWS].levels[0], first,
                          least_of(first + tiles, tiles_of(&job->sums)));
        skein_stretches_find(stretches, job, box,
                             (SkeinStretch){0, tiles_of(&job->sides[SKEIN_SOURCES])}, false);
        listing->starts[list + 1] = stretches->count - before;
    }
}

/* Returns the number of pairs in the lists. */
static double send_lists(Listing *listing, Buffers *buffers)
{
    SkeinGpu *gpu = listing->job->device.gpu;
    int64_t parts = divide_up(listing->count, LISTS_PER_PART);
    double sources = 0;

    skein_launch(&listing->job->device, list_part, listing, parts);
    for (int64_t list = 0; list < listing->count; list++)
        listing->starts[list + 1] += listing->starts[list];
    skein_gpu_upload(gpu, &buffers->lists, listing->starts, (listing->count + 1) * sizeof(int64_t));
    skein_gpu_reserve(gpu, &buffers->stretches,
                      listing->starts[listing->count] * sizeof(SkeinStretch));
    for (int64_t part = 0; part < parts; part++) {
        const Stretches *own = &listing->parts[part];

        skein_gpu_write(gpu, buffers->stretches,
                        listing->starts[part * LISTS_PER_PART] * sizeof(SkeinStretch), own->items,
                        own->count * sizeof(SkeinStretch));
        for (int64_t s = 0; s < own->count; s++)
            sources += (double)(own->items[s].end - own->items[s].first);
    }
    return sources * SKEIN_ROWS_PER_LIST;
}

/* Each launch is sized by the work that the one before had for a list. The first assumes the worst.
 */
static void launch_all(Listing *listing, Buffers *buffers)
{
    Job *job = listing->job;
    const SkeinLoop *loop = job->loop;
    SkeinGpu *gpu = job->device.gpu;
    int64_t lists = divide_up(job->sums.count, SKEIN_ROWS_PER_LIST);
    double list_operations = loop->operations * SKEIN_ROWS_PER_LIST;

    for (; listing->first_list < lists && !skein_gpu_failure(gpu);
         listing->first_list += listing->count) {
        listing->count =
            least_of(lists - listing->first_list,
                     (int64_t)fmin(MOST_LISTS, ceil(LAUNCH_OPERATIONS / list_operations)));

        double pairs = send_lists(listing, buffers);
        int64_t first = listing->first_list * SKEIN_ROWS_PER_LIST;
        int64_t end = least_of(first + listing->count * SKEIN_ROWS_PER_LIST, job->sums.count);

        list_operations =
            1 + pairs / (double)listing->count * loop->operations / (double)loop->trips;
        SKEIN_LAUNCH(gpu, loop->pairs->gpu->kernel, end - first,
                     SKEIN_BUFFER(buffers->sides[SKEIN_ROWS]),
                     SKEIN_BUFFER(buffers->sides[job->is_mutual ? SKEIN_ROWS : SKEIN_SOURCES]),
                     SKEIN_BUFFER(buffers->sums), SKEIN_BUFFER(buffers->lists),
                     SKEIN_BUFFER(buffers->stretches), SKEIN_BUFFER(buffers->parameters),
                     SKEIN_VALUE(first), SKEIN_VALUE(end));
    }
}

static size_t bytes_of(const Table *table)
{
    return tiles_of(table) * tile_bytes(table);
}

bool skein_job_run_on_gpu(Job *job)
{
    const SkeinPairs *pairs = job->loop->pairs;
    SkeinGpu *gpu = job->device.gpu;
    double bytes = (double)(bytes_of(&job->sides[SKEIN_ROWS]) +
                            bytes_of(&job->sides[SKEIN_SOURCES]) + bytes_of(&job->sums));
    bool fits = bytes <= fmin(TABLES_SHARE * skein_gpu_info(gpu)->memory,
                              skein_gpu_info(gpu)->largest_buffer);
    Listing *listing = fits ? calloc(1, sizeof *listing) : NULL;
    Buffers buffers = {0};

    if (!listing)
        return false;
    listing->job = job;
    skein_loop_release_gpu_memory();
    if (!pairs->gpu->kernel)
        skein_gpu_build(gpu, &pairs->gpu->kernel, (const char *[]){"near_pairs", NULL},
                        (SkeinSource){{skein_loop_kernel_text, pairs->gpu->source}, true});
    for (int side = 0; side < (job->is_mutual ? 1 : 2); side++)
        skein_gpu_upload(gpu, &buffers.sides[side], job->sides[side].cells,
                         bytes_of(&job->sides[side]));
    skein_gpu_upload(gpu, &buffers.parameters, pairs->parameters,
                     pairs->parameter_count * sizeof(SkeinWord));
    skein_gpu_reserve(gpu, &buffers.sums, bytes_of(&job->sums));
    launch_all(listing, &buffers);
    skein_gpu_read(gpu, job->sums.cells, buffers.sums, 0, bytes_of(&job->sums));

    SkeinMemory *all[] = {&buffers.sides[0], &buffers.sides[1],  &buffers.sums,
                          &buffers.lists,    &buffers.stretches, &buffers.parameters};

    for (size_t b = 0; b < sizeof all / sizeof(SkeinMemory *); b++)
        skein_gpu_release(gpu, all[b]);
    for (int part = 0; part < MOST_PARTS; part++)
        free(listing->parts[part].items);
    free(listing);
    return true;
}
