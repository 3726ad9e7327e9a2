/* Reads and writes of places. A write only changes the state, and a read of what the state lacks
 * is a load, unless the place is one whose accesses keep their order. */
#include "goose/front/lowering.h"

#include "goose/ir/address.h"
#include "goose/ir/logic.h"

enum { MAX_CHOSEN_ELEMENTS = 256, MAX_TEMPORARY_ELEMENTS = 16 };

bool is_local(const Place *place)
{
    return place->base->op == OP_LOCAL;
}

static bool overlaps_other_cell(const State *state, const Place *place)
{
    for (int c = 0; c < state->count; c++) {
        const Place *other = state->cells[c].place;

        if (other != place && other->base == place->base &&
            other->offset < place->offset + place->storage.size &&
            place->offset < other->offset + other->storage.size)
            return true;
    }
    return false;
}

/* The distance of a pointer from its source. */
static Value *displacement(Graph *graph, Value *pointer)
{
    Value **args = pointer->args;

    if (pointer == pointer->source || !pointer->source)
        return pointer->source ? build_integer(graph, TYPE_I64, 0) : pointer;
    if (pointer->op == OP_SELECT)
        return build_select(graph, args[0], displacement(graph, args[1]),
                            displacement(graph, args[2]));
    if (pointer->op == OP_COUNTER)
        return build_loop_value(graph, OP_COUNTER, TYPE_I64, pointer->loop,
                                displacement(graph, args[0]), args[1]);
    return build_binary(graph, pointer->op, displacement(graph, args[0]),
                        displacement(graph, args[1]));
}

/* A small array that an inner counter indexes bounds that loop, which can then be unrolled. */
static void suggest_unrolling(Lowering *l, const Place *place)
{
    Frame *outermost = NULL;

    for (Frame *frame = l->frame; frame; frame = frame->outer)
        outermost = place->stride[frame->loop->depth] ? frame : outermost;
    if (!outermost || place->index || place->stride[0] || place->base != place->source)
        return;
    const Value *stride = place->stride[outermost->loop->depth];

    if (stride->op != OP_CONSTANT || stride->integer <= 0)
        return;
    int64_t trips = (object_size(l, place) - place->offset - 1) / stride->integer + 1;

    if (place->offset >= 0 && object_size(l, place) > place->offset &&
        trips <= MAX_TEMPORARY_ELEMENTS)
        outermost->array_trips = MAX(outermost->array_trips, trips);
}

/* An element of a local array that is chosen at run time has its whole offset as its index. */
static Place chosen_element(Lowering *l, CXCursor where, Place place, Value *address)
{
    int64_t period = MAX((int64_t)place.base_period, 1);

    suggest_unrolling(l, &place);
    if (object_size(l, &place) == 0 || object_size(l, &place) > MAX_CHOSEN_ELEMENTS * period)
        refuse(l, where,
               "'%s' is declared inside the loop and indexed at run time, so it must have a "
               "constant length of at most %d; give each iteration a row of an array instead",
               place.text, MAX_CHOSEN_ELEMENTS);
    return (Place){.base = (Value *)place.source,
                   .index = displacement(l->graph, address),
                   .offset = (place.offset % period + period) % period,
                   .storage = place.storage,
                   .source = place.source,
                   .period = period};
}

static AccessMode planned_mode(const Lowering *l, const Place *place)
{
    AccessMode mode = place->mode == ACCESS_SHARED ? ACCESS_SHARED : ACCESS_CACHED;

    EACH (const Plan, plan, l->kernel->plans)
        if (places_may_meet(plan->pattern, place))
            mode = MAX(mode, plan->mode);
    return mode;
}

Place *place_at(Lowering *l, CXCursor where, Value *address, Storage storage)
{
    Place place = {.storage = storage,
                   .text = clang_isDeclaration(where.kind) ? unit_name(l->unit, where)
                                                           : unit_excerpt(l->unit, where),
                   .location = unit_location(l->unit, where)};

    place.named_result = pragma_names_result(l->marked->pragma, place.text);
    address_analyse(&place, l->graph, address, &l->trail.assumption);
    if (place.source && place.source->op == OP_LOCAL && (!is_local(&place) || place.scope))
        return graph_place(l->graph, chosen_element(l, where, place, address));

    Place *known = graph_place(l->graph, place);

    if (!is_local(known))
        known->mode = planned_mode(l, known);
    else if (overlaps_other_cell(&l->state, known))
        refuse(l, where,
               "'%s' uses the bytes of a variable as another type; convert its value instead",
               place.text);
    return known;
}

/* Reads the element that the index chooses, or with a value writes it. */
static Value *access_chosen(Lowering *l, const Place *place, Value *written)
{
    Graph *graph = l->graph;
    Value *chosen = build_integer(graph, working_type(l, place->storage), 0);

    for (int64_t at = place->offset; at < object_size(l, place); at += (int64_t)place->period) {
        Place *element = graph_place(graph, (Place){.base = place->base,
                                                    .offset = at,
                                                    .storage = place->storage,
                                                    .source = place->source});
        Value *matches =
            build_binary(graph, OP_EQUAL, place->index, build_integer(graph, TYPE_I64, at));
        Value *old = state_cell(l, &l->state, element)->value;

        if (written)
            state_set(l, element, build_select(graph, matches, written, old));
        else
            chosen = build_select(graph, matches, old, chosen);
    }
    return written ? written : chosen;
}

Value *carried_value(Lowering *l, Place *place)
{
    Value *carried = graph_value(
        l->graph,
        (Value){.op = OP_CARRIED, .type = working_type(l, place->storage), .place = place});

    carried->scope = deeper_scope(place->scope, l->kernel->loop);
    carried->varying = true;
    return carried;
}

static Value *record_event(Lowering *l, Place *place, Value *value, bool writes)
{
    if (place->mode == ACCESS_SHARED) {
        Event *event = graph_allocate(l->graph, sizeof *event);

        *event = (Event){place, value, l->state.mask, l->loop, writes, l->trail.last_event};
        l->trail.last_event = event;
    }
    return value;
}

/* Memory holds no double-doubles. */
static Value *as_stored(Lowering *l, const Place *place, Value *value)
{
    return value->type == TYPE_F128 ? build_convert(l->graph, place->storage.type, value) : value;
}

static Value *read_in_order(Lowering *l, Place *place)
{
    Type type = working_type(l, place->storage);
    Value *read =
        graph_value(l->graph, (Value){.op = OP_READ,
                                      .type = type == TYPE_F128 ? place->storage.type : type,
                                      .args = {l->state.mask, l->trail.order},
                                      .place = place});

    l->trail.order =
        graph_value(l->graph, (Value){.op = OP_AFTER, .type = TYPE_ORDER, .args = {read}});
    return build_convert(l->graph, type, read);
}

/* Loads an accumulator such as a[i] once, into its phi, instead of choosing in each trip between
 * the phi and the memory. */
static bool load_before_inner_loop(Lowering *l, const Place *place, Value *loaded)
{
    const Value *fetch = loaded->op == OP_CONVERT ? loaded->args[0] : loaded;
    const Frame *frame = l->frame;

    while (frame && frame->loop->depth > MAX(scope_depth(loaded->scope), 0) + 1)
        frame = frame->outer;

    const Cell *inside = frame ? state_find(&frame->top, place) : NULL;

    if (!inside || inside->value->op != OP_PHI || inside->value->loop != frame->loop ||
        frame->loop->depth <= scope_depth(loaded->scope) ||
        frame->loop->depth > MAX(scope_depth(place->scope), 0) + 1)
        return false;
    const Cell *before = state_find(&frame->before, place);
    Value *needed = fetch->op == OP_LOAD ? fetch->args[0] : build_bool(l->graph, true);

    if (before)
        needed = build_binary(l->graph, OP_AND, needed, build_not(l->graph, before->written));
    inside->value->args[0] = build_select(l->graph, needed, loaded, inside->value->args[0]);
    if (inside->written->op == OP_PHI && inside->written->loop == frame->loop) {
        Value **known = &inside->written->preloaded;

        *known = *known ? build_binary(l->graph, OP_OR, *known, needed) : needed;
    }
    return true;
}

static Value *read_through_state(Lowering *l, Place *place)
{
    const Cell *cell = state_find(&l->state, place);

    if (cell && condition_implies(l->state.mask, cell->written))
        return cell->value;
    bool from_memory = place->mode == ACCESS_CACHED || !l->loop;
    Value *loaded = from_memory ? load(l, place) : carried_value(l, place);

    if (!cell)
        return loaded;
    if (load_before_inner_loop(l, place, loaded))
        return cell->value;
    return build_select(l->graph, cell->written, cell->value, loaded);
}

Value *place_read(Lowering *l, Place *place)
{
    if (is_local(place))
        return place->index ? access_chosen(l, place, NULL)
                            : state_cell(l, &l->state, place)->value;
    for (int c = 0; c < l->state.count && scope_depth(place->scope) > 0; c++)
        if (l->state.cells[c].place->base == place->base && !l->state.cells[c].place->scope)
            suggest_unrolling(l, place);
    if (place->mode == ACCESS_ORDERED && l->loop)
        return read_in_order(l, place);
    return record_event(l, place, read_through_state(l, place), false);
}

Value *place_write(Lowering *l, Place *place, Value *value)
{
    value = convert_as_assigned(l, value, place->storage);
    if (is_local(place) && place->index)
        return access_chosen(l, place, value);
    suggest_unrolling(l, place);
    if (place->mode == ACCESS_ORDERED && l->loop)
        l->trail.order = graph_value(
            l->graph, (Value){.op = OP_WRITE,
                              .type = TYPE_ORDER,
                              .args = {l->state.mask, l->trail.order, as_stored(l, place, value)},
                              .place = place});
    else
        state_set(l, place, value);
    return record_event(l, place, value, true);
}

void flush_stores(Lowering *l)
{
    Loop *loop = l->loop;
    int kept = 0;

    loop->stores = graph_allocate(l->graph, l->state.count * sizeof(Store));
    loop->store_count = 0;
    for (const Cell *cell = l->state.cells; cell < l->state.cells + l->state.count; cell++) {
        Place *place = cell->place;

        if (place->scope != loop && (loop->depth > 0 || place->mode != ACCESS_SUMMED))
            l->state.cells[kept++] = *cell;
        else if (!is_false(cell->written))
            loop->stores[loop->store_count++] =
                (Store){place, as_stored(l, place, cell->value),
                        build_binary(l->graph, OP_AND, loop->mask, cell->written)};
    }
    l->state.count = kept;
}
