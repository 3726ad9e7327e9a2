/* A load is masked by the conditions that may be there to keep its address valid. It drops the
 * others, so that it can leave a loop or serve all lanes at once. */
#include "goose/front/lowering.h"

#include "goose/ir/logic.h"

/* A fixed member of what one pointer leads to is valid whenever that pointer is not null. */
static bool is_member_behind_pointer(const Place *place)
{
    enum { LARGEST_STRUCT = 1024 };

    return !place->scope && place->base->op == OP_LOAD && place->offset >= 0 &&
           place->offset < LARGEST_STRUCT && !type_facts[place->storage.type].is_real;
}

/* The lanes that make the first trip, if the condition says which make the current one. */
static Value *first_trip_form(Lowering *l, Value *condition)
{
    if (condition->op == OP_WITHIN)
        return build_convert(l->graph, TYPE_BOOL, condition->args[0]);
    for (const Join *join = l->join; join && condition->op == OP_PHI; join = join->outer)
        for (const Frame *frame = l->frame; frame && join->flag; frame = frame->outer)
            if (join->kind == JOIN_BREAK && frame->loop == join->loop &&
                state_find(&frame->top, join->flag)->value == condition)
                return condition->args[0];
    return condition;
}

/* Drops the conditions that would keep x[i] inside the loop over j, make x[j] differ by lane, or
 * keep the pointer p->x from being known before the loop. */
static Value *relax_mask(Lowering *l, Value *mask, const Place *place)
{
    Graph *graph = l->graph;

    if (mask->op == OP_AND)
        return build_binary(graph, OP_AND, relax_mask(l, mask->args[0], place),
                            relax_mask(l, mask->args[1], place));
    if (mask->scope && is_member_behind_pointer(place))
        return build_convert(graph, TYPE_BOOL, place->base);
    bool deeper = scope_depth(mask->scope) > scope_depth(place->scope);

    if (deeper && first_trip_form(l, mask) != mask)
        return relax_mask(l, first_trip_form(l, mask), place);
    if ((!deeper && (!mask->varying || place_varies(place))) || !condition_only_chooses(mask))
        return mask;
    if (!place->index)
        return build_bool(graph, true);
    /* A row that the loop has no use for may be missing, and any other index may be rubbish. */
    return place->index->op == OP_LOAD && place->index == place->source
               ? build_convert(graph, TYPE_BOOL, place->index)
               : mask;
}

static Value *load_mask(Lowering *l, const Place *place)
{
    Graph *graph = l->graph;

    if (place->base->op == OP_ADDRESS && !place->scope && place->offset >= 0 &&
        place->offset < MAX(object_size(l, place), 1))
        return build_bool(graph, true);
    Value *mask = relax_mask(l, l->state.mask, place);
    int depth = MAX(scope_depth(deeper_scope(mask->scope, place->scope)), 0);

    /* A load that moves out of a loop must not happen if the loop does not run. */
    for (const Loop *loop = l->loop; scope_depth(loop) > depth; loop = loop->parent) {
        if (loop->trips && !loop->trips->varying) {
            mask = build_binary(graph, OP_AND, mask, build_convert(graph, TYPE_BOOL, loop->trips));
            depth = MAX(depth, scope_depth(mask->scope));
        }
    }
    return mask;
}

static bool is_open(const Lowering *l, const Loop *scope)
{
    return !scope ||
           (scope->depth <= scope_depth(l->loop) && loop_at_depth(l->loop, scope->depth) == scope);
}

/* An earlier load that covers these lanes is used again, so that x[index[i]] is one place wherever
 * it is written. */
Value *load(Lowering *l, Place *place)
{
    Graph *graph = l->graph;
    Type type = working_type(l, place->storage);
    Value *mask = load_mask(l, place), *loaded = NULL;

    for (const PastLoad *past = l->trail.last_load; past && !loaded; past = past->earlier)
        if (past->load->place == place && is_open(l, past->load->scope) &&
            scope_depth(past->load->scope) <=
                scope_depth(deeper_scope(mask->scope, place->scope)) &&
            condition_implies(mask, past->load->args[0]))
            loaded = past->load;
    if (!loaded) {
        PastLoad *past = graph_allocate(graph, sizeof *past);

        loaded = graph_value(graph, (Value){.op = OP_LOAD,
                                            .type = type == TYPE_F128 ? place->storage.type : type,
                                            .args = {mask},
                                            .place = place});
        *past = (PastLoad){loaded, l->trail.last_load};
        l->trail.last_load = past;
    }
    return build_convert(graph, type, loaded);
}
