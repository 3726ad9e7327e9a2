/* The lane types: vectors of LANES numbers that fill a register of the instruction set that this
 * file is compiled for. Arithmetic is C's own operators. Each type T also has
 *
 *   T_splat(x)  T_iota()  T_select(mask, a, b)  T_lt, T_le, T_eq, T_ne (giving a vmask)
 *   T_load(address, stride, mask)  T_store(address, stride, value, mask)  T_add_to(the same)
 *
 * Lanes that a mask leaves out touch no memory. The last three have versions ending in _cold, which
 * are not inlined and so compile faster. The floating types have T_sqrt, T_rsqrt, T_fma, T_floor,
 * T_ceil, T_trunc and T_rint, and T_min and T_max, which give their second argument if either is
 * NaN.
 *
 * LANE_BYTES is the widest element in use. With 8, the default, 32-bit types take half a register;
 * with 4 there are twice the lanes and no 64-bit types. */
#ifndef SKEIN_LANES_H
#define SKEIN_LANES_H

#include <skein/dialect.h>

#ifndef LANE_BYTES
#define LANE_BYTES 8
#endif

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#define LANES (VECTOR_BYTES / LANE_BYTES)
#define ALL_LANES ((1U << LANES) - 1)

typedef f32 vf32 __attribute__((vector_size(4 * LANES)));
typedef i32 vi32 __attribute__((vector_size(4 * LANES)));
typedef u32 vu32 __attribute__((vector_size(4 * LANES)));
#if LANE_BYTES == 8
typedef f64 vf64 __attribute__((vector_size(8 * LANES)));
typedef i64 vi64 __attribute__((vector_size(8 * LANES)));
typedef u64 vu64 __attribute__((vector_size(8 * LANES)));
#endif

/* FOR_LANES lists F(lane, x) for every lane, and FOR_HALVES runs F(distance, ...) for each power of
 * two below LANES. Loops would do the same, but take gcc far longer to compile. */
#define TWO_LANES(F, at, x) F(at, x), F(at + 1, x)
#define FOUR_LANES(F, at, x) TWO_LANES(F, at, x), TWO_LANES(F, at + 2, x)
#define EIGHT_LANES(F, at, x) FOUR_LANES(F, at, x), FOUR_LANES(F, at + 4, x)
#if LANES == 2
#define FOR_LANES(F, x) TWO_LANES(F, 0, x)
#define FOR_HALVES(F, ...) F(1, __VA_ARGS__)
#elif LANES == 4
#define FOR_LANES(F, x) FOUR_LANES(F, 0, x)
#define FOR_HALVES(F, ...) F(2, __VA_ARGS__) F(1, __VA_ARGS__)
#elif LANES == 8
#define FOR_LANES(F, x) EIGHT_LANES(F, 0, x)
#define FOR_HALVES(F, ...) F(4, __VA_ARGS__) F(2, __VA_ARGS__) F(1, __VA_ARGS__)
#else
#define FOR_LANES(F, x) EIGHT_LANES(F, 0, x), EIGHT_LANES(F, 8, x)
#define FOR_HALVES(F, ...) F(8, __VA_ARGS__) F(4, __VA_ARGS__) F(2, __VA_ARGS__) F(1, __VA_ARGS__)
#endif

/* The vector of type T whose lane number `lane` is `expression`. */
#define LANEWISE(T, expression) ((T){FOR_LANES(IN_LANE, (expression))})
#define IN_LANE(number, expression)                                                                \
    ({                                                                                             \
        enum { lane = number };                                                                    \
        expression;                                                                                \
    })

/* Leaves the fold of all lanes in each. `expression` folds the vector with `swapped`. */
#define FOLD_LANES(vector, expression)                                                             \
    do {                                                                                           \
        FOR_HALVES(FOLD_STEP, vector, expression)                                                  \
    } while (0)
#define FOLD_STEP(distance, vector, expression)                                                    \
    {                                                                                              \
        const __auto_type swapped =                                                                \
            __builtin_shufflevector(vector, vector, FOR_LANES(OTHER_LANE, distance));              \
        vector = expression;                                                                       \
    }
#define OTHER_LANE(number, distance) (number) ^ (distance)

/* Whether T_fma is one instruction. */
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define LANES_FUSE 1
#else
#define LANES_FUSE 0
#endif

#if defined(__AVX512F__)
#include <skein/lanes_avx512.h>
#else
#include <skein/lanes_generic.h>
#endif

FN bool vmask_any(vmask mask)
{
    return vmask_bits(mask) != 0;
}

/* The highest lane of a mask that is not empty. */
FN int vmask_last(vmask mask)
{
    return 31 - __builtin_clz(vmask_bits(mask));
}

/* Runs the statement for each `lane` of the mask, in ascending order. */
#define EACH_LANE(mask, ...)                                                                       \
    for (u32 bits_ = vmask_bits(mask), lane; bits_ && (lane = __builtin_ctz(bits_), true);         \
         bits_ &= bits_ - 1)                                                                       \
    __VA_ARGS__

/* The same for a short statement, without a loop if the mask is full. */
#define EACH_LANE_UNROLLED(mask, ...)                                                              \
    do {                                                                                           \
        if (vmask_bits(mask) == ALL_LANES) {                                                       \
            UNROLL for (int lane = 0; lane < LANES; lane++)                                        \
                __VA_ARGS__;                                                                       \
        } else {                                                                                   \
            EACH_LANE(mask, __VA_ARGS__);                                                          \
        }                                                                                          \
    } while (0)

/* Loads lanes of type T from elements of type M, whose address is an expression in `lane`. Lanes
 * that the mask leaves out load another lane's element, which costs less than a branch for each. */
#define LOAD_LANES(T, M, address, mask)                                                            \
    ({                                                                                             \
        const u32 bits_ = vmask_bits(mask);                                                        \
        T loaded_ = {0};                                                                           \
        if (bits_ == ALL_LANES) {                                                                  \
            loaded_ = LANEWISE(T, *(const M *)(address));                                          \
        } else if (bits_) {                                                                        \
            loaded_ = LANEWISE(T, ({                                                               \
                                   const int valid_ =                                              \
                                                 bits_ >> lane & 1 ? lane : __builtin_ctz(bits_),  \
                                             lane = valid_;                                        \
                                   *(const M *)(address);                                          \
                               }));                                                                \
            loaded_ = T##_select(mask, loaded_, (T){0});                                           \
        }                                                                                          \
        loaded_;                                                                                   \
    })

#define DEFINE_LANE_TYPE(S)                                                                        \
    FN v##S v##S##_splat(S x)                                                                      \
    {                                                                                              \
        return x - (v##S){0};                                                                      \
    }                                                                                              \
    FN v##S v##S##_iota(void)                                                                      \
    {                                                                                              \
        return LANEWISE(v##S, (S)lane);                                                            \
    }                                                                                              \
    LARGE_FN __attribute__((pure)) v##S v##S##_load_some(const char *address, i64 stride,          \
                                                         vmask mask)                               \
    {                                                                                              \
        return LOAD_LANES(v##S, S, address + lane * stride, mask);                                 \
    }                                                                                              \
    FN v##S v##S##_load(const char *address, i64 stride, vmask mask)                               \
    {                                                                                              \
        v##S value;                                                                                \
        if (stride == sizeof(S) && v##S##_load_packed(&value, address, mask))                      \
            return value;                                                                          \
        if (vmask_bits(mask) != ALL_LANES)                                                         \
            return v##S##_load_some(address, stride, mask);                                        \
        return LANEWISE(v##S, *(const S *)(address + lane * stride));                              \
    }                                                                                              \
    FN void v##S##_store(char *address, i64 stride, v##S value, vmask mask)                        \
    {                                                                                              \
        if (stride != sizeof(S) || !v##S##_store_packed(address, value, mask))                     \
            EACH_LANE_UNROLLED(mask, *(S *)(address + lane * stride) = value[lane]);               \
    }                                                                                              \
    FN void v##S##_add_to(char *address, i64 stride, v##S value, vmask mask)                       \
    {                                                                                              \
        v##S old;                                                                                  \
        if (stride == 0 && vmask_any(mask)) {                                                      \
            S sum = 0;                                                                             \
            value = v##S##_select(mask, value, (v##S){0});                                         \
            UNROLL for (int lane = 0; lane < LANES; lane++)                                        \
                sum += value[lane];                                                                \
            *(S *)address += sum;                                                                  \
        } else if (stride == sizeof(S) && v##S##_load_packed(&old, address, mask)) {               \
            v##S##_store_packed(address, old + value, mask);                                       \
        } else {                                                                                   \
            EACH_LANE_UNROLLED(mask, *(S *)(address + lane * stride) += value[lane]);              \
        }                                                                                          \
    }                                                                                              \
    LARGE_FN v##S v##S##_load_cold(const char *address, i64 stride, vmask mask)                    \
    {                                                                                              \
        return v##S##_load(address, stride, mask);                                                 \
    }                                                                                              \
    LARGE_FN void v##S##_store_cold(char *address, i64 stride, v##S value, vmask mask)             \
    {                                                                                              \
        v##S##_store(address, stride, value, mask);                                                \
    }                                                                                              \
    LARGE_FN void v##S##_add_to_cold(char *address, i64 stride, v##S value, vmask mask)            \
    {                                                                                              \
        v##S##_add_to(address, stride, value, mask);                                               \
    }

DEFINE_LANE_TYPE(f32)
DEFINE_LANE_TYPE(i32)
DEFINE_LANE_TYPE(u32)
#if LANE_BYTES == 8
DEFINE_LANE_TYPE(f64)
DEFINE_LANE_TYPE(i64)
DEFINE_LANE_TYPE(u64)
#endif

#if LANE_BYTES == 8 && !defined(GATHER_LANES)
/* Loads lanes of type T from elements of the same type M, at address + offsets[lane]. */
#define GATHER_LANES(T, M, address, offsets, mask)                                                 \
    ({                                                                                             \
        const vi64 offsets_ = (offsets);                                                           \
        LOAD_LANES(T, M, (address) + offsets_[lane], mask);                                        \
    })
#endif

/* The first `count` lanes; count may be negative or above LANES. */
FN vmask vmask_first(int count)
{
    if (count >= LANES)
        return vmask_splat(true);
    return vi32_lt(vi32_iota(), vi32_splat(count));
}

#endif
