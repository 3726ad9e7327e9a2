/* Compiled for the baseline processor, so that it can ask before any wider instruction runs. */
#include "tests/support.h"

#include <skein/skein.h>
#include <string.h>

int main(void)
{
    for (SkeinWidth width = 0; width <= skein_width_best(); width++)
        if (strcmp(skein_width_name(width), TESTED_WIDTH) == 0)
            return run_width_tests();
    return TEST_SKIPPED;
}
