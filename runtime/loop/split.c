/* Shares a loop's iterations between its two chunks. Whole blocks have the iterations in their
 * lanes. Those that are left over may do better with the inner loop's trips there. */
#include "parts.h"

/* Such a loop waits for memory, which delivers sooner to vectors that straddle fewer cache lines.
 */
static bool streams(const SkeinLoop *loop)
{
    enum { LEAST_BYTES = 1 << 24, MOST_OPERATIONS = 24 };

    for (int f = 0; f < loop->footprint_count && loop->operations <= MOST_OPERATIONS; f++)
        if (loop->footprints[f].written &&
            loop->footprints[f].stride[0] * loop->iterations >= LEAST_BYTES)
            return true;
    return false;
}

SkeinSplit skein_split_iterations(const SkeinLoop *loop, const SkeinDevice *device)
{
    /* Trips in the lanes need more loads, and their lanes must be added up afterwards. */
    const double slowdown = 1.1, vectors_to_add_up = 1.5;
    SkeinSplit split = {{loop->chunk[device->width], loop->along_trips[device->width]},
                        loop->iterations};

    if (device->width >= SKEIN_AVX512 && streams(loop))
        split.chunks[0] = loop->chunk[SKEIN_AVX2];
    if (!split.chunks[1])
        return split;
    int64_t lanes = lanes_of(loop, device), left = loop->iterations % (lanes * loop->copies);
    double one_row = slowdown * ((double)divide_up(loop->trips, lanes) + vectors_to_add_up);

    if (one_row * (double)left < (double)loop->copies * (double)loop->trips)
        split.at -= left;
    /* Threads take whole blocks of the first chunk. */
    if (loop->iterations < lanes * loop->copies * device->threads && device->threads > 1 &&
        loop->operations * (double)loop->iterations >= 2 * CHUNK_OPERATIONS)
        split.at = 0;
    return split;
}

void skein_split_run(const SkeinSplit *split, void *const *captured, int64_t first, int64_t end,
                     SkeinPartial *partials, const SkeinResult *results, int result_count,
                     const int64_t *shifts)
{
    if (end <= split->at || first >= split->at) {
        split->chunks[end > split->at](captured, first, end, partials, shifts);
        return;
    }
    SkeinPartial later[result_count + 1];

    split->chunks[0](captured, first, split->at, partials, shifts);
    split->chunks[1](captured, split->at, end, later, shifts);
    for (int r = 0; r < result_count; r++)
        skein_merge(&partials[r], later[r], results[r].rule);
}
