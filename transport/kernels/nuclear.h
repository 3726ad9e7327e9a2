/* Continuous-energy data as devices see it. Energies are in eV and microscopic cross sections in
 * barns. A `first` is an index into the model's table of that kind of thing. */
#ifndef TRANSPORT_KERNELS_NUCLEAR_H
#define TRANSPORT_KERNELS_NUCLEAR_H

#include <skein/dialect.h>

#define NONE (-1)

typedef struct {
    i32 first, count;
} Span;

/* ENDF's numbers; the first word is about y. */
enum { HISTOGRAM = 1, LINEAR_LINEAR, LINEAR_LOG, LOG_LINEAR, LOG_LOG };

/* In `reals`: a polynomial's coefficients, or all x and then all y. A count of 0 gives 0. */
typedef struct {
    Span points;
    Span regions; /* in `bins`, the last point and the interpolation of each; none for a polynomial
                   */
} Function;

/* A probability distribution. Its columns follow one another in `reals`: x, density, cumulative
 * probability, and any that a law adds. Its first few points may be discrete lines. */
typedef struct {
    Span points;
    i32 interpolation, lines;
} Table;

/* A Table for each of some incident energies. */
typedef struct {
    Span energies;
    i32 first_table;
} Family;

enum {
    LAW_LEVEL,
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

/* A reaction's cross section in `singles`, from a row of its nuclide's grid on. */
typedef struct {
    i32 first, threshold;
    i32 mt, product;
} Channel;

typedef struct {
    double energy;
    f32 total, absorption, fission, nu_fission, elastic, capture;
} Row;

/* The rows of each octave of energy are found through about as many equal slots, in `bins`. */
#define LOWEST_OCTAVE (-18)
#define OCTAVES 48

typedef struct {
    i32 first_slot, shift;
} Octave;

/* Probability tables: in `reals`, the energies and then, for each, these columns by band. */
enum { BAND_CUMULATIVE, BAND_TOTAL, BAND_ELASTIC, BAND_FISSION, BAND_CAPTURE, BAND_COLUMNS = 6 };

typedef struct {
    double lowest, highest; /* both 0 if there are none */
    Span energies;
    i32 bands, interpolation;
    i32 are_factors; /* of the smooth cross sections */
    i32 inelastic;   /* a Channel, or NONE */
} Unresolved;

/* A nuclide at one temperature. */
typedef struct {
    Octave octaves[OCTAVES];
    Unresolved unresolved;
    double kt;
    Span rows;
    Span scatterings, fissions; /* of Channels; the first leaves out elastic scattering */
    i32 first_scored;           /* a Channel for each MT that the tallies ask for */
} Isotherm;

typedef struct {
    double mass; /* in neutron masses */
    double fission_q;
    Function nu, fragments, betas;
    Span delayed; /* of Products */
    i32 elastic;  /* a Product */
} Nuclide;

enum { THERMAL_CONTINUOUS, THERMAL_EQUAL, THERMAL_SKEWED };

/* S(a,b) at one temperature. Equally likely cosines lie in `singles`. */
typedef struct {
    Function inelastic, incoherent; /* the second is elastic, if that is tabulated */
    Span bragg;                     /* in `reals`: the edges, and then the summed factors */
    double bound, debye_waller;     /* of incoherent elastic scattering, if it is analytic */
    i32 elastic_cosines, elastic_cosine_count;
    i32 form;
    Family spectra;                 /* with a column for where each point's cosines start */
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
    i32 nuclide;
} Ingredient;

#endif
