/* goosecc's command line: its own options, and those of cc sorted by the step that needs them. */
#ifndef GOOSE_ARGUMENTS_H
#define GOOSE_ARGUMENTS_H

#include "common/error.h"

#include <skein/loop.h>

typedef struct {
    const char *name;
    SkeinTarget target;
    const char *macro; /* the flag that defines it, or NULL */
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

/* The arrays hold strings that belong to argv. */
typedef struct {
    Goal goal;
    const Architecture *architecture;
    const char *output;
    const char *keep_folder;
    GPtrArray *in_order; /* all that cc is to see */
    GPtrArray *sources;  /* the C files */
    GPtrArray *preprocessor_flags, *compiler_flags, *type_flags;
    int input_count;
    bool writes_dependencies, names_dependency_file, names_dependency_target;
} Arguments;

/* The arguments must be cleared even on failure. */
bool arguments_init(Arguments *arguments, int argc, char **argv, GError **error);
void arguments_clear(Arguments *arguments);

#endif
