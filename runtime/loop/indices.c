/* Reads the index arrays that an inspector hands over. */
#include "parts.h"

#if defined(__x86_64__) && defined(__GLIBC__)
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

ALSO_FOR_AVX2 static SkeinSpan span_of_ints(const int32_t *indices, int64_t count)
{
    int32_t low = INT32_MAX, high = INT32_MIN;

#pragma omp simd reduction(min : low) reduction(max : high)
    for (int64_t n = 0; n < count; n++) {
        low = indices[n] < low ? indices[n] : low;
        high = indices[n] > high ? indices[n] : high;
    }
    return (SkeinSpan){low, high};
}

static int64_t index_at(const SkeinIndices *indices, int64_t address)
{
    if (indices->size == sizeof(int64_t))
        return *(const int64_t *)address;
    return indices->is_signed ? (int64_t)*(const int32_t *)address : *(const uint32_t *)address;
}

bool skein_indices_flush(SkeinIndices *indices, SkeinSpan *spans, SkeinVisitor *visit,
                         void *context)
{
    const SkeinIndexed *users = indices->users, *end = users + indices->user_count;
    SkeinSpan pending = indices->pending, values = SKEIN_EMPTY_SPAN;

    indices->pending = SKEIN_EMPTY_SPAN;
    if (pending.low > pending.high)
        return true;
    if (!visit && indices->is_signed && indices->stride == sizeof(int32_t)) {
        values = span_of_ints((const int32_t *)pending.low,
                              (pending.high - pending.low) / (int64_t)sizeof(int32_t) + 1);
        pending = SKEIN_EMPTY_SPAN;
    }
    for (int64_t at = pending.low; at <= pending.high; at += indices->stride) {
        int64_t index = index_at(indices, at);

        skein_widen(&values, index, 0, 1);
        for (const SkeinIndexed *user = users; visit && user < end; user++)
            if (!visit(context,
                       &(SkeinRun){user->footprint, -1, user->origin + user->scale * index, 0, 1}))
                return false;
    }
    for (const SkeinIndexed *user = users; user < end; user++) {
        skein_widen(&spans[user->footprint], user->origin + user->scale * values.low, 0, 1);
        skein_widen(&spans[user->footprint], user->origin + user->scale * values.high, 0, 1);
    }
    return true;
}
