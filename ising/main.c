#include "common/command.h"
#include "common/safe_file.h"
#include "ising/dos.h"

#include <string.h>

/* The position of `value` among `choices`, left alone if the option was not given. */
static bool parse_choice(int *position, const char *option, const char *value,
                         const char *const *choices, GError **error)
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

static bool write_dos(const char *input, const char *output, Reading reading, Method method,
                      SkeinDevice *device, GError **error)
{
    Instance instance;
    Table table;

    if ((output && !safe_file_check(output, error)) ||
        !instance_init_file(&instance, input, reading, error))
        return false;
    table_init(&table);
    bool done = dos_compute(&table, &instance, method, device, error);

    if (done) {
        g_autoptr(GString) csv = table_to_csv(&table);

        g_printerr("%s: %d spins, %u rows, on %s\n", input, instance.spins, table.rows->len,
                   skein_device_describe(device).text);

        done = output ? safe_file_write(output, csv->str, csv->len, error)
                      : safe_file_print(csv->str, csv->len, error);
    } else {
        g_prefix_error(error, "%s: ", input);
    }
    table_clear(&table);
    instance_clear(&instance);
    return done;
}

static bool run(int argc, char **argv, GError **error)
{
    g_autofree char *output = NULL;
    g_autofree char *first_site_name = NULL;
    g_autofree char *repeats_name = NULL;
    g_autofree char *method_name = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the table to OUT", "OUT"},
        {"first-site", 0, 0, G_OPTION_ARG_STRING, &first_site_name,
         "The number of the first site, if the file never names site 0", "0|1"},
        {"repeats", 0, 0, G_OPTION_ARG_STRING, &repeats_name,
         "Add up a bond that is listed twice, or count it once", "sum|once"},
        {"method", 0, 0, G_OPTION_ARG_STRING, &method_name,
         "Force a method instead of taking the fastest", "points|enumeration"},
        {0},
    };
    const Command command = {
        "skein-ising", "dos FILE",
        "Prints the exact density of states G(E,M) of the Ising model in FILE,\n"
        "which has one 'i j J' to a line; 'i i h' is a field.",
        options};
    int first_site = FIRST_SITE_UNSTATED, repeats = REPEATS_UNSTATED, method = METHOD_FASTEST;
    SkeinDevice device;

    if (!command_parse(&device, &command, &argc, &argv, error) ||
        !parse_choice(&first_site, "--first-site", first_site_name,
                      (const char *[]){"0", "1", NULL}, error) ||
        !parse_choice(&repeats, "--repeats", repeats_name,
                      (const char *[]){"refuse", "sum", "once", NULL}, error) ||
        !parse_choice(&method, "--method", method_name,
                      (const char *[]){"fastest", "points", "enumeration", NULL}, error))
        return false;
    if (argc > 1 && strcmp(argv[1], "dos") != 0)
        return fail_usage(error, "unknown subcommand '%s'; it must be dos", argv[1]);
    if (argc != 3)
        return fail_usage(error, "expected 'dos' and one instance file");
    if (output && safe_file_same(output, argv[2]))
        return fail_usage(error, "the output %s would overwrite the instance", output);
    return write_dos(argv[2], output, (Reading){first_site, repeats}, method, &device, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    return run(argc, argv, &error) ? STATUS_DONE : error_report("skein-ising: ", error);
}
