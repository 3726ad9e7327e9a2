/* The layouts of an instance file, each read into a list of entries. */
#ifndef ISING_INPUT_FORMATS_H
#define ISING_INPUT_FORMATS_H

#include "ising/input/text.h"

typedef struct {
    IsingTerm term; /* with i <= j, counted from 0, and no value yet */
    const TextRow *row;
    int column;
    double moved; /* by rounding */
} Entry;

typedef struct {
    GArray *entries;
    int spins;
    int first_site;    /* as the file counts */
    bool is_symmetric; /* a bond may be listed from both its ends */
} Listing;

/* `vertical` has no rows unless there is such a file. */
bool list_entries(Listing *listing, const Text *text, const Text *vertical, IsingReading reading,
                  GError **error);

#endif
