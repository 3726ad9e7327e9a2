/* How the shares of a scalar that outlives a marked loop are put together. */
#ifndef SKEIN_PARTIAL_H
#define SKEIN_PARTIAL_H

#include <skein/double_double.h>

/* A rule folds the values together, or is the set of outcomes for which a later share replaces an
 * earlier one when its key is compared with that one's. */
enum {
    SKEIN_SUM,
    SKEIN_PRODUCT,
    SKEIN_AND,
    SKEIN_OR,
    SKEIN_XOR,
    SKEIN_FMIN,
    SKEIN_FMAX,
    SKEIN_FOLD_COUNT,
    SKEIN_IF_LESS = 8,
    SKEIN_IF_EQUAL = 16,
    SKEIN_IF_GREATER = 32,
    SKEIN_IF_UNORDERED = 64,
    SKEIN_LAST = 120
};

/* What some consecutive iterations did to the scalar. */
typedef struct {
    f128 real, key;
    u64 integer;
    i32 assigned;
    i32 forced; /* they took a NaN as their key, so nothing before them matters */
} SkeinPartial;

FN SkeinPartial skein_partial(bool assigned, f128 real, u64 integer, f128 key, bool forced)
{
    SkeinPartial partial = {real, key, integer, assigned, forced};

    return partial;
}

FN void skein_fold(SkeinPartial *total, SkeinPartial next, int rule)
{
    switch (rule) {
    case SKEIN_SUM:
        total->real = f128_add(total->real, next.real);
        total->integer += next.integer;
        break;
    case SKEIN_PRODUCT:
        total->real = f128_multiply(total->real, next.real);
        total->integer *= next.integer;
        break;
    case SKEIN_AND: total->integer &= next.integer; break;
    case SKEIN_OR: total->integer |= next.integer; break;
    case SKEIN_XOR: total->integer ^= next.integer; break;
    case SKEIN_FMIN: total->real = f128_fmin(total->real, next.real); break;
    default: total->real = f128_fmax(total->real, next.real); break;
    }
}

FN int skein_outcome(f128 a, f128 b)
{
    if (f128_lt(a, b))
        return SKEIN_IF_LESS;
    if (f128_lt(b, a))
        return SKEIN_IF_GREATER;
    return f128_eq(a, b) ? SKEIN_IF_EQUAL : SKEIN_IF_UNORDERED;
}

/* Adds the iterations that come next, and says whether they replaced the total. */
FN bool skein_merge(SkeinPartial *total, SkeinPartial next, int rule)
{
    if (!next.assigned)
        return false;
    if (total->assigned && rule < SKEIN_FOLD_COUNT) {
        skein_fold(total, next, rule);
        return false;
    }
    if (total->assigned && rule != SKEIN_LAST && !next.forced &&
        !(rule & skein_outcome(next.key, total->key)))
        return false;
    next.forced |= total->assigned & total->forced;
    *total = next;
    return true;
}

#endif
