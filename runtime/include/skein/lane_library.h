/* The functions that glibc's libmvec serves, for the type that lane_math.h has chosen. Without it,
 * libm is called for each lane. */

#undef LIBRARY_CALL
#if defined(__AVX2__) && defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235

/* The x86-64 vector ABI names a function by its register and its lanes. */
#undef LIBRARY_PREFIX
#if LANES * PICK(4, 8) == 64
#define LIBRARY_PREFIX PICK("_ZGVeN16", "_ZGVeN8")
#elif LANES * PICK(4, 8) == 32
#define LIBRARY_PREFIX PICK("_ZGVdN8", "_ZGVdN4")
#else
#define LIBRARY_PREFIX "_ZGVbN4"
#endif

#define LIBRARY_CALL(name, letters, parameters, lanes)                                             \
    __attribute__((const)) VREAL V(name)                                                           \
    parameters __asm__(LIBRARY_PREFIX letters "_" #name PICK("f", ""));

#else

#define LIBRARY_CALL(name, letters, parameters, lanes)                                             \
    FN VREAL V(name) parameters                                                                    \
    {                                                                                              \
        return LANEWISE(VREAL, LIBM(name) lanes);                                                  \
    }

#endif

#define OF_ONE(name) LIBRARY_CALL(name, "v", (VREAL x), (x[lane]))
#define OF_TWO(name) LIBRARY_CALL(name, "vv", (VREAL x, VREAL y), (x[lane], y[lane]))

/* clang-format off */
OF_ONE(acos) OF_ONE(asin) OF_ONE(atan) OF_ONE(tan) OF_TWO(atan2) OF_TWO(hypot)
OF_ONE(acosh) OF_ONE(asinh) OF_ONE(atanh) OF_ONE(cosh) OF_ONE(sinh) 
OF_ONE(exp2) OF_ONE(expm1) OF_ONE(log10) OF_ONE(log1p) OF_ONE(log2)
OF_ONE(cbrt) OF_ONE(erf) OF_ONE(erfc)
    /* clang-format on */
