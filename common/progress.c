#include "common/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

/* Seconds between reports. */
enum { TERMINAL_INTERVAL = 1, LOG_INTERVAL = 30 };

double wall_seconds(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void schedule_report(Progress *progress, double now)
{
    progress->next_report = now + (progress->on_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL);
}

void progress_start(Progress *progress)
{
    *progress = (Progress){.start = wall_seconds(), .on_terminal = isatty(STDERR_FILENO)};
    schedule_report(progress, progress->start);
}

void progress_update(Progress *progress, double fraction_done)
{
    double now = wall_seconds();

    if (now < progress->next_report || fraction_done <= 0)
        return;
    fprintf(stderr, "%s: %.1f%% done, about %.0f s left%s", g_get_prgname(), 100 * fraction_done,
            (now - progress->start) * (1 - fraction_done) / fraction_done,
            progress->on_terminal ? "\033[K\r" : "\n");
    progress->line_open = progress->on_terminal;
    schedule_report(progress, now);
}

void progress_finish(Progress *progress)
{
    if (progress->line_open)
        fputs("\033[K", stderr);
    progress->line_open = false;
}
