/* A model as devices see it: flat, read-only tables in one arena, which refer to each other by
 * index. Lengths are in cm and cross sections in 1/cm. */
#ifndef TRANSPORT_KERNELS_MODEL_H
#define TRANSPORT_KERNELS_MODEL_H

#include "transport/kernels/atomic.h"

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

/* Between two parallel planes, either of which may be FAR away: bounds[0] < normal . r < bounds[1].
 */
typedef struct {
    double normal[3], bounds[2];
    i32 terms[2];
} Slab;

/* A node of a tree of boxes. Its children follow it, up to `after`. A leaf has an item. */
typedef struct {
    f32 low[3], high[3];
    i32 after, item;
} Box;

/* The first is filled with a mixture, and the second with one for each instance. */
enum { FILL_MATERIAL, FILL_DISTRIBUTED, FILL_UNIVERSE, FILL_LATTICE };

/* Every appearance of every cell has an instance number, in depth-first order. Each cell and tile
 * holds its offset from the first number of what contains it. */
typedef struct {
    double translation[3];
    u64 instance_offset;
    i32 first_term, term_count;
    i32 has_union; /* otherwise its region is an intersection of half-spaces */
    Span slabs,
        curved; /* the half-spaces of such a region again; the second lists Terms in `bins` */
    /* If it lies outside many round surfaces, a tree of their Terms. They are then neither among
     * the curved ones nor reached from the other Terms. */
    Span holes;
    i32 has_boundary;     /* a surface with a boundary condition */
    i32 has_dear_surface; /* a cone, a quadric or a torus */
    i32 fill_kind, fill;
    i32 rotation; /* a matrix in `reals`, or NONE */
    i32 id;
} Cell;

typedef struct {
    i32 first_cell, cell_count;
    Span tree; /* of its cells, if they are many */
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
    SCORE_DOSE,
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
#define AT_POINT ESTIMATORS

enum { NEUTRON, PHOTON, KINDS };

/* A material at a temperature. Mixture 0 is the void. With photons, each has a twin for them, whose
 * ingredients are elements. */
typedef struct {
    Span ingredients;
    Span tallies[ESTIMATORS]; /* in `bins`, pairs of a tally and its material filter's offset */
    i32 fissionable;
    /* NONE, or for each charge a Table of tries to radiate by energy. It adds a column of the
     * bounds on radiative_section, and then one number: the tries in all. */
    i32 slowing;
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
    Choice choice, biased_choice;
    i32 kind;
    i32 bias;  /* the Distribution to sample in its place, or NONE */
    i32 first; /* its Table, its values in `reals`, or its Distributions in `bins` */
} Distribution;

/* The birth of a particle. The low word of its key is its lot. */
typedef struct {
    double position[3], direction[3];
    double energy, weight;
    u64 key;
    u32 history;
    i32 group, kind;
    f32 window_scale;
} Site;

enum { SPACE_CARTESIAN, SPACE_CYLINDRICAL, SPACE_SPHERICAL, SPACE_FILE };

typedef struct {
    double origin[3], frame[3][3]; /* the last axis is the polar one of the direction */
    double least_energy, most_energy;
    i32 space, coordinates[3], cosine, azimuth, energy; /* all but the first are Distributions */
    i32 kind, biases_energy, biases_position;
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
    i32 first_result, size;
    /* A batch is scored in parts, each with `size` scores of its own, to show how its histories
     * spread. A history's part is its number, shifted. */
    i32 first_score, part_shift;
    Span scores;
    i32 by_cell, by_universe, by_instance, by_surface; /* or NONE */
    EnergyBins energy, energy_out;
    Function factor; /* of the energy; it has no points without such a filter */
    i32 mesh, mesh_stride;
} Tally;

/* Its tally's first filter is of the two kinds. */
typedef struct {
    double position[3], radius;
    i32 tally;
} Detector;

typedef struct {
    double survival_ratio; /* to the lower bound, like the next */
    double most_ratio;     /* above which a particle's windows move up, if it is over 1 */
    double least_weight;
    i32 kind, mesh;
    i32 edges, groups; /* in `reals`, like the next */
    i32 bounds;        /* lower and upper, by group and then by element */
    i32 most_copies, is_used;
} WindowSet;

#define MODEL_TABLES(X)                                                                            \
    X(Surface, surfaces)                                                                           \
    X(Term, terms)                                                                                 \
    X(Slab, slabs)                                                                                 \
    X(Box, boxes)                                                                                  \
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
    X(Emitter, emitters)                                                                           \
    X(Element, elements)                                                                           \
    X(Shell, shells)                                                                               \
    X(Transition, transitions)                                                                     \
    X(Orbital, orbitals)                                                                           \
    X(Detector, detectors)                                                                         \
    X(WindowSet, windows)                                                                          \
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

enum { CONTINUOUS = 1, PHOTONS = 2, WINDOWS = 4, DETECTORS = 8 };
/* Where windows act. Those that act at births hold as they stand, whatever a history starts with.
 */
enum { AT_COLLISIONS = 1, AT_SURFACES = 2, AT_BIRTHS = 4, AT_PAUSES = 8 };

typedef struct {
    double least_weight, survivor_weight;           /* both 0 without survival biasing */
    double least_energy[KINDS], most_energy[KINDS]; /* that the data covers */
    double cut_offs[KINDS], positron_cut_off;
    double least_binding; /* of a vacancy that is followed */
    double least_radiating[CHARGES], least_radiated;
    double free_gas_limit;                 /* in kT; negative if targets never move */
    Grid electron_energies, photon_shares; /* of bremsstrahlung */
    Function dose[KINDS];
    i32 features;
    i32 root_universe;
    i32 group_count;     /* 0 with continuous energy */
    i32 group_edges;     /* ascending, in `reals` */
    i32 by_instance;     /* a map in `bins` to the mixtures of distributed cells */
    i32 photon_mixtures; /* the first of them */
    i32 window_sets, window_checks;
    u32 most_splits; /* the copies that windows may make in one history */
    i32 detector_count;
    i32 checks_overlaps;
    i32 has_tallies[ESTIMATORS], scores_heating;
    Choice source;
} ModelFacts;

/* A GPU's kernels are compiled for the model's features alone. */
#ifdef FEATURES
#define has(model, feature) ((FEATURES & (feature)) != 0)
#else
#define has(model, feature) (((model)->facts.features & (feature)) != 0)
#endif
#define is_continuous(model) has(model, CONTINUOUS)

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

FN GLOBAL const Element *element_of(const Model *model, GLOBAL const Ingredient *ingredient)
{
    return &model->elements[model->nuclides[ingredient->nuclide].element];
}

FN Model model_view(GLOBAL const char *arena, const ModelLayout *layout)
{
    Model model;

#define TABLE_VIEW(Type, name) model.name = (GLOBAL const Type *)(arena + layout->name);
    MODEL_TABLES(TABLE_VIEW)
    model.facts = layout->facts;
    return model;
}

#endif
