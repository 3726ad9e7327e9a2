/* The files of a run, in OpenMC's formats. */
#ifndef TRANSPORT_OUTPUT_FILES_H
#define TRANSPORT_OUTPUT_FILES_H

#include "transport/run/results.h"

/* The statepoint.N.h5 of a batch, which the caller frees. */
char *statepoint_path(const Settings *settings, int batch);

/* Also fails if the later ones plainly cannot be written. */
bool write_files_at_start(const Problem *problem, GError **error);
bool write_files_after_batch(const Problem *problem, const Results *results, bool is_last,
                             GError **error);

bool write_statepoint(const char *path, const Problem *problem, const Results *results,
                      bool with_source, GError **error);
bool write_source_file(const char *path, const Problem *problem, const Results *results,
                       GError **error);
bool write_summary(const char *path, const Problem *problem, GError **error);
bool write_windows(const char *path, const Problem *problem, GError **error);
bool write_tally_text(const char *path, const Problem *problem, const Results *results,
                      GError **error);

/* The results for standard output, and any warnings about them on standard error. */
bool print_report(const Problem *problem, const Results *results, GError **error);

#endif
