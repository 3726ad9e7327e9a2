/* Decides whether a loop's iterations may run in any order. Each test is dearer than the one
 * before, and runs only if that left a doubt: the footprints as the compiler knows them, their
 * bounds from the inspector, whether iterations move steadily through memory, and every element. */
#include "parts.h"

#include <string.h>

static bool are_both_summed(const SkeinFootprint *a, const SkeinFootprint *b)
{
    return a->summed && b->summed && a->is_real == b->is_real && a->size == b->size;
}

static bool is_unbounded(const Survey *survey, const SkeinFootprint *f)
{
    return f->irregular && !survey->inspected && f->count[1] == 0;
}

static Verdict judge_pair(const Survey *survey, const SkeinFootprint *a, const SkeinFootprint *b)
{
    bool may_share = are_both_summed(a, b);
    bool meet = is_unbounded(survey, a) || is_unbounded(survey, b) ||
                (may_share || a->group == b->group ? skein_footprints_cross(a, b)
                                                   : skein_footprints_overlap(a, b));

    if (!meet)
        return LOOP_INDEPENDENT;
    return may_share ? LOOP_CONTESTED : LOOP_DEPENDENT;
}

typedef struct {
    bool regular_conflict; /* which a closer look would hardly clear */
    bool between_groups, within_group, contested;
    bool *suspect; /* by footprint */
} Doubts;

static void note_doubt(Doubts *doubts, const Survey *survey, int a, int b)
{
    const SkeinFootprint *x = &survey->footprints[a], *y = &survey->footprints[b];
    Verdict verdict = judge_pair(survey, x, y);
    /* A shared scalar is combined after the loop. */
    bool is_result = a == b && x->group < 0;

    if (verdict == LOOP_INDEPENDENT || is_result)
        return;
    /* A copy of all that lies between scattered rows may be too large to give each thread. */
    if (verdict == LOOP_CONTESTED && !x->scattered && !y->scattered) {
        doubts->contested = true;
        return;
    }
    doubts->suspect[a] = doubts->suspect[b] = true;
    if (!x->irregular && !y->irregular && (x->group != y->group || a == b))
        doubts->regular_conflict = true;
    *(x->group == y->group ? &doubts->within_group : &doubts->between_groups) = true;
}

static bool find_doubts(Doubts *doubts, const Survey *survey)
{
    int count = survey->loop->footprint_count;

    Range ranges[count + 1];

    *doubts = (Doubts){.suspect = memset(doubts->suspect, 0, count * sizeof(bool))};
    for (int f = 0; f < count; f++)
        ranges[f] = is_unbounded(survey, &survey->footprints[f])
                        ? (Range){INT64_MIN, INT64_MAX}
                        : skein_footprint_range(&survey->footprints[f]);
    /* Most pairs lie in different arrays, which their ranges show at once. */
    for (int a = 0; a < count; a++)
        for (int b = 0; survey->footprints[a].written && b < count; b++)
            if (ranges[a].low < ranges[b].high && ranges[b].low < ranges[a].high &&
                (b >= a || !survey->footprints[b].written))
                note_doubt(doubts, survey, a, b);
    return doubts->between_groups || doubts->within_group;
}

/* The inspector sees memory as it was before the loop. If it follows values that the loop may
 * change, each of its loads must first be cleared. */
static bool may_be_misled(const Survey *survey, const bool *suspect)
{
    const SkeinFootprint *all = survey->footprints, *end = all + survey->loop->footprint_count;

    for (const SkeinFootprint *read = all; read < end; read++)
        for (const SkeinFootprint *write = all; read->steers && write < end; write++)
            if (write->written && suspect[read - all] && write->is_real == read->is_real &&
                write->size == read->size && (read->irregular || write->irregular) &&
                judge_pair(survey, read, write) != LOOP_INDEPENDENT)
                return true;
    return false;
}

static Range iteration_range(const Survey *survey, const bool *suspect, int group, int64_t n)
{
    const SkeinLoop *loop = survey->loop;
    SkeinSpan spans[loop->footprint_count];
    Range all = {INT64_MAX, INT64_MIN};

    empty_spans(spans, loop->footprint_count);
    if (loop->inspector)
        loop->inspector(loop->captured, n, n + 1, spans, NULL, NULL);
    for (int f = 0; f < loop->footprint_count; f++) {
        SkeinFootprint part = survey->footprints[f];

        if (!suspect[f] || part.group != group)
            continue;
        part.origin += part.stride[0] * n;
        part.count[0] = 1;

        Range own = part.irregular ? (Range){spans[f].low, (Wide)spans[f].high + part.size}
                                   : skein_footprint_range(&part);

        if (own.low < own.high)
            all = (Range){own.low < all.low ? own.low : all.low,
                          own.high > all.high ? own.high : all.high};
    }
    return all;
}

/* Whether each iteration lies wholly above or below all before it, as the rows of a sparse or a
 * triangular matrix do. */
static bool moves_steadily(const Survey *survey, const bool *suspect, int group)
{
    Range before = {INT64_MAX, INT64_MIN};

    for (int64_t n = 0; n < survey->count; n++) {
        Range own = iteration_range(survey, suspect, group, n);

        if (own.low < before.high && before.low < own.high)
            return false;
        before = (Range){own.low < before.low ? own.low : before.low,
                         own.high > before.high ? own.high : before.high};
    }
    return true;
}

static bool all_move_steadily(const Survey *survey, const bool *suspect)
{
    for (int f = 0; f < survey->loop->footprint_count; f++) {
        int earlier = 0;

        while (earlier < f && (!suspect[earlier] ||
                               survey->footprints[earlier].group != survey->footprints[f].group))
            earlier++;
        if (suspect[f] && earlier == f &&
            !moves_steadily(survey, suspect, survey->footprints[f].group))
            return false;
    }
    return true;
}

Verdict skein_judge(Survey *survey)
{
    bool suspect[survey->loop->footprint_count + 1];
    Doubts doubts = {.suspect = suspect};
    bool in_doubt = find_doubts(&doubts, survey), misled = may_be_misled(survey, suspect);

    if (doubts.regular_conflict)
        return LOOP_DEPENDENT;
    if (in_doubt && !misled) {
        skein_survey_inspect(survey);
        in_doubt = find_doubts(&doubts, survey) &&
                   (doubts.between_groups || !all_move_steadily(survey, suspect));
    }
    Verdict verdict = in_doubt ? skein_judge_exactly(survey, suspect) : LOOP_INDEPENDENT;

    return verdict == LOOP_INDEPENDENT && doubts.contested ? LOOP_CONTESTED : verdict;
}
