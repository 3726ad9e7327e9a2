/* Progress of long work on stderr: one line that is redrawn on a terminal, plain lines in a log.
 * Work that ends within a few seconds prints nothing. */
#ifndef COMMON_PROGRESS_H
#define COMMON_PROGRESS_H

typedef struct {
    double start, next_report;
    bool on_terminal, line_open;
} Progress;

double wall_seconds(void);

void progress_start(Progress *progress);
/* From one thread at a time. */
void progress_update(Progress *progress, double fraction_done);
void progress_finish(Progress *progress);

#endif
