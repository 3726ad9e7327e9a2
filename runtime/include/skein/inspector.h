/* An inspector computes the addresses of a marked loop's irregular accesses, so that libskein can
 * check them, and copy them to a GPU, before the loop runs. */
#ifndef SKEIN_INSPECTOR_H
#define SKEIN_INSPECTOR_H

#include <skein/dialect.h>

/* The lowest and highest address at which an element starts. */
typedef struct {
    int64_t low, high;
} SkeinSpan;

#define SKEIN_EMPTY_SPAN ((SkeinSpan){INT64_MAX, INT64_MIN})

/* `count` elements that an iteration touches through one footprint. */
typedef struct {
    int footprint;
    int64_t iteration; /* -1 for any number of them */
    int64_t address, stride, count;
} SkeinRun;

/* Returns false to end the inspection. */
typedef bool SkeinVisitor(void *context, const SkeinRun *run);

/* Computes only the addresses of the irregular accesses of iterations [first, end). It widens their
 * spans, by footprint, and shows each run to the visitor, if there is one, before reading it. */
typedef bool SkeinInspector(void *const *captured, int64_t first, int64_t end, SkeinSpan *spans,
                            SkeinVisitor *visit, void *context);

FN void skein_join_span(SkeinSpan *span, SkeinSpan other)
{
    span->low = other.low < span->low ? other.low : span->low;
    span->high = other.high > span->high ? other.high : span->high;
}

FN void skein_widen(SkeinSpan *span, int64_t address, int64_t stride, int64_t count)
{
    int64_t last = address + stride * (count - 1);

    skein_join_span(span, stride < 0 ? (SkeinSpan){last, address} : (SkeinSpan){address, last});
}

/* For the text of an inspector. */
#define SKEIN_TOUCH(f, address, stride, count)                                                     \
    do {                                                                                           \
        const int64_t address_ = (address);                                                        \
        skein_widen(&span##f, address_, stride, count);                                            \
        if (visit && !visit(context, &(SkeinRun){f, n0, address_, stride, count}))                 \
            return false;                                                                          \
    } while (0)

/* An access to origin + scale * index. */
typedef struct {
    int footprint;
    int64_t origin, scale;
} SkeinIndexed;

/* An array of indices, or of pointers. The stretches of it that iterations use are joined while
 * they touch, so that each index is looked at about once, however many iterations share it. */
typedef struct {
    int64_t stride; /* positive */
    int size;
    bool is_signed;
    const SkeinIndexed *users;
    int user_count;
    bool steers;       /* the inspector follows their values, so a visitor must see them at once */
    SkeinSpan pending; /* of the addresses of indices */
} SkeinIndices;

/* Widens the users' spans by the pending indices, and shows the visitor their elements. */
bool skein_indices_flush(SkeinIndices *indices, SkeinSpan *spans, SkeinVisitor *visit,
                         void *context);

FN bool skein_indices_add(SkeinIndices *indices, int64_t address, int64_t stride, int64_t count,
                          SkeinSpan *spans, SkeinVisitor *visit, void *context)
{
    SkeinSpan run = SKEIN_EMPTY_SPAN, *pending = &indices->pending;

    skein_widen(&run, address, stride, count);
    if ((run.low - indices->stride > pending->high || run.high + indices->stride < pending->low ||
         (run.low - pending->low) % stride != 0) &&
        !skein_indices_flush(indices, spans, visit, context))
        return false;
    skein_join_span(pending, run);
    return !visit || !indices->steers || skein_indices_flush(indices, spans, visit, context);
}

#endif
