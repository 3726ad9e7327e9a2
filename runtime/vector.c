/* Which vector width this processor runs. The tests mirror cmake/VectorWidths.cmake. */
#include <skein/skein.h>

SkeinWidth skein_width_best(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return SKEIN_PORTABLE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw"))
        return SKEIN_AVX2;
    return __builtin_cpu_supports("avx512ifma") ? SKEIN_AVX512_IFMA : SKEIN_AVX512;
#else
    return SKEIN_PORTABLE;
#endif
}

const char *skein_width_name(SkeinWidth width)
{
    static const char *const names[SKEIN_WIDTH_COUNT] = {"portable", "avx2", "avx512",
                                                         "avx512ifma"};

    return names[width];
}
