/* goosecc's command line: its own options, and those of cc sorted by the step that needs them. */
#ifndef GOOSE_ARGUMENTS_H
#define GOOSE_ARGUMENTS_H

#include "common/error.h"

#include <skein/loop.h>

typedef struct {
    const char *name;
    SkeinTarget target;
    const char *macro; /* the flag that defines it, or NULL */
    const char *note;  /* for the user, or NULL */
} Architecture;

typedef enum {
    GOAL_LINK,
    GOAL_OBJECT,
    GOAL_ASSEMBLY,
    GOAL_NO_CODE, /* -E and the like: nothing for goosecc to do */
    GOAL_HELP,
    GOAL_VERSION,
    GOAL_DEVICES,
} Goal;

/* The arrays hold strings that belong to argv or to `words`. */
typedef struct {
    Goal goal;
    const Architecture *architecture;
    const char *output;
    const char *keep_folder;
    GPtrArray *in_order; /* all that cc is to see */
    GPtrArray *sources;  /* the C files */
    GPtrArray *preprocessor_flags, *compiler_flags, *type_flags;
    GPtrArray *linker_flags; /* from -Wld */
    GPtrArray *words;        /* the vectors that $CFLAGS, -Wcc and -Wld were split into */
    int input_count, verbosity;
    bool writes_dependencies, names_dependency_target;
    const char *dependency_file; /* or NULL */
    bool debugs, backannotates, zeroes_results, is_strict;
} Arguments;

/* The arguments must be cleared even on failure. */
bool arguments_init(Arguments *arguments, int argc, char **argv, GError **error);
void arguments_clear(Arguments *arguments);

#endif
