/* All the complex roots of a polynomial, proved right to 50 bits. */
#ifndef ISING_ANALYSIS_ROOTS_H
#define ISING_ANALYSIS_ROOTS_H

#include "ising/instance.h"

#include <flint/fmpz_poly.h>
/* Arb is part of FLINT from version 3. */
#if __has_include(<flint/acb_poly.h>)
#include <flint/acb_poly.h>
#else
#include <acb_poly.h>
#endif

/* Of IsingZero, by modulus and then angle. A root at 0 is left out. */
GArray *find_roots(const fmpz_poly_t polynomial, GError **error);

#endif
