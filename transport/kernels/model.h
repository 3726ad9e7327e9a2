/* A model as devices see it: flat, read-only tables in one arena, which refer to each other by
 * index. Lengths are in cm and cross sections in 1/cm. */
#ifndef TRANSPORT_KERNELS_MODEL_H
#define TRANSPORT_KERNELS_MODEL_H

#include "transport/kernels/nuclear.h"

/* Universes inside one another, the root included, and how many of them may be rotated. */
#define MAX_LEVELS 12
#define MAX_TURNS 6

enum { SHAPE_PLANE, SHAPE_ROUND, SHAPE_QUADRIC, SHAPE_TORUS };
enum { BOUNDARY_OPEN, BOUNDARY_VACUUM, BOUNDARY_REFLECTING, BOUNDARY_WHITE, BOUNDARY_PERIODIC };

/* A plane is vector . r = target, with a unit vector. For the others, let d = r - vector.
 * A cylinder or sphere is sum of mask d^2 = target, where the mask is 0 along a cylinder's axis.
 * A quadric adds to that sum six `more` coefficients, of xy, yz, xz, x, y and z.
 * A torus has a mask of 1 along its axis, and three `more`: its radius, and the semi-axes of its
 * section along and across the axis. */
typedef struct {
    double vector[3], mask[3], target;
    double slope; /* the length of its function's gradient on it */
    i32 shape, boundary;
    i32 more; /* in `reals`; of a periodic plane, the rotation and then the shift to its partner */
    i32 partner;
} Surface;

/* One half-space of a region, and the term to test next if the point is or is not in it. */
#define REGION_INSIDE (-1)
#define REGION_OUTSIDE (-2)

typedef struct {
    i32 surface, positive;
    i32 if_in, if_out;
    i32 first_neighbour, neighbour_count; /* the cells that name the other side */
    i32 certain_neighbour;                /* one that must lie beyond, or NONE */
} Term;

/* The first is filled with a mixture, and the second with one for each instance. */
enum { FILL_MATERIAL, FILL_DISTRIBUTED, FILL_UNIVERSE, FILL_LATTICE };

/* Every appearance of every cell has an instance number, in depth-first order. Each cell and tile
 * holds its offset from the first number of what contains it. */
typedef struct {
    double translation[3];
    u64 instance_offset;
    i32 first_term, term_count;
    i32 has_union;    /* otherwise its region is an intersection of half-spaces */
    i32 has_boundary; /* a surface with a boundary condition */
    i32 fill_kind, fill;
    i32 rotation; /* a matrix in `reals`, or NONE */
    i32 id;
} Cell;

typedef struct {
    i32 first_cell, cell_count;
} Universe;

/* A tile's centre is first_centre + sum of tile[a] * steps[a]. A hexagonal lattice is stored as the
 * rhombus around it, whose corners have no universe. */
typedef struct {
    double first_centre[3], steps[3][3];
    double pitch[3];
    i32 size[3];
    i32 axes; /* 2 or 3 */
    i32 is_hexagonal;
    i32 first_tile; /* the first axis runs fastest */
    i32 outer;      /* the universe of the tiles beyond its own, or NONE */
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
    i32 cosines; /* for a group after scattering: a Table, or NONE if it is isotropic */
} Outcome;

/* The first are the responses that a mixture has ready. */
enum {
    SCORE_FLUX,
    SCORE_TOTAL,
    SCORE_ABSORPTION,
    SCORE_SCATTER,
    SCORE_FISSION,
    SCORE_NU_FISSION,
    SCORE_KAPPA_FISSION,
    SCORE_CURRENT,
    SCORE_REACTION
};

#define RESPONSES SCORE_KAPPA_FISSION

/* The macroscopic cross sections, and 1 for the flux. */
typedef struct {
    double of[RESPONSES];
    double free_path; /* 1 / total */
} Responses;

/* One mixture in one group. Groups count from the highest energy down. */
typedef struct {
    Responses responses;
    double kappa_fission;
    Choice scattered, born; /* the group after scattering, and of a fission neutron */
} Medium;

enum { ON_TRACKS, ON_COLLISIONS, ON_REACTIONS, ON_SURFACES, ESTIMATORS };

/* A material at a temperature. Mixture 0 is the void. */
typedef struct {
    Span ingredients;
    Span tallies[ESTIMATORS]; /* in `bins`, pairs of a tally and its material filter's offset */
    i32 fissionable;
} Mixture;

enum {
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_POWER,
    DISTRIBUTION_MAXWELL,
    DISTRIBUTION_WATT,
    DISTRIBUTION_NORMAL,
    DISTRIBUTION_TABULAR,
    DISTRIBUTION_DISCRETE,
    DISTRIBUTION_MIXED
};

typedef struct {
    double numbers[3];
    Choice choice;
    i32 kind;
    i32 first; /* its Table, its values in `reals`, or its Distributions in `bins` */
} Distribution;

/* The birth of a neutron. */
typedef struct {
    double position[3], direction[3];
    double energy, weight;
    u64 key;
    u32 history;
    i32 group;
} Site;

enum { SPACE_CARTESIAN, SPACE_CYLINDRICAL, SPACE_SPHERICAL, SPACE_FILE };

typedef struct {
    double origin[3], frame[3][3]; /* the last axis is the polar one of the direction */
    double least_energy, most_energy;
    i32 space, coordinates[3], cosine, azimuth, energy; /* all but the first are Distributions */
    Span sites;
    i32 by_cell, by_mixture; /* maps in `bins` of where it may start, or NONE */
    i32 kills;               /* a site that is turned down, instead of trying again */
} Source;

enum { MESH_REGULAR, MESH_RECTILINEAR, MESH_CYLINDRICAL };

typedef struct {
    double lower[3], width[3]; /* of a regular one; the first is a cylindrical one's origin */
    i32 size[3], grids[3];     /* the second in `reals` */
    i32 kind, axes;
} Mesh;

typedef struct {
    i32 kind, nuclide; /* the second is NONE for all */
    i32 mt, slot;      /* of a reaction: its number, and its place among those that are scored */
} Score;

/* Bins between ascending energies in `reals`. */
typedef struct {
    Grid edges;
    i32 stride; /* 0 without such a filter */
} EnergyBins;

/* Most filters are a map, held in `bins`, from what they look at to an offset among the tally's
 * results, or NONE. The offsets of all filters add up. */
typedef struct {
    i32 first_result;
    Span scores;
    i32 by_cell, by_universe, by_instance, by_surface; /* or NONE */
    EnergyBins energy, energy_out;
    Function factor; /* of the energy; it has no points without such a filter */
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
    X(Mixture, mixtures)                                                                           \
    X(Medium, media) /* [mixture][group] */                                                        \
    X(Ingredient, ingredients)                                                                     \
    X(Nuclide, nuclides)                                                                           \
    X(Isotherm, isotherms)                                                                         \
    X(Row, rows)                                                                                   \
    X(Octave, octaves)                                                                             \
    X(Channel, channels)                                                                           \
    X(Product, products)                                                                           \
    X(Law, laws)                                                                                   \
    X(Table, tables)                                                                               \
    X(Thermal, thermals)                                                                           \
    X(Outcome, outcomes)                                                                           \
    X(Distribution, distributions)                                                                 \
    X(Source, sources)                                                                             \
    X(Site, sites)                                                                                 \
    X(Mesh, meshes)                                                                                \
    X(Tally, tallies)                                                                              \
    X(Score, scores)                                                                               \
    X(i32, bins)                                                                                   \
    X(f32, singles)                                                                                \
    X(f64, reals)

typedef struct {
    double least_weight, survivor_weight; /* both 0 without survival biasing */
    double least_energy, most_energy;     /* that the data covers */
    double cut_off_energy;
    double free_gas_limit; /* in kT; negative if targets never move */
    i32 root_universe;
    i32 group_count; /* 0 with continuous energy */
    i32 group_edges; /* ascending, in `reals` */
    i32 by_instance; /* a map in `bins` to the mixtures of distributed cells */
    i32 checks_overlaps;
    i32 has_tallies[ESTIMATORS];
    Choice source;
} ModelFacts;

/* A GPU's kernels are compiled for one kind of energy. */
#ifdef CONTINUOUS_ENERGY
#define is_continuous(model) CONTINUOUS_ENERGY
#else
#define is_continuous(model) ((model)->facts.group_count == 0)
#endif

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
