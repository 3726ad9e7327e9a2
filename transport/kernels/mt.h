/* ENDF's reaction numbers. */
#ifndef TRANSPORT_KERNELS_MT_H
#define TRANSPORT_KERNELS_MT_H

#include <skein/dialect.h>

enum {
    MT_TOTAL = 1,
    MT_ELASTIC,
    MT_FISSION = 18,
    MT_ABSORPTION = 27,
    MT_CAPTURE = 102,
    MT_HEATING = 301,
    MT_COHERENT = 502,
    MT_INCOHERENT = 504,
    MT_PAIR = 516,
    MT_PHOTOELECTRIC = 522,
    MT_K_SHELL = 534
};

FN bool is_fission(i32 mt)
{
    return (mt >= 18 && mt <= 21) || mt == 38;
}

/* The particle does not come out. */
FN bool is_disappearance(i32 mt)
{
    return (mt >= 101 && mt <= 117) || (mt >= 600 && mt <= 849) || mt == 155 || mt == 182 ||
           (mt >= 191 && mt <= 193) || mt == 197 || mt == MT_PAIR || mt == MT_PHOTOELECTRIC;
}

FN bool is_scattering(i32 mt)
{
    return mt == MT_COHERENT || mt == MT_INCOHERENT || (mt >= 875 && mt <= 891) ||
           (mt >= 2 && mt <= 200 && mt != 3 && mt != 27 && !is_fission(mt) &&
            !is_disappearance(mt));
}

/* By ENDF's rules for sums. */
FN bool mt_includes(i32 sum, i32 part)
{
    return sum == part || sum == MT_TOTAL ||
           ((sum == MT_FISSION || sum == MT_ABSORPTION) && is_fission(part)) ||
           (sum == 3 && part != MT_ELASTIC) || (sum == 4 && part >= 50 && part <= 91) ||
           (sum == 16 && part >= 875 && part <= 891) ||
           ((sum == 101 || sum == MT_ABSORPTION) && is_disappearance(part)) ||
           (sum >= 103 && sum <= 107 && part >= 600 && (part - 600) / 50 == sum - 103);
}

#endif
