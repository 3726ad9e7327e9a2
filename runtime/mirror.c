/* The ranges that a loop reads go to the GPU as they lie in memory, so strides stay the same there.
 * Ranges that overlap, such as the fields of one array, go once. */
#include "loop_gpu.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { ALIGNMENT = 16 };

typedef struct {
    SkeinRange range;
    bool guarded;
    int footprint;
} Piece;

static int compare_pieces(const void *left, const void *right)
{
    const Piece *a = left, *b = right;

    return (a->range.low > b->range.low) - (a->range.low < b->range.low);
}

/* In ascending order. */
static int list_pieces(Piece *pieces, const SkeinLoop *loop, int64_t first, int64_t count)
{
    int found = 0;

    for (int f = 0; f < loop->footprint_count; f++) {
        SkeinFootprint part = loop->footprints[f];

        part.origin += part.stride[0] * first;
        part.count[0] = count;
        if (part.read)
            pieces[found++] = (Piece){skein_footprint_range(&part), part.guarded, f};
    }
    qsort(pieces, found, sizeof *pieces, compare_pieces);
    return found;
}

/* Joins pieces[*next] with those after it that it overlaps. */
static Piece next_segment(const Piece *pieces, int *next, int count)
{
    Piece segment = pieces[*next];

    for (; *next < count && pieces[*next].range.low <= segment.range.high; ++*next) {
        segment.guarded |= pieces[*next].guarded;
        if (pieces[*next].range.high > segment.range.high)
            segment.range.high = pieces[*next].range.high;
    }
    return segment;
}

double skein_mirror_bytes(const SkeinLoop *loop, int64_t first, int64_t count)
{
    Piece pieces[loop->footprint_count + 1];
    double bytes = 0;

    for (int next = 0, found = list_pieces(pieces, loop, first, count); next < found;) {
        Piece segment = next_segment(pieces, &next, found);

        bytes += (double)(segment.range.high - segment.range.low) + ALIGNMENT;
    }
    return bytes;
}

/* The kernel answers a write from a bad address with an error, where a load would crash. */
static bool is_readable(const char *address)
{
    static int ends[2] = {-1, -1};
    char byte;

    if (ends[0] < 0 && pipe2(ends, O_CLOEXEC) != 0)
        return true;
    return write(ends[1], address, 1) == 1 && read(ends[0], &byte, 1) == 1;
}

/* A condition in the loop may be all that keeps a guarded range from leaving its array. What cannot
 * be read is left out: no iteration uses it. */
static void upload_guarded(SkeinGpu *gpu, SkeinMemory mirror, size_t offset, uintptr_t start,
                           size_t size)
{
    size_t page = sysconf(_SC_PAGESIZE), run = 0;

    for (size_t at = 0, next; at < size; at = next) {
        next = at + page - (start + at) % page;
        if (!is_readable((const char *)(start + at))) {
            skein_gpu_write(gpu, mirror, offset + run, (const char *)(start + run), at - run);
            run = next;
        }
    }
    if (run < size)
        skein_gpu_write(gpu, mirror, offset + run, (const char *)(start + run), size - run);
}

void skein_mirror_upload(SkeinGpu *gpu, SkeinMemory *mirror, SkeinWord *origins,
                         const SkeinLoop *loop, int64_t first, int64_t count)
{
    Piece pieces[loop->footprint_count + 1];
    size_t offset = 0;

    skein_gpu_reserve(gpu, mirror, (size_t)skein_mirror_bytes(loop, first, count));
    for (int next = 0, done = 0, found = list_pieces(pieces, loop, first, count); next < found;) {
        Piece segment = next_segment(pieces, &next, found);
        uintptr_t start = (uintptr_t)segment.range.low;
        size_t size = (size_t)(segment.range.high - segment.range.low);

        offset += (start - offset) % ALIGNMENT;
        if (segment.guarded)
            upload_guarded(gpu, *mirror, offset, start, size);
        else
            skein_gpu_write(gpu, *mirror, offset, (const char *)start, size);
        for (; done < next; done++)
            origins[pieces[done].footprint].as_u64 =
                loop->footprints[pieces[done].footprint].origin - start + offset;
        offset += size;
    }
}
