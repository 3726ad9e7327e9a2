#include "goose/emit/footprints.h"

#include <inttypes.h>

bool access_is_zeroed(const Kernel *kernel, const Access *access)
{
    const Place *place = access->place;

    return kernel->zeroes_results && access->written && (place->scope || place->named_result);
}

GArray *list_footprints(const Kernel *kernel)
{
    GArray *accesses = kernel_accesses(kernel);

    for (guint a = accesses->len; a-- > 0;) {
        const Access *access = &g_array_index(accesses, Access, a);
        const Capture *capture = kernel_capture_of(kernel, access->place);

        if (capture && !capture->aliasable && !access->read && !access->place->scope &&
            access->place->mode <= ACCESS_SHARED && !access_is_zeroed(kernel, access))
            g_array_remove_index(accesses, a);
    }
    return accesses;
}

static int group_of(const Emitter *emitter, const Access *access)
{
    const Place *place = access->place;
    int own = (int)footprint_number(emitter, place);

    EACH (const Access, other, emitter->footprints)
        if (place->mode == ACCESS_ORDERED && other->place->mode == ACCESS_ORDERED &&
            other->place->lineage == place->lineage)
            return (int)footprint_number(emitter, other->place);
    return access->written && !place->scope && place->mode != ACCESS_SUMMED ? ~own : own;
}

static const char *regular_extent(Emitter *emitter, const Place *place, const char *origin)
{
    int dimensions = MAX(scope_depth(place->scope), 0) + 1;
    const char *fields = text(emitter, ".origin = %s, .dimensions = %d", origin, dimensions);

    for (int d = 0; d < dimensions; d++)
        fields = text(emitter, "%s, .stride[%d] = %s, .count[%d] = %s", fields, d,
                      emit_stride(emitter, place, d), d,
                      place->stride[d] ? emit_scalar(emitter, loop_at_depth(place->scope, d)->trips)
                                       : "1");
    return fields;
}

static const char *irregular_extent(Emitter *emitter, const Place *place, const char *member,
                                    bool is_whole)
{
    const Capture *array = kernel_capture_of(emitter->kernel, place);
    bool scattered = place_is_scattered(place);
    int64_t period = scattered || !place->period ? place->storage.size : (int64_t)place->period;
    const char *fields =
        text(emitter, ".irregular = %d, .scattered = %d, .dimensions = 2, .stride[1] = %" PRId64,
             !is_whole, scattered, period);

    if (!array || !array->size)
        return fields;
    const char *start = emit_scalar(emitter, place->source);
    const char *origin =
        text(emitter, "skein_first_member(%s, %s, %" PRId64 ")", start, member, period);

    return text(emitter,
                "%s, .origin = %s, .count[1] = (i64)(%s + %" PRId64 " - %s) / %" PRId64 " + 1",
                fields, origin, start, array->size - place->storage.size, origin, period);
}

void describe_footprints(GString *out, Emitter *emitter, const Inspection *inspection)
{
    g_string_append(out, "    const SkeinFootprint footprints[] = {\n");
    EACH (const Access, access, emitter->footprints) {
        const Place *place = access->place;
        bool regular = place_is_regular(place);
        const char *origin =
            text(emitter, "%s + %" PRId64, emit_scalar(emitter, place->base), place->offset);

        g_string_append_printf(
            out,
            "        {%s,\n         .size = %d, .is_real = %d, .group = %d, .written = %d, "
            ".summed = %d, .read = %d, .guarded = %d, .steers = %d, .zeroed = %d},\n",
            regular ? regular_extent(emitter, place, origin)
                    : irregular_extent(emitter, place, origin,
                                       g_hash_table_contains(inspection->whole, place)),
            place->storage.size, type_facts[place->storage.type].is_real, group_of(emitter, access),
            access->written, place->mode == ACCESS_SUMMED, access->read, access->guarded,
            g_hash_table_contains(inspection->steering, place),
            access_is_zeroed(emitter->kernel, access));
    }
    g_string_append(out, "    };\n");
}
