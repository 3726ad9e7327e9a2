/* libskein_ising: exact results for the Ising model on any graph,
 *
 *     E = -sum J s_i s_j - sum h s_i      M = sum s_i      s_i = +1 or -1
 *
 * A function that can fail returns false or NULL and sets a GError. A NULL device is every core of
 * the CPU. The members of what it returns are for reading. docs/ising-library.md has an example. */
#ifndef SKEIN_ISING_H
#define SKEIN_ISING_H

#include <glib.h>
#include <gmp.h>
#include <skein/skein.h>

/* "cpu", "cuda[:N]", "opencl[:N]" or "auto". Its width and threads may then be lowered. */
bool ising_device_open(SkeinDevice *device, const char *name, GError **error);

/* Instances. Couplings, fields and energies are integers, in units of 10^-decimals. */

enum { ISING_MAX_SPINS = 4096 };
#define ISING_MAX_COUPLING 1000000000000

typedef struct {
    int site;
    int64_t coupling;
} IsingNeighbour;

typedef struct {
    int spins, decimals;
    int64_t *fields;
    GArray **neighbours;   /* of IsingNeighbour, for each site; a bond is at both its ends */
    double rounding_error; /* the most that rounding on input has moved any state's E */
    bool was_negated;      /* its file was read with the opposite sign */
} IsingInstance;

/* The bond i-j, or the field on i if they are equal. */
typedef struct {
    int i, j;
    int64_t value;
} IsingTerm;

/* Terms that name the same sites add up. */
IsingInstance *ising_instance_new(int spins, const IsingTerm *terms, size_t count, int decimals,
                                  GError **error);
void ising_instance_free(IsingInstance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IsingInstance, ising_instance_free)

/* The options of the command, as docs/ising.md describes them. All zeros leaves each unstated. */
typedef struct {
    enum { ISING_ANY_FORMAT, ISING_EDGES, ISING_MATRIX, ISING_BONDS, ISING_RUDY } format;
    enum { ISING_FIRST_UNSTATED, ISING_FIRST_0, ISING_FIRST_1 } first_site;
    enum { ISING_REPEATS_REFUSED, ISING_REPEATS_SUM, ISING_REPEATS_ONCE } repeats;
    enum { ISING_SIGN_UNSTATED, ISING_SIGN_MINUS, ISING_SIGN_PLUS } sign;
    const char *round;    /* a decimal number */
    const char *vertical; /* a path */
} IsingReading;

IsingInstance *ising_instance_read(const char *path, IsingReading reading, GError **error);

/* An edge list, for g_free. */
char *ising_instance_text(const IsingInstance *instance);

typedef struct {
    const char *name; /* square, triangular, kagome, cubic or chimera */
    int size[3];      /* in cells; 0 counts as 1 */
    bool periodic, shuffled;
    double negative, diluted; /* the fractions of bonds that are -1, and that are left out */
    uint32_t seed;
} IsingLattice;

IsingInstance *ising_instance_generate(IsingLattice lattice, GError **error);

/* The density of states. */

typedef struct {
    int64_t energy;
    int magnetisation;
    mpz_t count;
} IsingRow;

typedef struct {
    int spins, decimals;
    bool energy_only; /* every magnetisation is then 0 */
    GArray *rows;     /* of IsingRow, ascending in E and then in M */
} IsingTable;

typedef enum { ISING_FASTEST, ISING_POINTS, ISING_ENUMERATION, ISING_PFAFFIAN } IsingMethod;

typedef struct {
    bool energy_only;
    IsingMethod method;
} IsingJob;

/* The table is checked. A job that cannot fit is refused before it starts. The device is left as it
 * was used. */
IsingTable *ising_dos(const IsingInstance *instance, IsingJob job, SkeinDevice *device,
                      GError **error);

/* Whether a file starts as the CSV of a table does, and that table. */
bool ising_is_table(const char *path);
IsingTable *ising_table_read(const char *path, GError **error);
void ising_table_free(IsingTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IsingTable, ising_table_free)

/* What ising_dos would need, on the threads of the CPU. */
typedef struct {
    IsingMethod method;
    int width, primes, threads;
    double points, seconds, bytes;
} IsingPlan;

bool ising_plan(IsingPlan *figures, const IsingInstance *instance, IsingJob job,
                const SkeinDevice *device, GError **error);

/* Thermodynamics, in a uniform field that adds -h M to E. Results are arrays of doubles, indexed by
 * temperature, field and then quantity. */

typedef struct {
    const double *temperatures, *fields;
    int temperature_count, field_count;
} IsingAxes;

/* All but the last are per spin. Those from the magnetisation on are NaN for a table of G(E). */
enum {
    ISING_FREE_ENERGY,
    ISING_ENERGY,
    ISING_ENTROPY,
    ISING_HEAT_CAPACITY,
    ISING_MAGNETISATION,
    ISING_ABS_MAGNETISATION,
    ISING_SUSCEPTIBILITY,
    ISING_BINDER,
    ISING_THERMO_QUANTITIES
};

bool ising_thermo(double *values, const IsingTable *table, IsingAxes axes, GError **error);

/* Root mean squares, per spin. The second is NaN unless the graph is bipartite. */
enum { ISING_UNIFORM, ISING_STAGGERED, ISING_EDWARDS_ANDERSON, ISING_ORDER_PARAMETERS };

bool ising_order_parameters(double *values, const IsingInstance *instance, IsingAxes axes,
                            const SkeinDevice *device, GError **error);

/* "ferromagnet", "antiferromagnet", "spin glass" or "paramagnet". */
const char *ising_phase(const double *order_parameters, int spins);

/* Ground states, without the whole table. */

/* A table of G(E) that has only its lowest row. */
IsingTable *ising_ground(const IsingInstance *instance, GError **error);

/* The rows of G(E,M) that are lowest over some range of fields, in ascending order of M. Rows a and
 * b that follow each other change over at h = (E_b - E_a) / (M_b - M_a). */
IsingTable *ising_ground_steps(const IsingInstance *instance, GError **error);

/* Fills `count` states, of +1 and -1, each drawn uniformly from all ground states. */
bool ising_ground_samples(int8_t *states, int count, const IsingInstance *instance, uint32_t seed,
                          GError **error);

/* Comparisons with other methods. */

/* For g_free. */
int8_t *ising_state_read(const char *path, int spins, GError **error);
int64_t ising_state_energy(const IsingInstance *instance, const int8_t *state);

typedef struct {
    double energy, log_weight;
    int magnetisation;
} IsingBin;

typedef struct {
    bool energy_only;
    GArray *bins; /* of IsingBin */
} IsingHistogram;

IsingHistogram *ising_histogram_read(const char *path, bool holds_logarithms, GError **error);
void ising_histogram_free(IsingHistogram *histogram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IsingHistogram, ising_histogram_free)

typedef struct {
    int levels, missed, impossible; /* rows of the table; those not visited; bins that are no row */
    double lowest_energy, ground_share;
    double rms_log_error, max_log_error; /* as an estimate of G, after the best shift */
    double beta, distance; /* the Boltzmann law with its mean E, and the total variation from it */
} IsingComparison;

/* Both must be by energy only, or neither. */
bool ising_compare(IsingComparison *comparison, const IsingTable *table,
                   const IsingHistogram *histogram, GError **error);

typedef struct {
    double temperature;
    int runs;
    int64_t most_steps;
    uint32_t seed;
} IsingMetropolis;

/* For each run from a random state, the attempted flips until E <= target, or infinity. They are
 * given in ascending order. */
void ising_metropolis(double *steps, const IsingInstance *instance, int64_t target,
                      IsingMetropolis trial, const SkeinDevice *device);

/* Zeros of the partition function, as arrays of IsingZero. */

typedef struct {
    double log_modulus, angle;
    int multiplicity;
} IsingZero;

/* In z = exp(2 h / T). */
GArray *ising_lee_yang_zeros(const IsingTable *table, double temperature, GError **error);

/* In x = exp(-spacing / T); *spacing is set to the largest step that all energies are apart by. */
GArray *ising_fisher_zeros(double *spacing, const IsingTable *table, GError **error);

/* Disorder averages. */

/* Fills the values of one instance. It is called from several threads. */
typedef bool IsingMeasure(double *values, const IsingInstance *instance, SkeinDevice *device,
                          const void *context, GError **error);

/* The mean of each value, and its standard error. *failed names the instance of an error. */
bool ising_average(double *means, double *errors, size_t values, IsingInstance *const *instances,
                   int count, IsingMeasure *measure, const void *context, const SkeinDevice *device,
                   int *failed, GError **error);

#endif
