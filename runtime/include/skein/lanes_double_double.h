/* The lane type of precision("quadruple"). */
#ifndef SKEIN_LANES_DOUBLE_DOUBLE_H
#define SKEIN_LANES_DOUBLE_DOUBLE_H

#include <skein/double_double_math.h>
#include <skein/lanes.h>

#define vmask_not(mask) ((vmask) ~(mask))

DEFINE_DOUBLE_DOUBLE(vf128, vf64, vmask)

FN vf128 vf128_splat(f128 x)
{
    return vf128_of(vf64_splat(x.high), vf64_splat(x.low));
}

FN f128 vf128_lane(vf128 x, int lane)
{
    return f128_of(x.high[lane], x.low[lane]);
}

#define LANEWISE_F128(expression)                                                                  \
    ({                                                                                             \
        vf128 lanewise_;                                                                           \
        for (int lane = 0; lane < LANES; lane++) {                                                 \
            f128 element_ = (expression);                                                          \
            lanewise_.high[lane] = element_.high;                                                  \
            lanewise_.low[lane] = element_.low;                                                    \
        }                                                                                          \
        lanewise_;                                                                                 \
    })

#endif
