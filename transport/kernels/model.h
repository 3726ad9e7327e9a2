/* A model as devices see it: flat, read-only tables in one arena, which refer to each other by
 * index. Lengths are in cm and cross sections in 1/cm. */
#ifndef TRANSPORT_KERNELS_MODEL_H
#define TRANSPORT_KERNELS_MODEL_H

#include <skein/dialect.h>

#define NONE (-1)
/* Universes inside one another, the root included. */
#define MAX_LEVELS 12

enum { SHAPE_PLANE, SHAPE_ROUND };
enum { BOUNDARY_OPEN, BOUNDARY_VACUUM, BOUNDARY_REFLECTING };

/* A plane is vector . r = target, with a unit vector. A cylinder or sphere is
 * sum of mask (r - vector)^2 = target, where the mask is 0 along a cylinder's axis. */
typedef struct {
    double vector[3], mask[3], target;
    double slope; /* the length of that function's gradient on the surface */
    i32 shape, boundary;
} Surface;

/* One half-space of a region, and the term to test next if the point is or is not in it. */
#define REGION_INSIDE (-1)
#define REGION_OUTSIDE (-2)

typedef struct {
    i32 surface, positive;
    i32 if_in, if_out;
    i32 first_neighbour, neighbour_count; /* the cells that name the other side */
} Term;

enum { FILL_MATERIAL, FILL_UNIVERSE, FILL_LATTICE };

/* Every appearance of every cell has an instance number, in depth-first order. Each cell and tile
 * holds its offset from the first number of what contains it. */
typedef struct {
    double translation[3];
    u64 instance_offset;
    i32 first_term, term_count;
    i32 has_union; /* otherwise its region is an intersection of half-spaces */
    i32 fill_kind, fill;
    i32 id;
} Cell;

typedef struct {
    i32 first_cell, cell_count;
} Universe;

typedef struct {
    double lower[3], pitch[3];
    i32 size[3];
    i32 axes;       /* 2 or 3 */
    i32 first_tile; /* x runs fastest, then y upwards, then z */
    i32 outer;      /* the universe of the tiles beyond its size, or NONE */
} Lattice;

typedef struct {
    u64 instance_offset;
    i32 universe;
} Tile;

/* A discrete distribution as an alias table. */
typedef struct {
    i32 first, count;
} Choice;

typedef struct {
    double weight; /* multiplies the particle's */
    u32 threshold; /* of 2^32: keep this outcome, or take the alias */
    i32 alias, value;
} Outcome;

enum {
    SCORE_FLUX,
    SCORE_TOTAL,
    SCORE_ABSORPTION,
    SCORE_SCATTER,
    SCORE_FISSION,
    SCORE_NU_FISSION,
    SCORE_KAPPA_FISSION,
    SCORE_KINDS
};

/* One material in one group. Groups count from the highest energy down. */
typedef struct {
    double response[SCORE_KINDS]; /* the cross sections; 1 for the flux */
    double free_path;             /* 1 / total */
    Choice scattered, born;       /* the group after scattering, and of a fission neutron */
    i32 fissionable;              /* in any group */
} Medium;

/* Uniform in a box, which may be a point. */
typedef struct {
    double lower[3], upper[3];
    double direction[3];
    i32 isotropic, fissionable_only;
    Choice group;
} Source;

typedef struct {
    double lower[3], width[3];
    i32 size[3];
    i32 axes;
} Mesh;

/* Each filter is a map, held in `bins`, from what it looks at to an offset among the tally's
 * results, or NONE. The offsets of all filters add up. */
typedef struct {
    i32 first_result;
    i32 on_collisions; /* otherwise on track lengths */
    i32 score_count, scores[SCORE_KINDS];
    i32 by_material, by_group; /* always present */
    i32 by_cell, by_instance;  /* or NONE */
    i32 mesh, mesh_stride;
} Tally;

#define MODEL_TABLES(X)                                                                            \
    X(Surface, surfaces)                                                                           \
    X(Term, terms)                                                                                 \
    X(i32, neighbours)                                                                             \
    X(Cell, cells)                                                                                 \
    X(Universe, universes)                                                                         \
    X(Lattice, lattices)                                                                           \
    X(Tile, tiles)                                                                                 \
    X(Medium, media) /* [material][group]; material 0 is the void */                               \
    X(Outcome, outcomes)                                                                           \
    X(Source, sources)                                                                             \
    X(Mesh, meshes)                                                                                \
    X(Tally, tallies)                                                                              \
    X(i32, bins)

typedef struct {
    i32 root_universe, group_count, tally_count;
    Choice source;
} ModelFacts;

/* A kernel's argument: where each table starts in the arena. */
typedef struct {
#define TABLE_OFFSET(Type, name) u64 name;
    MODEL_TABLES(TABLE_OFFSET)
    ModelFacts facts;
} ModelLayout;

typedef struct {
#define TABLE_POINTER(Type, name) GLOBAL const Type *name;
    MODEL_TABLES(TABLE_POINTER)
    ModelFacts facts;
} Model;

FN Model model_view(GLOBAL const char *arena, const ModelLayout *layout)
{
    Model model;

#define TABLE_VIEW(Type, name) model.name = (GLOBAL const Type *)(arena + layout->name);
    MODEL_TABLES(TABLE_VIEW)
    model.facts = layout->facts;
    return model;
}

#endif
