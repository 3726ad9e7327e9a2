/* The exact test of independence. Every granule of memory that a suspect access touches gets a tag
 * that says by which iteration and group, and how. */
#include "parts.h"

/* Both are counted from 1, and 0 means that there are several. */
typedef struct {
    uint64_t iteration : 44, group : 17;
    uint64_t touched : 1, written : 1, not_summed : 1;
} Tag;

typedef struct {
    const Survey *survey;
    const bool *suspect;
    int granule_bits;
    int sheet_bits; /* of the bytes whose tags are one record */
    PageTable table;
    int64_t sheet; /* the one last looked up, and its tags */
    Tag *tags;
    bool contested;
} Shadow;

/* False if the granule now shows a dependence, or there is no memory for its tag. */
static bool mark(Shadow *shadow, uint64_t address, Tag own)
{
    int64_t sheet = (int64_t)(address >> shadow->sheet_bits);

    if (!shadow->tags || shadow->sheet != sheet) {
        shadow->sheet = sheet;
        shadow->tags = skein_page_record(&shadow->table, sheet);
        if (!shadow->tags)
            return false;
    }
    Tag *tag = &shadow->tags[(address & ((1U << shadow->sheet_bits) - 1)) >> shadow->granule_bits],
        old = *tag;

    if (old.touched) {
        own.iteration = old.iteration == own.iteration ? own.iteration : 0;
        own.group = old.group == own.group ? own.group : 0;
        own.written |= old.written;
        own.not_summed |= old.not_summed;
    }
    *tag = own;
    if (!own.written || (own.iteration && own.group))
        return true;
    shadow->contested = true;
    return own.group && !own.not_summed;
}

static bool mark_run(void *context, const SkeinRun *run)
{
    Shadow *shadow = context;
    const SkeinFootprint *f = &shadow->survey->footprints[run->footprint];
    /* Sums of one type may share elements, whatever their groups. */
    enum { SUM_GROUPS = 32 };
    int group =
        f->summed ? 2 * f->size + f->is_real : SUM_GROUPS + (f->group < 0 ? ~f->group : f->group);
    /* Every iteration writes a shared scalar, and they are combined afterwards. */
    Tag own = {f->group < 0 ? 1 : run->iteration + 1, group, true, f->written, !f->summed};
    uint64_t granule = (uint64_t)1 << shadow->granule_bits;

    for (int64_t n = 0; shadow->suspect[run->footprint] && n < run->count; n++) {
        uint64_t start = run->address + n * run->stride, spare = start & (granule - 1);

        for (uint64_t at = 0; at < spare + f->size; at += granule)
            if (!mark(shadow, start + at, own))
                return false;
    }
    return true;
}

Verdict skein_judge_exactly(const Survey *survey, const bool *suspect)
{
    /* A few iterations would touch little of each page. */
    enum { FEW_ITERATIONS = 1024 };
    Shadow shadow = {.survey = survey,
                     .suspect = suspect,
                     .granule_bits = 3,
                     .sheet_bits = survey->count <= FEW_ITERATIONS ? 7 : 12};
    int count = survey->loop->footprint_count;
    bool independent = true;

    for (int f = 0; f < count; f++)
        while (suspect[f] && survey->footprints[f].size < 1 << shadow.granule_bits)
            shadow.granule_bits--;
    shadow.table.record_bytes = sizeof(Tag) << (shadow.sheet_bits - shadow.granule_bits);
    for (int f = 0; f < count && independent; f++)
        if (suspect[f] && !survey->footprints[f].irregular)
            independent = skein_footprint_visit(&survey->footprints[f], f, mark_run, &shadow);
    independent = independent && skein_survey_visit(survey, mark_run, &shadow);
    skein_page_table_clear(&shadow.table);
    if (!independent)
        return LOOP_DEPENDENT;
    return shadow.contested ? LOOP_CONTESTED : LOOP_INDEPENDENT;
}
