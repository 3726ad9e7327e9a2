/* The x86 intrinsics of the width that is being compiled for. gcc takes longer to read all of
 * immintrin.h than to compile ten marked loops, so where its layout is known only the parts in use
 * are read. */
#ifndef SKEIN_INTRINSICS_H
#define SKEIN_INTRINSICS_H

#if defined(__clang__) || __GNUC__ < 11 || __GNUC__ > 16 || defined(__AVX512IFMA__) ||             \
    defined(_IMMINTRIN_H_INCLUDED)
#include <immintrin.h>
#else
#include <smmintrin.h>
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>

#include <avx2intrin.h>
#include <fmaintrin.h>
#ifdef __AVX512F__
#include <avx512fintrin.h>

#include <avx512dqintrin.h>
#include <avx512vlintrin.h>
#endif
#undef _IMMINTRIN_H_INCLUDED
#endif

#endif
