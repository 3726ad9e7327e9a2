/* tallies.out: each tally as an indented list. */
#include "transport/output/files.h"

#include "common/safe_file.h"

enum { MOST_LISTED = 1000000 };

static void append_bin(GString *text, const Problem *problem, const Tally *tally,
                       const FilterRecord *filter, int bin)
{
    static const char *const labels[FILTER_TYPES] = {
        "Cell",       "Universe",        "Surface",         "Material",        "Distributed Cell",
        "Mesh Index", "Incoming Energy", "Outgoing Energy", "Energy Function", "Particle:"};

    g_string_append(text, labels[filter->type]);
    if (filter->type <= BY_MATERIAL) {
        g_string_append_printf(text, " %d", filter->ids.of[bin]);
    } else if (filter->type == BY_INSTANCE) {
        g_string_append_printf(text, " %d, Instance %d", filter->ids.of[0], bin);
    } else if (filter->type == BY_MESH) {
        const Mesh *mesh = &problem->model.meshes[tally->mesh];

        for (int a = 0; a < mesh->axes; bin /= mesh->size[a++])
            g_string_append_printf(text, "%s%d", a == 0 ? " (" : ", ", bin % mesh->size[a] + 1);
        g_string_append_c(text, ')');
    } else if (filter->type == BY_PARTICLE) {
        g_string_append_printf(text, " %s", filter->particles.of[bin]);
    } else if (filter->type != BY_FUNCTION) {
        g_string_append_printf(text, " [%g, %g)", filter->energies.of[bin],
                               filter->energies.of[bin + 1]);
    }
}

static void append_tally(GString *text, const Problem *problem, const Results *results,
                         guint number)
{
    const TallyRecord *record = AT(problem->tallies, TallyRecord, number);
    const Tally *tally = &problem->model.tallies[number];
    const Moments *moments = results->tallies + tally->first_result;
    g_autofree char *name = g_strdelimit(g_strdup(record->name), "\r\n", ' ');
    int depth = 1 + 2 * record->filters.count;

    g_string_append_printf(text, "\n ==========>     TALLY %d%s%s     <==========\n\n", record->id,
                           *name ? ": " : "", name);
    if (record->bin_count * tally->scores.count > MOST_LISTED) {
        g_string_append_printf(text, " Its results, more than %d, are in the statepoint only.\n",
                               MOST_LISTED);
        return;
    }
    for (int bin = 0; bin < record->bin_count; bin++) {
        for (int f = 0, stride = record->bin_count; f < record->filters.count; f++) {
            const FilterRecord *filter = AT(problem->filters, FilterRecord, record->filters.of[f]);

            stride /= filter->bin_count;
            if (bin % stride != 0)
                continue;
            g_string_append_printf(text, "%*s", 1 + 2 * f, "");
            append_bin(text, problem, tally, filter, bin / stride % filter->bin_count);
            g_string_append_c(text, '\n');
        }
        for (const char **nuclide = record->nuclides.of; *nuclide; nuclide++) {
            g_string_append_printf(text, "%*s%s\n", depth, "",
                                   g_str_equal(*nuclide, "total") ? "Total Material" : *nuclide);
            for (const char **score = record->scores.of; *score; score++) {
                Estimate estimate = estimate_of(*moments++, results->active_batches);

                g_string_append_printf(text, "%*s%-36s %.6g +/- %.6g\n", depth + 2, "", *score,
                                       estimate.mean, estimate.sigma);
            }
        }
    }
}

bool write_tally_text(const char *path, const Problem *problem, const Results *results,
                      GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint t = 0; t < problem->tallies->len; t++)
        append_tally(text, problem, results, t);
    return safe_file_write(path, text->str, text->len, error);
}
