/* A particle in flight, and what passes between the physics and the schedule that runs it. */
#ifndef TRANSPORT_KERNELS_PARTICLE_H
#define TRANSPORT_KERNELS_PARTICLE_H

#include "transport/kernels/random.h"

/* The instance of anything in a lattice's outer universe. */
#define NO_INSTANCE (~(u64)0)

/* Where the particle is in one universe, and how far its present ray stays there. */
typedef struct {
    double origin[3];
    double to_tile_edge, to_surface;
    u64 first_instance; /* of this universe here */
    i32 universe, cell;
    i32 lattice, tile[3]; /* the lattice is NONE unless the universe fills one of its tiles */
    i32 exit_axis, exit_term;
} Level;

typedef struct {
    double position[3], direction[3];
    double weight;
    double depth_left; /* mean free paths to the next collision, carried across surfaces */
    Stream random;
    u32 history; /* of the source particle that it descends from */
    u32 flights;
    i32 group, material;
    i32 level_count;
    i32 levels_measured; /* the distances of the deeper ones are out of date */
    Level levels[MAX_LEVELS];
} Particle;

/* With weight 1, an isotropic direction and the depth of its first flight, but nowhere yet. */
FN void begin_particle(Particle *p, u64 key, u32 history)
{
    p->random.key = key;
    p->random.count = 0;
    p->history = history;
    p->flights = 0;
    p->weight = 1;

    Draw x = draw(&p->random);

    p->depth_left = optical_depth(wide_word(x));
    isotropic_direction(p->direction, x.word[2], x.word[3]);
}

/* What a particle waits for. */
typedef enum { EVENT_FLIGHT, EVENT_COLLISION, EVENT_OUTGOING, EVENT_NONE } Event;

/* The birth of a fission neutron, of weight 1. */
typedef struct {
    double position[3];
    u64 key;
    u32 history;
    i32 group;
} Site;

/* Results that every run has. */
enum { GLOBAL_K_COLLISION, GLOBAL_K_ABSORPTION, GLOBAL_K_TRACK, GLOBAL_LEAKAGE, GLOBAL_RESULTS };

typedef enum { LOST_IN_GAP, LOST_IN_VOID, LOST_ENDLESS, LOST_AT_SOURCE, LOST_TOO_HEAVY } Loss;

typedef struct {
    double position[3];
    u32 history;
    i32 last_cell; /* NONE if it was in no cell */
    i32 loss;
} LostParticle;

/* From one collision. */
#define MAX_SITES_AT_ONCE 1000

/* One batch of histories. */
typedef struct {
    u64 seed;
    double site_yield; /* sites per fission neutron: 1 / k in an eigenvalue run, otherwise 1 */
    u32 number, histories;
    i32 from_sites; /* otherwise from the model's sources */
    i32 tallies_on;
} Batch;

#endif
