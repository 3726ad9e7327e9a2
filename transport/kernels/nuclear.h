/* Continuous-energy data as devices see it. Energies are in eV and microscopic cross sections in
 * barns. A `first` is an index into the model's table of that kind of thing. */
#ifndef TRANSPORT_KERNELS_NUCLEAR_H
#define TRANSPORT_KERNELS_NUCLEAR_H

#include <skein/dialect.h>

#define NONE (-1)

typedef struct {
    i32 first, count;
} Span;

/* A discrete distribution as an alias table. */
typedef struct {
    i32 first, count;
} Choice;

/* Longer lists have slots in `bins`, as search.h describes. Those of energies are found by octave.
 */
#define SHORT_LIST 4
#define LOWEST_OCTAVE (-18)
#define OCTAVES 48

typedef struct {
    i32 first_slot, shift;
} Octave;

/* Ascending energies in `reals`. */
typedef struct {
    i32 first, count, first_octave;
} Grid;

/* ENDF's numbers; the first word is about y. */
enum { HISTOGRAM = 1, LINEAR_LINEAR, LINEAR_LOG, LOG_LINEAR, LOG_LOG };

/* In `reals`: a polynomial's coefficients, or all x and then all y. A count of 0 gives 0. */
typedef struct {
    Grid points;
    Span regions; /* in `bins`, the last point and the interpolation of each; none for a polynomial
                   */
} Function;

typedef struct {
    double x, density, cumulative;
} Point;

/* A probability distribution: in `reals`, its Points and then any columns that a law adds. The
 * first few may be discrete lines. */
typedef struct {
    Span points;
    i32 interpolation, lines;
    i32 is_isotropic; /* it is even from -1 to 1 */
    i32 first_slot;   /* of as many equal ranges of probability as it has points, or NONE */
} Table;

/* A Table for each of some incident energies. */
typedef struct {
    Grid energies;
    i32 first_table;
} Family;

enum {
    LAW_LINE, /* the first number, and the second times the incident energy */
    LAW_TABULAR,
    LAW_KALBACH,    /* adds columns for the precompound fraction and the slope */
    LAW_CORRELATED, /* adds a column of the Tables of the cosine */
    LAW_MAXWELL,
    LAW_EVAPORATION,
    LAW_WATT,
    LAW_MADLAND_NIX,
    LAW_PHASE_SPACE,
    LAW_ELASTIC
};

/* The energy and direction of a secondary. */
typedef struct {
    double numbers[4];
    Function functions[2], applicability;
    Family energies, cosines; /* without cosines it is isotropic, unless the law says otherwise */
    i32 kind;
    i32 steps; /* the lower incident energy's Table holds up to the next, unscaled */
} Law;

typedef struct {
    Function yield;
    Span laws;
    i32 in_centre_of_mass;
} Product;

/* The photons of one reaction. */
typedef struct {
    Span products;
    Choice by_most_yield; /* whose weights are those yields; empty if one has no bound */
} Emitter;

/* A reaction's cross section in `singles`, from a row of its nuclide's grid on. */
typedef struct {
    i32 first, threshold;
    i32 mt, product; /* the second is an Emitter in photon production, and a Shell in an element */
} Channel;

/* A flight needs the first four. */
enum {
    ROW_TOTAL,
    ROW_ABSORPTION,
    ROW_FISSION,
    ROW_NU_FISSION,
    ROW_ELASTIC,
    ROW_CAPTURE,
    ROW_SECTIONS
};

typedef struct {
    double energy;
    f32 of[ROW_SECTIONS];
} Row;

/* Probability tables: in `reals`, the energies and then, for each, these columns by band. */
enum { BAND_CUMULATIVE, BAND_TOTAL, BAND_ELASTIC, BAND_FISSION, BAND_CAPTURE, BAND_COLUMNS = 6 };

typedef struct {
    double lowest, highest; /* both 0 if there are none */
    Grid energies;
    i32 bands, interpolation;
    i32 are_factors; /* of the smooth cross sections */
    i32 inelastic;   /* a Channel, or NONE */
} Unresolved;

/* A nuclide at one temperature. */
typedef struct {
    Grid rows; /* in their own table */
    Unresolved unresolved;
    double kt;
    Span scatterings, fissions; /* of Channels; the first leaves out elastic scattering */
    Span photons;               /* Channels of their production: the sum, and then its parts */
    i32 first_scored;           /* a Channel for each MT that the tallies ask for */
} Isotherm;

typedef struct {
    double mass; /* in neutron masses */
    double fission_q;
    Function nu, fragments, betas;
    Span delayed; /* of Products */
    i32 elastic;  /* a Product */
    i32 element;
} Nuclide;

enum { THERMAL_CONTINUOUS, THERMAL_EQUAL, THERMAL_SKEWED };

/* S(a,b) at one temperature. Equally likely cosines lie in `singles`. */
typedef struct {
    Function inelastic, incoherent; /* the second is elastic, if that is tabulated */
    Span bragg;                     /* in `reals`: the edges, and then the summed factors */
    double bound, debye_waller;     /* of incoherent elastic scattering, if it is analytic */
    i32 elastic_cosines, elastic_cosine_count;
    i32 form;
    Family spectra;                 /* each adds one number: where its cosines start */
    i32 first_energy, energy_count; /* if the form is discrete */
    i32 first_cosine, cosine_count;
} Thermal;

/* Data at a temperature, or at two, of which the second is taken with the given probability. */
typedef struct {
    i32 lower, upper;
    double share;
} Blend;

/* A nuclide in a material. */
typedef struct {
    double density; /* atoms/(barn cm) */
    Blend isotherm, thermal;
    double thermal_limit, thermal_fraction; /* both 0 without S(a,b) */
    /* Above the thermal limit and outside this range, these rows alone give its cross sections. */
    double involved_from, involved_to;
    Grid rows;
    i32 nuclide;
} Ingredient;

#endif
