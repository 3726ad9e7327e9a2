/* Bounds the memory that some iterations touch. */
#include "parts.h"

#include <string.h>

/* Copying an array of this size costs less than finding out how much of it is used. */
enum { SMALL_ARRAY_BYTES = 1 << 18 };

void skein_survey_begin(Survey *survey)
{
    survey->inspected = !survey->loop->inspector;
    for (int f = 0; f < survey->loop->footprint_count; f++) {
        SkeinFootprint *part = &survey->footprints[f];

        *part = survey->loop->footprints[f];
        part->origin += part->stride[0] * survey->first;
        part->count[0] = survey->count;
    }
}

bool skein_survey_is_tight(const Survey *survey, bool only_summed)
{
    for (int f = 0; f < survey->loop->footprint_count && !survey->inspected; f++) {
        const SkeinFootprint *part = &survey->footprints[f];

        if (part->irregular && (part->summed || !only_summed) &&
            (part->count[1] == 0 || part->count[1] * part->stride[1] > SMALL_ARRAY_BYTES))
            return false;
    }
    return true;
}

typedef struct {
    const Survey *survey;
    int64_t chunk_size;
    SkeinSpan *spans; /* by worker and footprint */
} Inspection;

static void join_spans(SkeinSpan *into, const SkeinSpan *spans, int count)
{
    for (int f = 0; f < count; f++)
        skein_join_span(&into[f], spans[f]);
}

static void inspect_chunk(void *context, int64_t chunk, int worker)
{
    const Inspection *inspection = context;
    const Survey *survey = inspection->survey;
    int count = survey->loop->footprint_count;
    int64_t first = chunk * inspection->chunk_size, end = first + inspection->chunk_size;
    SkeinSpan spans[count];

    empty_spans(spans, count);
    survey->loop->inspector(survey->loop->captured, survey->first + first,
                            survey->first + (end < survey->count ? end : survey->count), spans,
                            NULL, NULL);
    join_spans(&inspection->spans[worker * count], spans, count);
}

void skein_survey_inspect(Survey *survey)
{
    if (survey->inspected)
        return;
    int count = survey->loop->footprint_count, threads = survey->device->threads;
    SkeinSpan spans[threads * count];
    Inspection inspection = {survey, skein_chunk_size(survey->loop, survey->count, threads), spans};

    empty_spans(spans, threads * count);
    skein_launch(survey->device, inspect_chunk, &inspection,
                 divide_up(survey->count, inspection.chunk_size));
    for (int worker = 1; worker < threads; worker++)
        join_spans(spans, &spans[worker * count], count);
    for (int f = 0; f < count; f++) {
        SkeinFootprint *part = &survey->footprints[f];

        if (!part->irregular)
            continue;
        part->origin = spans[f].low;
        part->count[1] =
            spans[f].low > spans[f].high
                ? 0
                : (int64_t)(((Wide)spans[f].high - spans[f].low - 1 + part->stride[1]) /
                                part->stride[1] +
                            1);
    }
    survey->inspected = true;
}

bool skein_survey_visit(const Survey *survey, SkeinVisitor *visit, void *context)
{
    const SkeinLoop *loop = survey->loop;
    SkeinSpan unused[loop->footprint_count + 1];

    empty_spans(unused, loop->footprint_count);

    return !loop->inspector ||
           loop->inspector(loop->captured, survey->first, survey->first + survey->count, unused,
                           visit, context);
}
