/* A subcommand's arguments, and what the subcommands share. */
#ifndef ISING_COMMAND_REQUEST_H
#define ISING_COMMAND_REQUEST_H

#include "ising/command/sheet.h"

/* The options as they were typed. */
typedef struct {
    char *output, *format, *first_site, *repeats, *sign, *round, *vertical, *method;
    char *temperatures, *fields, *map, *of, *state, *histogram, *log_histogram;
    gboolean json, energy_only, periodic, shuffle, steps, metropolis;
    double negative, dilute, most_steps;
    int samples, runs, seed;
} Options;

/* Sets of options. */
enum {
    TAKES_INSTANCE = 1 << 0,
    TAKES_JOB = 1 << 1,
    TAKES_TEMPERATURES = 1 << 2,
    TAKES_FIELDS = 1 << 3,
    TAKES_MAP = 1 << 4,
    TAKES_SEED = 1 << 5,
    TAKES_LATTICE = 1 << 6,
    TAKES_GROUND = 1 << 7,
    TAKES_COMPARE = 1 << 8,
    TAKES_AVERAGE = 1 << 9
};

typedef struct {
    Options options;
    char **words; /* after the subcommand */
    int count;
    SkeinDevice device;
    IsingReading reading;
    IsingJob job;
    GArray *temperatures, *fields; /* of double; empty if not given */
} Request;

/* It must be cleared even on failure. */
bool request_init(Request *request, const char *usage, const char *summary, unsigned takes,
                  int argc, char **argv, GError **error);
void request_clear(Request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The position of `value` among `choices`, left alone if the option was not given. */
bool parse_choice(int *position, const char *option, const char *value, const char *const *choices,
                  GError **error);

typedef bool Subcommand(Sheet *sheet, Request *request, GError **error);

Subcommand run_dos, run_plan, run_generate, run_thermo, run_phase, run_average, run_ground,
    run_compare, run_zeros;

/* These say on standard error what the user should know, and name the file in an error. */
IsingInstance *load_instance(Sheet *sheet, const Request *request, const char *path,
                             GError **error);
IsingTable *compute_table(Request *request, const IsingInstance *instance, GError **error);
/* From the first file, which is an instance or a table. */
IsingTable *load_table(Sheet *sheet, Request *request, GError **error);

/* Gives false, having named the first file in the error. */
bool blame_file(const Request *request, GError **error);

#endif
