/* Plans a copy of some ranges of memory. They keep their inner layout, so strides stay the same in
 * the copy, and ranges that overlap, such as the fields of one array, are copied once. */
#include "parts.h"

#include <stdlib.h>

enum { ALIGNMENT = 64 };

Piece skein_piece_of(const SkeinFootprint *f)
{
    return (Piece){skein_footprint_range(f), f->read, f->written, f->guarded, 0};
}

static int compare_pieces(const void *left, const void *right)
{
    const Piece *a = left, *b = right;

    return (a->range.low > b->range.low) - (a->range.low < b->range.low);
}

size_t skein_pieces_join(Piece *pieces, size_t count)
{
    Piece *last = NULL;

    qsort(pieces, count, sizeof *pieces, compare_pieces);
    for (const Piece *next = pieces; next < pieces + count; next++) {
        if (next->range.low == next->range.high)
            continue;
        if (!last || next->range.low >= last->range.high) {
            last = last ? last + 1 : pieces;
            *last = *next;
        }
        last->read |= next->read;
        last->written |= next->written;
        last->guarded |= next->guarded;
        if (next->range.high > last->range.high)
            last->range.high = next->range.high;
    }
    return last ? last + 1 - pieces : 0;
}

double skein_pieces_lay_out(Piece *pieces, size_t count, bool written, double offset)
{
    Wide end = (Wide)offset;

    for (Piece *piece = pieces; piece < pieces + count; piece++) {
        if (piece->written != written)
            continue;
        end += (uint64_t)(piece->range.low - end) % ALIGNMENT;
        piece->shift = (int64_t)(end - piece->range.low);
        end += piece->range.high - piece->range.low;
    }
    return (double)end;
}

int64_t skein_pieces_shift(const Piece *pieces, size_t count, const SkeinFootprint *f)
{
    Wide low = skein_footprint_range(f).low;

    while (count > 1 && pieces[count - 1].range.low > low)
        count--;
    return count ? pieces[count - 1].shift : 0;
}
