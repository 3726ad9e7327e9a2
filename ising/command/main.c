#include "common/safe_file.h"
#include "ising/command/request.h"

#include <string.h>

enum { TAKES_AXES = TAKES_TEMPERATURES | TAKES_FIELDS };

static const struct {
    const char *name, *arguments, *summary;
    Subcommand *run;
    unsigned takes;
    int words; /* 0 for one or more */
} subcommands[] = {
    {"dos", "FILE", "the exact density of states G(E,M)", run_dos, TAKES_INSTANCE | TAKES_JOB, 1},
    {"plan", "FILE", "the time and memory that dos would take", run_plan,
     TAKES_INSTANCE | TAKES_JOB, 1},
    {"generate", "LATTICE SIZE", "square, triangular, kagome, cubic or chimera; 8x8, 4x4x4",
     run_generate, TAKES_LATTICE | TAKES_SEED, 2},
    {"thermo", "FILE", "free energy, entropy, heat capacity and more, over T and h", run_thermo,
     TAKES_INSTANCE | TAKES_JOB | TAKES_AXES | TAKES_MAP, 1},
    {"phase", "FILE", "order parameters and the phase, over T and h", run_phase,
     TAKES_INSTANCE | TAKES_AXES | TAKES_MAP, 1},
    {"ground", "FILE", "the lowest energy and its states", run_ground,
     TAKES_INSTANCE | TAKES_GROUND | TAKES_SEED, 1},
    {"compare", "FILE", "another method's result against the exact one", run_compare,
     TAKES_INSTANCE | TAKES_COMPARE | TAKES_TEMPERATURES | TAKES_SEED, 1},
    {"zeros", "FILE", "Fisher zeros, or with -T Lee-Yang zeros", run_zeros,
     TAKES_INSTANCE | TAKES_TEMPERATURES, 1},
    {"average", "FILE...", "means over instances, with error bars", run_average,
     TAKES_INSTANCE | TAKES_JOB | TAKES_AXES | TAKES_AVERAGE, 0},
};

enum { SUBCOMMANDS = G_N_ELEMENTS(subcommands) };

/* Options may come before it. SUBCOMMANDS if there is none. */
static int find_subcommand(int argc, char **argv)
{
    for (int a = 1; a < argc; a++)
        for (int s = 0; s < SUBCOMMANDS; s++)
            if (strcmp(argv[a], subcommands[s].name) == 0)
                return s;
    return SUBCOMMANDS;
}

static bool refuse_without_subcommand(int argc, char **argv, GError **error)
{
    g_autoptr(GString) summary =
        g_string_new("Exact results for the Ising model in FILE, which has one 'i j J' to a line;\n"
                     "'i i h' is a field. Each subcommand has its own --help.\n");
    g_auto(Request) request = {0};

    for (int s = 0; s < SUBCOMMANDS; s++)
        g_string_append_printf(summary, "\n  %-9s %s", subcommands[s].name, subcommands[s].summary);
    if (!request_init(&request, "SUBCOMMAND FILE", summary->str, 0, argc, argv, error))
        return false;
    if (request.count < 0)
        return fail_usage(error, "expected a subcommand, such as dos");
    return fail_usage(error, "unknown subcommand '%s'; --help lists them", request.words[-1]);
}

static bool check_output(const Request *request, GError **error)
{
    const Options *o = &request->options;
    const char *others[] = {o->vertical, o->state, o->histogram, o->log_histogram};

    for (int n = 0; n < request->count + (int)G_N_ELEMENTS(others); n++) {
        const char *input = n < request->count ? request->words[n] : others[n - request->count];

        if (input && safe_file_same(o->output, input))
            return fail_usage(error, "the output %s would overwrite an input", o->output);
    }
    return safe_file_check(o->output, error);
}

static bool run(int argc, char **argv, GError **error)
{
    int s = find_subcommand(argc, argv);

    if (s == SUBCOMMANDS)
        return refuse_without_subcommand(argc, argv, error);
    g_autofree char *usage = g_strjoin(" ", subcommands[s].name, subcommands[s].arguments, NULL);
    g_auto(Request) request = {0};

    if (!request_init(&request, usage, subcommands[s].summary, subcommands[s].takes, argc, argv,
                      error))
        return false;
    if (request.count < 1 || strcmp(request.words[-1], subcommands[s].name) != 0 ||
        (subcommands[s].words && request.count != subcommands[s].words))
        return fail_usage(error, "expected '%s'", usage);

    const char *output = request.options.output;
    g_auto(Sheet) sheet;

    sheet_init(&sheet, request.options.json);
    if ((output && !check_output(&request, error)) || !subcommands[s].run(&sheet, &request, error))
        return false;
    sheet_finish(&sheet);
    return output ? safe_file_write(output, sheet.text->str, sheet.text->len, error)
                  : safe_file_print(sheet.text->str, sheet.text->len, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    return run(argc, argv, &error) ? STATUS_DONE : error_report("skein-ising: ", error);
}
