/* Functions of math.h on the lane types, written once for every instruction set and both floating
 * types. docs/goosecc.md gives their errors. */
#ifndef SKEIN_LANE_MATH_H
#define SKEIN_LANE_MATH_H

#include <skein/lanes.h>

#include <float.h>
#include <stddef.h>

/* A function whose name ends in _each changes `count` vectors in place. It takes each step for all
 * of them in turn, which hides the step's latency. */
#define MOST_COPIES 8
#define EACH_COPY(c) UNROLL for (int c = 0; c < count; c++)

/* The two headers below are read once for each type. */
#define REAL PICK(f32, f64)
#define VREAL PICK(vf32, vf64)
#define VBITS PICK(vu32, vu64)
#define VSIGNED PICK(vi32, vi64)
#define V(name) PICK(vf32_##name, vf64_##name)
#define LIBM(name) PICK(name##f, name)
#define LIMIT_OF(name) PICK(FLT_##name, DBL_##name)

#define PICK(in_single, in_double) in_single
#include <skein/lane_functions.h>
#include <skein/lane_library.h>
#undef PICK

#if LANE_BYTES == 8
#define PICK(in_single, in_double) in_double
#include <skein/lane_functions.h> // NOLINT(readability-duplicate-include)
#include <skein/lane_library.h>   // NOLINT(readability-duplicate-include)
#undef PICK
#endif

#undef V
#endif
