/* Loads and stores: on lanes, on the host's scalars, and in a GPU's mirror of the host's memory. */
#include "goose/emit/emitter.h"

#include <inttypes.h>

bool place_is_scattered(const Place *place)
{
    return place->index && (!place->source || place->source->scope);
}

const char *emit_stride(Emitter *emitter, const Place *place, int depth)
{
    return place->stride[depth] ? emit_scalar(emitter, place->stride[depth]) : "0";
}

const char *emit_address(Emitter *emitter, const Place *place, int copy, int skipped)
{
    const char *sum =
        text(emitter, "%s + %" PRId64, emit_scalar(emitter, place->base), place->offset);

    if (place->index && !is_wide(emitter, place->index))
        sum = text(emitter, "%s + %s", sum, emit_value(emitter, place->index, copy));
    for (int depth = 0; depth < SKEIN_MAX_NESTING; depth++)
        if (place->stride[depth] && depth != skipped)
            sum = text(emitter, "%s + %s * %s", sum, emit_stride(emitter, place, depth),
                       trip_text(emitter, depth, copy));
    return sum;
}

static const char *host_pointer(Emitter *emitter, const Place *place, int copy)
{
    const char *address = emit_address(emitter, place, copy, -1);

    if (place->mode != ACCESS_SUMMED)
        return text(emitter, "(char *)(%s)", address);
    return text(emitter, "(char *)(shift%u + %s)", footprint_number(emitter, place), address);
}

static const char *mirror_offset(Emitter *emitter, const Place *place, int copy)
{
    const char *address = emit_address(emitter, place, copy, -1);

    if (place_is_scattered(place))
        return text(emitter, "locate(segments, step.segments, %s)", address);
    return text(emitter, "shift%u + %s", footprint_number(emitter, place), address);
}

const char *emit_element(Emitter *emitter, const Place *place, int copy)
{
    const char *type = storage_name(place->storage);

    if (emitter->gpu)
        return text(emitter, "*(GLOBAL %s *)(mirror + (%s))", type,
                    mirror_offset(emitter, place, copy));
    return text(emitter, "*(%s *)%s", type, host_pointer(emitter, place, copy));
}

/* The addresses of a vector's lanes. */
typedef struct {
    const char *first, *stride;
    const char *offsets; /* a vector that is added too, or NULL */
    const char *of_lane; /* all of that, in terms of `lane` */
    bool same_type;      /* as the lanes have */
} Addresses;

static Addresses lane_addresses(Emitter *emitter, const Place *place, const Loop *scope, Type type,
                                int copy)
{
    Addresses at = {host_pointer(emitter, place, copy),
                    emit_stride(emitter, place, emitter->lanes == LANES_OUTER ? 0 : scope->depth),
                    .same_type = place->storage.type == type && place->storage.size >= 4};

    at.of_lane = text(emitter, "%s + (i64)lane * %s", at.first, at.stride);
    if (place->index && is_wide(emitter, place->index)) {
        at.offsets = emit_value(emitter, place->index, copy);
        at.of_lane = text(emitter, "%s + %s[lane]", at.of_lane, at.offsets);
    }
    return at;
}

/* Beside an inner loop, an access takes little of the time. */
static const char *temperature(const Emitter *emitter, const Loop *scope)
{
    EACH_POINTER (const Value, value, emitter->live)
        if (value->op == OP_PHI && value->loop->parent == scope)
            return "_cold";
    return "";
}

static const char *wide_load(Emitter *emitter, const Value *load, int copy)
{
    Addresses at = lane_addresses(emitter, load->place, load->scope, load->type, copy);
    const char *type = type_name(load->type, true), *stored = storage_name(load->place->storage);
    const char *mask =
        emitter->lanes == LANES_INNER
            ? text(emitter, "loaded & %s", emit_as(emitter, load->args[0], copy, true))
            : emit_active(emitter, load->args[0], load->scope, copy);

    if (!at.same_type)
        return text(emitter, "LOAD_LANES(%s, %s, %s, %s)", type, stored, at.of_lane, mask);
    if (!at.offsets)
        return text(emitter, "%s_load%s(%s, %s, %s)", type, temperature(emitter, load->scope),
                    at.first, at.stride, mask);
    return text(emitter, "GATHER_LANES(%s, %s, %s, %s + vi64_iota() * %s, %s)", type, stored,
                at.first, at.offsets, at.stride, mask);
}

const char *emit_load(Emitter *emitter, const Value *load, int copy)
{
    const Value *mask = load->args[0];

    if (is_wide(emitter, load))
        return wide_load(emitter, load, copy);
    if (emitter->gpu && g_ptr_array_find(emitter->gpu->tiled, load, NULL))
        return text(emitter, "tile%u[t]", load->id);

    const char *element = emit_element(emitter, load->place, copy);

    /* A GPU's mirror has room for every address of a regular place. */
    if (emitter->gpu && place_is_regular(load->place))
        return load->varying ? text(emitter, "active_%d ? %s : 0", copy, element) : element;
    if (load->varying)
        return text(emitter, "%s ? %s : 0", emit_active(emitter, mask, NULL, copy), element);
    if (is_true(mask) || (load->scope && mask == load->scope->running))
        return element;
    return text(emitter, "%s ? %s : 0", emit_any_active(emitter, mask), element);
}

static void emit_wide_store(Emitter *emitter, const Loop *scope, const Store *store, int copy)
{
    Addresses at = lane_addresses(emitter, store->place, scope, store->value->type, copy);
    const char *type = type_name(store->value->type, true);
    const char *value = emit_as(emitter, store->value, copy, true);
    const char *mask = emit_active(emitter, store->mask, scope, copy);
    bool adds = store->place->mode == ACCESS_SUMMED;

    if (at.same_type && !at.offsets)
        emit_line(emitter, scope, "%s_%s%s(%s, %s, %s, %s);", type, adds ? "add_to" : "store",
                  temperature(emitter, scope), at.first, at.stride, value, mask);
    else
        emit_line(emitter, scope, "EACH_LANE_UNROLLED(%s, *(%s *)(%s) %s %s[lane]);", mask,
                  storage_name(store->place->storage), at.of_lane, adds ? "+=" : "=", value);
}

void emit_store(Emitter *emitter, const Loop *scope, const Store *store, int copy)
{
    Storage storage = store->place->storage;
    bool adds = store->place->mode == ACCESS_SUMMED;

    if (emitter->lanes == LANES_OUTER || loop_has_lanes(emitter, scope)) {
        emit_wide_store(emitter, scope, store, copy);
        return;
    }
    const char *mask = emit_active(emitter, store->mask, scope, copy);
    const char *value = emit_value(emitter, store->value, copy);

    if (!emitter->gpu) {
        emit_line(emitter, scope, "if (%s) %s %s %s;", mask,
                  emit_element(emitter, store->place, copy), adds ? "+=" : "=", value);
        return;
    }
    /* Atomics add integers as unsigned ones. */
    if (adds && !type_facts[storage.type].is_real)
        storage.type = storage.size == 8 ? TYPE_U64 : TYPE_U32;
    emit_line(emitter, scope, "if (%s) { const i64 at = %s; %s_ELEMENT(%s, at, (%s)%s); }", mask,
              mirror_offset(emitter, store->place, copy), adds ? "ADD_TO" : "STORE",
              storage_name(storage), storage_name(storage), value);
}
