/* A particle in flight, and what passes between the physics and the schedule that runs it. */
#ifndef TRANSPORT_KERNELS_PARTICLE_H
#define TRANSPORT_KERNELS_PARTICLE_H

#include "transport/kernels/random.h"

/* The instance of anything in a lattice's outer universe. */
#define NO_INSTANCE (~(u64)0)

/* Where the particle is in one universe, and how far its present ray stays there. */
typedef struct {
    double origin[3]; /* in its own frame */
    double to_tile_edge, to_surface;
    u64 first_instance; /* of this universe here */
    i32 universe, cell;
    i32 lattice, tile[3]; /* the lattice is NONE unless the universe fills one of its tiles */
    i32 exit_face, exit_term;
    i32 turn; /* which of the particle's matrices leads to its frame, or NONE */
} Level;

/* A particle remembers its responses in this many mixtures, until its energy changes. */
#define REMEMBERED 4
/* With them, the total cross section up to each of this many ingredients. */
#define RUNNING_TOTALS 8

/* What an outgoing state is to be sampled from, if not from a Channel. */
enum { SCATTER_FREE = -1, SCATTER_AT_REST = -2, SCATTER_BOUND = -3, SCATTER_BOUND_ELASTIC = -4 };

typedef struct {
    i32 ingredient;
    i32 data; /* its Isotherm, or its Thermal if it is bound */
    i32 channel;
} Target;

typedef struct {
    double position[3], direction[3];
    double energy; /* with groups, the middle of its own */
    double weight;
    double depth_left; /* mean free paths to the next collision, carried across surfaces */
    double clearance;  /* it is no nearer than this to any boundary */
    Stream random;
    u32 lot;     /* picks its bands and temperatures at this energy */
    u32 history; /* of the source particle that it descends from */
    u32 flights;
    u32 sites_banked;               /* by an event that waits for room */
    f32 window_scale, window_shift; /* of its history's windows, and of its own */
    i32 pauses; /* for its window where the depth runs out, instead of colliding */
    i32 kind, group, mixture;
    i32 level_count;
    i32 levels_measured; /* the distances of the deeper ones are out of date */
    Target target;
    i32 remembered[REMEMBERED];
    Responses responses[REMEMBERED];
    f32 running_totals[REMEMBERED][RUNNING_TOTALS];
    Level levels[MAX_LEVELS];
    double turns[MAX_TURNS][9];
} Particle;

FN void set_energy(Particle *p, double energy, u32 lot)
{
    p->energy = energy;
    p->lot = lot;
    UNROLL for (int n = 0; n < REMEMBERED; n++)
        p->remembered[n] = NONE;
}

/* With the depth of its first flight, but in no cell yet. */
FN void begin_particle(Particle *p, const Site *site)
{
    p->random.key = site->key;
    p->random.count = 0;
    p->history = site->history;
    p->flights = p->sites_banked = 0;
    p->window_scale = site->window_scale;
    p->window_shift = 1;
    p->clearance = 0;
    p->pauses = false;
    p->kind = site->kind;
    p->weight = site->weight;
    p->group = site->group;
    UNROLL for (int a = 0; a < 3; a++) {
        p->position[a] = site->position[a];
        p->direction[a] = site->direction[a];
    }
    p->depth_left = optical_depth(wide_word(draw(&p->random)));
    set_energy(p, site->energy, (u32)site->key);
}

/* Only the levels in use are copied, and the responses are looked up again. */
#define COPY_PARTICLE(to, from, with_levels)                                                       \
    do {                                                                                           \
        UNROLL for (int a = 0; a < 3; a++) {                                                       \
            (to)->position[a] = (from)->position[a];                                               \
            (to)->direction[a] = (from)->direction[a];                                             \
        }                                                                                          \
        (to)->energy = (from)->energy;                                                             \
        (to)->lot = (from)->lot;                                                                   \
        (to)->target = (from)->target;                                                             \
        (to)->weight = (from)->weight;                                                             \
        (to)->depth_left = (from)->depth_left;                                                     \
        (to)->clearance = (from)->clearance;                                                       \
        (to)->random = (from)->random;                                                             \
        (to)->history = (from)->history;                                                           \
        (to)->flights = (from)->flights;                                                           \
        (to)->sites_banked = (from)->sites_banked;                                                 \
        (to)->window_scale = (from)->window_scale;                                                 \
        (to)->window_shift = (from)->window_shift;                                                 \
        (to)->kind = (from)->kind;                                                                 \
        (to)->pauses = (from)->pauses;                                                             \
        (to)->group = (from)->group;                                                               \
        (to)->mixture = (from)->mixture;                                                           \
        UNROLL for (int n = 0; n < REMEMBERED; n++)                                                \
            (to)->remembered[n] = NONE;                                                            \
        (to)->level_count = (from)->level_count;                                                   \
        (to)->levels_measured = (from)->levels_measured;                                           \
        for (i32 l = 0; (with_levels) && l < (from)->level_count; l++) {                           \
            i32 turn = (from)->levels[l].turn;                                                     \
            (to)->levels[l] = (from)->levels[l];                                                   \
            for (int n = 0; turn != NONE && n < 9; n++)                                            \
                (to)->turns[turn][n] = (from)->turns[turn][n];                                     \
        }                                                                                          \
    } while (0)

/* What a particle waits for. A photon's collision is one event, and a neutron's two. */
typedef enum {
    EVENT_FLIGHT,
    EVENT_COLLISION,
    EVENT_OUTGOING,
    EVENT_PHOTON,
    EVENT_WINDOW,
    EVENT_NONE
} Event;

/* Secondaries are followed within their batch. */
enum { BANK_SECONDARY, BANK_FISSION, BANKS };

/* Results that every run has. The first four are OpenMC's, and most of the others are the weights
 * of the two balances. */
enum {
    GLOBAL_K_COLLISION,
    GLOBAL_K_ABSORPTION,
    GLOBAL_K_TRACK,
    GLOBAL_LEAKAGE,
    GLOBAL_CAPTURE,
    GLOBAL_FISSION,
    GLOBAL_CUT_OFF, /* net, of biasing, roulette, the least energy and lost particles */
    GLOBAL_SOURCE,
    GLOBAL_SECONDARIES, /* from fission, in a fixed-source run */
    GLOBAL_MULTIPLIED,  /* net, by (n,xn) */
    GLOBAL_NEUTRON_LEAKAGE,
    GLOBAL_PHOTON_SOURCE,
    GLOBAL_PHOTONS_BORN,
    GLOBAL_PHOTONS_ABSORBED,
    GLOBAL_PHOTON_LEAKAGE,
    GLOBAL_PHOTON_CUT_OFF,
    GLOBAL_UNSPLIT, /* how often a history's limit kept a particle from splitting */
    GLOBAL_RESULTS
};

typedef enum {
    LOST_IN_GAP,
    LOST_IN_VOID,
    LOST_ENDLESS,
    LOST_AT_SOURCE,
    LOST_TOO_HEAVY,
    LOST_IN_OVERLAP
} Loss;

typedef struct {
    double position[3];
    u32 history;
    i32 last_cell;  /* NONE if it was in no cell */
    i32 other_cell; /* of an overlap */
    i32 loss;
} LostParticle;

/* The losses that end a run at once. */
FN bool is_fatal(const LostParticle *lost)
{
    return lost->loss != LOST_IN_GAP && lost->loss != LOST_IN_VOID;
}

#define MAX_FLIGHTS 20000000U
/* From one collision. */
#define MAX_SITES_AT_ONCE 1000

/* One generation of histories, or a batch of a fixed source. */
typedef struct {
    u64 seed;
    double site_yield;     /* sites per fission neutron: 1 / k in an eigenvalue run, otherwise 1 */
    double k;              /* its estimate so far, or 0 with a fixed source */
    u32 number, histories; /* the first counts generations */
    i32 from_sites;        /* otherwise from the model's sources */
    i32 tallies_on;
} Batch;

#endif
