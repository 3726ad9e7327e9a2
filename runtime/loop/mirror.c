/* The copy on a GPU of the memory that some iterations touch. */
#include "parts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const Survey *survey;
    PageTable table; /* of a Piece for the runs that start in each page */
} Scatter;

static bool note_scattered_run(void *context, const SkeinRun *run)
{
    Scatter *scatter = context;
    const SkeinFootprint *f = &scatter->survey->footprints[run->footprint];
    SkeinSpan span = SKEIN_EMPTY_SPAN;

    if (!f->scattered)
        return true;
    skein_widen(&span, run->address, run->stride, run->count);

    Piece *piece = skein_page_record(&scatter->table, (int64_t)((uint64_t)span.low / PAGE_BYTES));

    if (!piece)
        return false;
    /* Pieces take whole pages, and a little more, so that neighbours join. */
    Wide end = (((Wide)span.high + f->size - 1) | (PAGE_BYTES - 1)) + 2;

    if (!piece->guarded || end > piece->range.high)
        piece->range = (Range){span.low & -PAGE_BYTES, end};
    piece->guarded = piece->read = true;
    piece->written |= f->written;
    return true;
}

static bool is_mirrored(const SkeinFootprint *f)
{
    return f->read || (f->written && f->group >= 0);
}

void skein_mirror_plan(Mirror *mirror, Survey *survey)
{
    const SkeinFootprint *footprints = survey->footprints;
    int count = survey->loop->footprint_count;
    Scatter scatter = {survey, {.record_bytes = sizeof(Piece)}};
    bool any_scattered = false;

    skein_survey_begin(survey);
    if (!skein_survey_is_tight(survey, false))
        skein_survey_inspect(survey);
    for (int f = 0; f < count; f++)
        any_scattered |= footprints[f].scattered;
    *mirror = (Mirror){.bytes = INFINITY};
    if (!any_scattered || skein_survey_visit(survey, note_scattered_run, &scatter))
        mirror->pieces = calloc(count + scatter.table.count + 1, sizeof(Piece));
    for (size_t e = 0; mirror->pieces && e < scatter.table.room; e++)
        if (scatter.table.entries[e].record)
            mirror->pieces[mirror->count++] = *(Piece *)scatter.table.entries[e].record;
    skein_page_table_clear(&scatter.table);
    if (!mirror->pieces)
        return;
    for (int f = 0; f < count; f++)
        if (is_mirrored(&footprints[f]) && !footprints[f].scattered)
            mirror->pieces[mirror->count++] = skein_piece_of(&footprints[f]);
    mirror->count = skein_pieces_join(mirror->pieces, mirror->count);
    mirror->written_bytes = skein_pieces_lay_out(mirror->pieces, mirror->count, true, 0);
    mirror->bytes =
        skein_pieces_lay_out(mirror->pieces, mirror->count, false, mirror->written_bytes);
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

void skein_mirror_upload(const Mirror *mirror, SkeinGpu *gpu, SkeinMemory memory)
{
    for (const Piece *piece = mirror->pieces; piece < mirror->pieces + mirror->count; piece++) {
        uintptr_t start = (uintptr_t)piece->range.low;
        size_t size = (size_t)(piece->range.high - piece->range.low);

        if (piece->read && piece->guarded)
            upload_guarded(gpu, memory, start + piece->shift, start, size);
        else if (piece->read)
            skein_gpu_write(gpu, memory, start + piece->shift, (const char *)start, size);
    }
}

void skein_mirror_write_back(const Mirror *mirror, const char *bytes, const char *marks)
{
    for (const Piece *piece = mirror->pieces; piece < mirror->pieces + mirror->count; piece++) {
        int64_t at = (int64_t)piece->range.low + piece->shift;

        for (int64_t end = (int64_t)piece->range.high + piece->shift; piece->written && at < end;) {
            int64_t start = at;

            while (at < end && marks[at])
                at += marks[at];
            if (at > start)
                memcpy((char *)(start - piece->shift), bytes + start, at - start);
            else
                at++;
        }
    }
}
