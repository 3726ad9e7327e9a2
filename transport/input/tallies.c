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
        const Evaluation *nuclide =
            is_total ? NULL : find_evaluation(r, where, words[n], DATA_NUCLIDE);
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
    bool heats_by_photons = false;

    for (int s = 0; s < tally->scores.count; s++)
        heats_by_photons |=
            has(r, PHOTONS) && AT(r->scores, Score, tally->scores.first + s)->mt == MT_HEATING;
    int estimator = xml_choice(r, node, "estimator", CHOICES("tracklength", "collision", "analog"),
                               on_surfaces || has_outgoing ? ON_REACTIONS
                               : heats_by_photons          ? ON_COLLISIONS
                                                           : ON_TRACKS);

    if (heats_by_photons && estimator == ON_TRACKS)
        refuse(r, xml_place(node, "estimator"),
               "with photons, the heating of tally %d needs the collision or analog estimator", id);

    if ((on_surfaces || has_outgoing) && estimator != ON_REACTIONS)
        refuse(r, xml_place(node, "estimator"), "the filters of tally %d need the analog estimator",
               id);
    for (int s = 0; s < tally->scores.count; s++) {
        const Score *score = AT(r->scores, Score, tally->scores.first + s);

        if (score->kind == SCORE_DOSE)
            refuse(r, xml_place(node, "scores"),
                   "only a detector scores 'dose'; tally %d needs the flux and an energyfunction "
                   "filter",
                   id);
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

void read_tally(Reader *r, xmlNode *node, bool is_at_point)
{
    TallyRecord record = {.id = define_id(r, node, ID_TALLY),
                          .name = keep_text(r, xml_text(r, node, "name")),
                          .bin_count = 1};
    Tally tally = {.first_result = r->problem->result_count,
                   .scores = add_scores(&record, r, node),
                   .by_cell = NONE,
                   .by_universe = NONE,
                   .by_instance = NONE,
                   .by_surface = NONE,
                   .mesh = NONE};

    bind_filters(&tally, &record, r, node);
    record.estimator = is_at_point ? AT_POINT : read_estimator(&tally, r, node, record.id);
    xml_choice(r, node, "multiply_density", CHOICES("true", "1"), 0);
    FOR_EACH (trigger, node, "trigger")
        read_tally_trigger(&record, r, trigger);
    tally.size = record.bin_count * tally.scores.count;
    r->problem->result_count += tally.size;
    add_entries(r->tallies, &tally, 1);
    add_entries(r->problem->tallies, &record, 1);
}

void read_tallies(Reader *r, xmlNode *tallies)
{
    FOR_EACH (node, tallies, "filter")
        read_filter(r, node);
    FOR_EACH (node, tallies, "tally")
        read_tally(r, node, false);
    xml_pass_over_with_notice(tallies, CHOICES("assume_separate"));
}
