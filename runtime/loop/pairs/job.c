#include "job.h"

#include <stdlib.h>

Table skein_table_for(const SkeinLoop *loop, bool of_sums, int64_t count)
{
    const SkeinPairs *pairs = loop->pairs;

    return (Table){of_sums ? pairs->sums : pairs->columns,
                   of_sums ? pairs->sum_count : pairs->column_count,
                   __builtin_ctz(SKEIN_LINE_BYTES / loop->lane_bytes), count, NULL};
}

void skein_job_init(Job *job, const SkeinLoop *loop, const SkeinDevice *device, int64_t sources)
{
    double affordable = loop->operations * (double)loop->iterations / (2 * CHUNK_OPERATIONS);

    *job = (Job){.loop = loop,
                 .code = loop->pairs->code[device->width],
                 .device = *device,
                 .tile = SKEIN_LINE_BYTES / loop->lane_bytes,
                 .lanes = lanes_of(loop, device),
                 .sides = {skein_table_for(loop, false, loop->iterations),
                           skein_table_for(loop, false, sources)},
                 .sums = skein_table_for(loop, true, loop->iterations)};
    job->device.threads = (int)fmax(1, fmin(device->threads, affordable));
}

void skein_job_clear(Job *job)
{
    for (int side = 0; side < (job->is_mutual ? 1 : 2); side++) {
        free(job->sides[side].cells);
        free(job->orders[side]);
        for (int level = 0; level < job->boxes[side].level_count; level++)
            free(job->boxes[side].levels[level]);
    }
    free(job->sums.cells);
}

bool skein_job_sort(Job *job, const Keys *keys)
{
    for (int side = 0; side < (job->is_mutual ? 1 : 2); side++) {
        Table *table = &job->sides[side];

        job->orders[side] = skein_table_order(table, job, keys);
        if (!job->orders[side] || !skein_table_reorder(table, job, job->orders[side], false) ||
            !skein_boxes_init(&job->boxes[side], job, table))
            return false;
    }
    if (job->is_mutual) {
        job->sides[SKEIN_SOURCES] = job->sides[SKEIN_ROWS];
        job->boxes[SKEIN_SOURCES] = job->boxes[SKEIN_ROWS];
    }
    return true;
}
