/* From the values at each layer's points to the counts. */
#ifndef ISING_COUNT_RECONSTRUCT_H
#define ISING_COUNT_RECONSTRUCT_H

#include "ising/count/field.h"
#include "ising/table.h"

typedef struct {
    Window window; /* of the first layer */
    mpz_t *counts;
} CountRow;

/* The counts, modulo the product of the primes so far. */
typedef struct {
    const Grid *grid;
    CountRow *rows;
    mpz_t product;
} Counts;

void counts_init(Counts *counts, const Grid *grid);
void counts_clear(Counts *counts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counts, counts_clear)

/* The layers must come in order. */
void counts_refine(Counts *counts, const Layer *layer, const Field *field,
                   const SkeinDevice *device);

/* Moves them into an empty table. */
void counts_to_table(IsingTable *table, Counts *counts);

#endif
