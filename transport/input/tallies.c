/* Tallies and their triggers. Results lie by filter bin, the last filter fastest, then by nuclide,
 * and then by score. */
#include "transport/input/data.h"
#include "transport/input/xml.h"
#include "transport/kernels/mt.h"

#include <string.h>

static Score *read_scores(TallyRecord *record, Reader *r, xmlNode *node)
{
    int count;
    char **words = xml_words(r, node, "scores", &count);
    Score *scores = scratch(r, count, sizeof *scores);

    record->scores = (Names){keep(r, count, sizeof(char *)), count};
    for (int s = 0; s < count; s++) {
        const char *name;

        scores[s] = parse_score(&name, r, xml_place(node, "scores"), words[s]);
        if (g_strv_contains(record->scores.of, name))
            refuse(r, xml_place(node, "scores"), "the score '%s' is listed twice", words[s]);
        record->scores.of[s] = name;
    }
    return scores;
}

static Span add_scores(TallyRecord *record, Reader *r, xmlNode *node)
{
    Score *scores = read_scores(record, r, node);
    const xmlNode *where = xml_place(node, "nuclides");
    int count = 1;
    char **words = xml_has(r, node, "nuclides") ? xml_words(r, node, "nuclides", &count) : NULL;
    Span span = {(i32)r->scores->len, 0};

    record->nuclides = (Names){keep(r, count, sizeof(char *)), count};
    for (int n = 0; n < count; n++) {
        bool is_total = !words || g_ascii_strcasecmp(words[n], "total") == 0;

        if (!is_total && r->options.in_groups)
            refuse(r, where, "tally %d names a nuclide, which needs continuous energy", record->id);
        const Evaluation *nuclide = is_total ? NULL : find_evaluation(r, where, words[n], false);
        const char *name = nuclide ? nuclide->name : "total";

        if (g_strv_contains(record->nuclides.of, name))
            refuse(r, where, "the nuclide '%s' is listed twice", name);
        record->nuclides.of[n] = name;
        for (Score *score = scores; score < scores + record->scores.count; score++, span.count++) {
            if (nuclide && (score->kind == SCORE_FLUX || score->kind == SCORE_CURRENT))
                refuse(r, where, "tally %d cannot score a flux or current by nuclide", record->id);
            score->nuclide = nuclide ? nuclide->nuclide : NONE;
            add_entries(r->scores, score, 1);
        }
    }
    return span;
}

static void bind_filters(Tally *tally, TallyRecord *record, Reader *r, xmlNode *node)
{
    const char *listed = xml_text(r, node, "filters");
    Integers ids = listed && *listed ? xml_integers(r, node, "filters") : (Integers){0};
    int *indices = keep(r, ids.count, sizeof *indices);
    bool seen[FILTER_TYPES] = {0};

    record->filters = (Integers){indices, ids.count};
    for (int f = ids.count - 1; f >= 0; f--) {
        indices[f] = require_id(r, node, ID_FILTER, ids.of[f]);

        const FilterRecord *filter = AT(r->problem->filters, FilterRecord, indices[f]);
        int stride = record->bin_count * tally->scores.count;

        if (seen[filter->type])
            refuse(r, node, "tally %d has two %s filters, which is not supported", record->id,
                   filter_names[filter->type]);
        if (tally->first_result + (double)stride * filter->bin_count > MAX_ENTRIES)
            refuse(r, node, "tally %d takes the number of results past %d", record->id,
                   MAX_ENTRIES);
        seen[filter->type] = true;
        bind_filter(tally, r, node, filter, stride);
        record->bin_count *= filter->bin_count;
    }
}

static int read_estimator(const Tally *tally, Reader *r, xmlNode *node, int id)
{
    bool on_surfaces = tally->by_surface != NONE, has_outgoing = tally->energy_out.stride > 0;
    int estimator = xml_choice(r, node, "estimator", CHOICES("tracklength", "collision", "analog"),
                               on_surfaces || has_outgoing ? ON_REACTIONS : ON_TRACKS);

    if ((on_surfaces || has_outgoing) && estimator != ON_REACTIONS)
        refuse(r, xml_place(node, "estimator"), "the filters of tally %d need the analog estimator",
               id);
    for (int s = 0; s < tally->scores.count; s++) {
        const Score *score = AT(r->scores, Score, tally->scores.first + s);

        if (score->kind == SCORE_CURRENT ? !on_surfaces : on_surfaces && score->kind != SCORE_FLUX)
            refuse(r, xml_place(node, "scores"),
                   "in tally %d, a current needs a surface filter, and that scores only currents "
                   "and fluxes",
                   id);
        if (has_outgoing && score->kind != SCORE_SCATTER && score->kind != SCORE_NU_FISSION &&
            !is_scattering(score->mt))
            refuse(r, xml_place(node, "scores"),
                   "the energyout filter of tally %d suits only scattering and nu-fission", id);
    }
    return on_surfaces ? ON_SURFACES : estimator;
}

Trigger read_trigger(Reader *r, xmlNode *node)
{
    Trigger trigger = {NONE, NONE,
                       xml_choice(r, node, "type", CHOICES("variance", "std_dev", "rel_err"), NONE),
                       xml_real(r, node, "threshold"), xml_flag(r, node, "ignore_zeros", false)};

    if (trigger.threshold <= 0)
        refuse(r, node, "the trigger's threshold must be positive");
    return trigger;
}

static void read_tally_trigger(const TallyRecord *record, Reader *r, xmlNode *node)
{
    Trigger trigger = read_trigger(r, node);
    int count = 1;
    char **words = xml_has(r, node, "scores") ? xml_words(r, node, "scores", &count) : NULL;

    trigger.tally = (int)r->tallies->len;
    for (int w = 0; w < count; w++) {
        const char *name = NULL;

        if (words && g_ascii_strcasecmp(words[w], "all") != 0)
            parse_score(&name, r, node, words[w]);
        if (name && !g_strv_contains(record->scores.of, name))
            refuse(r, node, "the trigger names '%s', which tally %d does not score", name,
                   record->id);
        for (trigger.score = 0; trigger.score < record->nuclides.count * record->scores.count;
             trigger.score++)
            if (!name || strcmp(name, record->scores.of[trigger.score % record->scores.count]) == 0)
                add_entries(r->problem->triggers, &trigger, 1);
    }
}

static void read_tally(Reader *r, xmlNode *node)
{
    TallyRecord record = {.id = define_id(r, node, ID_TALLY),
                          .name = keep_text(r, xml_text(r, node, "name")),
                          .bin_count = 1};
    Tally tally = {r->problem->result_count,
                   add_scores(&record, r, node),
                   NONE,
                   NONE,
                   NONE,
                   NONE,
                   .mesh = NONE};

    bind_filters(&tally, &record, r, node);
    record.estimator = read_estimator(&tally, r, node, record.id);
    xml_choice(r, node, "multiply_density", CHOICES("true", "1"), 0);
    FOR_EACH (trigger, node, "trigger")
        read_tally_trigger(&record, r, trigger);
    r->problem->result_count += record.bin_count * tally.scores.count;
    add_entries(r->tallies, &tally, 1);
    add_entries(r->problem->tallies, &record, 1);
}

void read_tallies(Reader *r, xmlNode *tallies)
{
    FOR_EACH (node, tallies, "filter")
        read_filter(r, node);
    FOR_EACH (node, tallies, "tally")
        read_tally(r, node);
    xml_pass_over_with_notice(tallies, CHOICES("assume_separate"));
}

static void set_field(xmlNode *node, const char *name, const char *text)
{
    xmlSetProp(node, (const xmlChar *)name, (const xmlChar *)text);
}

/* Each record starts with its id. */
static void add_tally_over(Reader *r, xmlNode *parent, FilterType type, GArray *records,
                           const char *scores)
{
    xmlNode *filter = xmlNewChild(parent, NULL, (const xmlChar *)"filter", NULL);
    xmlNode *tally = xmlNewChild(parent, NULL, (const xmlChar *)"tally", NULL);
    const char *filter_id = adopt(r, g_strdup_printf("%d", unused_id(r, ID_FILTER)));
    GString *bins = g_string_new(NULL);

    for (size_t n = 0; n < records->len; n++)
        g_string_append_printf(
            bins, "%d ",
            *(const int *)(const void *)(records->data + n * g_array_get_element_size(records)));
    set_field(filter, "bins", adopt(r, g_string_free(bins, FALSE)));
    set_field(filter, "id", filter_id);
    set_field(filter, "type", filter_names[type]);
    set_field(tally, "id", adopt(r, g_strdup_printf("%d", unused_id(r, ID_TALLY))));
    set_field(tally, "name", adopt(r, g_strconcat("regions by ", filter_names[type], NULL)));
    set_field(tally, "filters", filter_id);
    set_field(tally, "scores", scores);
    read_filter(r, xml_next(parent, filter->prev, "filter"));
    read_tally(r, xml_next(parent, filter, "tally"));
}

/* They are written as input, in the geometry's element, so that they are read like any other. */
void add_region_tallies(Reader *r, xmlNode *geometry)
{
    if (r->surfaces->len == 0)
        refuse(r, geometry, "--regions needs a geometry with a surface");
    add_tally_over(r, geometry, BY_CELL, r->problem->cells,
                   "flux total absorption fission nu-fission");
    add_tally_over(r, geometry, BY_SURFACE, r->problem->surfaces, "current");
}
