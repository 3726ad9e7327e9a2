#include "goose/driver.h"

#include <locale.h>
#include <stdio.h>

static const char usage[] =
    "Usage: goosecc [OPTION...] FILE...\n"
    "\n"
    "Compiles C as cc does. Loops marked '#pragma goose parallel for' run on vector\n"
    "units and threads, or on a GPU.\n"
    "\n"
    "  -o FILE               Write the program, or with -c the object, to FILE\n"
    "  -c                    Compile without linking\n"
    "  --goose-arch ARCH     cpu (the default), nvidia, amd, opencl, or all to choose at run time\n"
    "  --goose-keep FOLDER   Keep the generated code in FOLDER\n"
    "  --goose-backannotate  Use the kernels kept in FOLDER, or in goosetmp, as they were edited\n"
    "  --goose-strict        Keep C's order of sums, and round every operation as C does\n"
    "  --goose-zero-results  Start results from zero, as the original Goose did\n"
    "  -v2, --verbose[=N]    Say what each loop becomes (1), with reasons and roles (2)\n"
    "  -Wcc OPTIONS          Give these to the C compiler\n"
    "  -Wld OPTIONS          Give these to the linker\n"
    "  --help, --version, --list-devices\n"
    "\n"
    "Other options, and $CFLAGS, go to the C compiler, which is $CC or cc.\n";

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    Arguments arguments;

    setlocale(LC_CTYPE, "");
    g_set_prgname("goosecc");
    if (arguments_init(&arguments, argc, argv, &error)) {
        if (arguments.goal == GOAL_HELP)
            fputs(usage, stdout);
        else if (arguments.goal == GOAL_VERSION)
            puts("goosecc " SKEIN_VERSION);
        else if (arguments.goal == GOAL_DEVICES)
            skein_devices_print();
        else
            driver_build(&arguments, &error);
    }
    arguments_clear(&arguments);
    return error ? (int)error_report("", error) : STATUS_DONE;
}
