#include "ising/command/request.h"

#include "common/command.h"
#include "ising/decimal.h"

#include <math.h>

enum { MAX_GRID = 1000000 };

bool parse_choice(int *position, const char *option, const char *value, const char *const *choices,
                  GError **error)
{
    if (!value)
        return true;
    for (int c = 0; choices[c]; c++) {
        if (g_ascii_strcasecmp(value, choices[c]) == 0) {
            *position = c;
            return true;
        }
    }
    g_autofree char *listed = g_strjoinv(" or ", (char **)choices);

    return fail_usage(error, "%s is '%s'; it must be %s", option, value, listed);
}

/* A number, or FIRST:LAST:STEP. */
static bool append_range(GArray *values, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 0);
    guint count = g_strv_length(parts);
    Decimal n[3] = {0};

    for (guint p = 0; p < count; p++)
        if ((count != 1 && count != 3) || !decimal_parse(&n[p], g_strstrip(parts[p])))
            return false;
    double steps = count == 3 ? (n[1].value - n[0].value) / n[2].value : 0;
    /* In whole units of the last decimal, so that 0 is met exactly. */
    double scale = pow(10, CLAMP(MAX(n[0].decimals, n[2].decimals), 0, MAX_DECIMALS));

    if (count == 0 || !(steps >= 0 && steps + values->len < MAX_GRID))
        return false;
    for (int s = 0; s <= steps + 1e-9; s++) {
        double value = n[0].is_exact && n[2].is_exact
                           ? (round(n[0].value * scale) + s * round(n[2].value * scale)) / scale
                           : n[0].value + s * n[2].value;

        g_array_append_val(values, value);
    }
    return true;
}

static bool parse_grid(GArray *values, const char *option, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "", ",", 0);

    for (char **part = parts; *part; part++)
        if (!append_range(values, *part))
            return fail_usage(error,
                              "%s has '%s'; it takes numbers or FIRST:LAST:STEP, with commas "
                              "between, up to %d values",
                              option, *part, MAX_GRID);
    return true;
}

static bool interpret(Request *request, GError **error)
{
    const Options *o = &request->options;
    int format = 0, first_site = -1, repeats = 0, sign = -1, method = 0;

    if (!parse_choice(&format, "--format", o->format,
                      CHOICES("any", "edges", "matrix", "bonds", "rudy"), error) ||
        !parse_choice(&first_site, "--first-site", o->first_site, CHOICES("0", "1"), error) ||
        !parse_choice(&repeats, "--repeats", o->repeats, CHOICES("refuse", "sum", "once"), error) ||
        !parse_choice(&sign, "--sign", o->sign, CHOICES("minus", "plus"), error) ||
        !parse_choice(&method, "--method", o->method,
                      CHOICES("fastest", "points", "enumeration", "pfaffian"), error) ||
        !parse_grid(request->temperatures, "--temperatures", o->temperatures, error) ||
        !parse_grid(request->fields, "--fields", o->fields, error))
        return false;
    if ((double)request->temperatures->len * request->fields->len > MAX_GRID)
        return fail_usage(error, "the grid of T and h may have up to %d points", MAX_GRID);
    request->reading =
        (IsingReading){format, first_site + 1, repeats, sign + 1, o->round, o->vertical};
    request->job = (IsingJob){o->energy_only, method};
    return true;
}

#define TEXT(name, letter, member, help, value)                                                    \
    {name, letter, 0, G_OPTION_ARG_FILENAME, &o->member, help, value}
#define FLAG(name, member, help) {name, 0, 0, G_OPTION_ARG_NONE, &o->member, help, NULL}
#define NUMBER(name, type, member, help, value)                                                    \
    {name, 0, 0, G_OPTION_ARG_##type, &o->member, help, value}

static GArray *list_options(Options *o, unsigned takes)
{
    const struct {
        unsigned set;
        GOptionEntry entry;
    } all[] = {
        {~0U, TEXT("output", 'o', output, "Write the result to OUT", "OUT")},
        {TAKES_INSTANCE, FLAG("json", json, "Write JSON instead of CSV")},
        {TAKES_JOB, FLAG("energy-only", energy_only, "Count by energy alone")},
        {TAKES_JOB, TEXT("method", 0, method, "Force points, enumeration or pfaffian", "METHOD")},
        {TAKES_TEMPERATURES,
         TEXT("temperatures", 'T', temperatures, "Such as 0,0.5:3:0.1", "LIST")},
        {TAKES_FIELDS,
         TEXT("fields", 'H', fields, "Uniform fields to add; 0 if not given", "LIST")},
        {TAKES_MAP, TEXT("map", 0, map, "Give one column, as a matrix over T and h", "COLUMN")},
        {TAKES_LATTICE, FLAG("periodic", periodic, "Wrap around")},
        {TAKES_LATTICE,
         NUMBER("negative", DOUBLE, negative, "The share of bonds that are -1", "P")},
        {TAKES_LATTICE, NUMBER("dilute", DOUBLE, dilute, "The share of bonds to leave out", "P")},
        {TAKES_LATTICE, FLAG("shuffle", shuffle, "Number the sites at random")},
        {TAKES_GROUND, NUMBER("samples", INT, samples, "Draw ground states uniformly", "N")},
        {TAKES_GROUND, FLAG("steps", steps, "Give the steps of the magnetisation in a field")},
        {TAKES_COMPARE, TEXT("state", 0, state, "A configuration of the spins", "FILE")},
        {TAKES_COMPARE, TEXT("histogram", 0, histogram, "Counts by E, or by E and M", "FILE")},
        {TAKES_COMPARE, TEXT("log-histogram", 0, log_histogram, "The same as ln g", "FILE")},
        {TAKES_COMPARE, FLAG("metropolis", metropolis, "Time that method to the true minimum")},
        {TAKES_COMPARE, NUMBER("runs", INT, runs, "Its runs at each temperature (100)", "N")},
        {TAKES_COMPARE, NUMBER("max-steps", DOUBLE, most_steps, "Where a run stops (1e6)", "N")},
        {TAKES_AVERAGE, TEXT("of", 0, of, "What to average: thermo, phase or ground", "WHAT")},
        {TAKES_SEED, NUMBER("seed", INT, seed, "Of the random numbers (1)", "N")},
        {TAKES_INSTANCE, TEXT("format", 0, format, "edges, matrix, bonds or rudy", "FORMAT")},
        {TAKES_INSTANCE, TEXT("vertical", 0, vertical, "Vertical bonds to go with FILE's", "FILE")},
        {TAKES_INSTANCE,
         TEXT("sign", 0, sign, "plus if the file means E = +sum J s s", "minus|plus")},
        {TAKES_INSTANCE, TEXT("round", 0, round, "Round the values to multiples of STEP", "STEP")},
        {TAKES_INSTANCE,
         TEXT("first-site", 0, first_site, "If the file never names site 0", "0|1")},
        {TAKES_INSTANCE, TEXT("repeats", 0, repeats, "If it lists a bond twice", "sum|once")},
    };
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));

    for (size_t n = 0; n < G_N_ELEMENTS(all); n++)
        if (all[n].set & takes)
            g_array_append_val(entries, all[n].entry);
    return entries;
}

bool request_init(Request *request, const char *usage, const char *summary, unsigned takes,
                  int argc, char **argv, GError **error)
{
    *request = (Request){.options = {.seed = 1, .runs = 100, .most_steps = 1e6},
                         .temperatures = g_array_new(FALSE, FALSE, sizeof(double)),
                         .fields = g_array_new(FALSE, FALSE, sizeof(double))};

    g_autoptr(GArray) entries = list_options(&request->options, takes);
    Command command = {"skein-ising", usage, summary, (const GOptionEntry *)entries->data};

    if (!command_parse(&request->device, &command, &argc, &argv, error))
        return false;
    request->words = argv + 2;
    request->count = argc - 2;
    return interpret(request, error);
}

void request_clear(Request *request)
{
    const Options *o = &request->options;
    char *texts[] = {o->output, o->format,   o->first_site, o->repeats,      o->sign,
                     o->round,  o->vertical, o->method,     o->temperatures, o->fields,
                     o->map,    o->of,       o->state,      o->histogram,    o->log_histogram};

    for (size_t n = 0; n < G_N_ELEMENTS(texts); n++)
        g_free(texts[n]);
    g_clear_pointer(&request->temperatures, g_array_unref);
    g_clear_pointer(&request->fields, g_array_unref);
}
