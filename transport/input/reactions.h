/* A nuclide's reactions, while nuclides.c and photon_production.c read them. */
#ifndef TRANSPORT_INPUT_REACTIONS_H
#define TRANSPORT_INPUT_REACTIONS_H

#include "transport/input/data.h"

typedef struct {
    Folder folder;
    int mt, product, emitter;
    bool is_sum; /* of others, or not a reaction at all */
} Reaction;

typedef struct {
    Reaction *of;
    int count;
    Function prompt_photons, delayed_photons; /* their energy in a fission */
} Reactions;

/* One temperature. */
typedef struct {
    Reader *r;
    const char *name;
    Reactions reactions;
    Array grid;
    Reals *sections; /* by reaction, once read; they end with the grid */
} Sheet;

Reals section_of(const Sheet *sheet, const Reaction *reaction);
i32 add_channel(const Sheet *sheet, Reals section, int mt, int product);

/* NONE if the reaction makes no photon. */
i32 read_emitter(const Folder *reaction);
Span add_photon_channels(const Sheet *sheet);

#endif
