/* Reads and writes of places. A write only changes the state; a read of what the state lacks is a
 * load, masked by the conditions that may be there to keep its address valid. */
#include "goose/front/lowering.h"

#include "goose/ir/address.h"

bool is_local(const Place *place)
{
    return place->base->op == OP_LOCAL;
}

static bool points_into_local(const Value *base)
{
    return base->op == OP_LOCAL || (base->op == OP_ADD && (points_into_local(base->args[0]) ||
                                                           points_into_local(base->args[1])));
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

Place *place_at(Lowering *l, CXCursor where, Value *address, Storage storage)
{
    Place place = {.storage = storage,
                   .text = clang_isDeclaration(where.kind) ? unit_name(l->unit, where)
                                                           : unit_excerpt(l->unit, where),
                   .location = unit_location(l->unit, where)};

    if (!address_analyse(&place, l->graph, address, &l->kernel->assumption))
        refuse(l, where,
               "the address of '%s' is not linear in the loop counters; an index or pointer that "
               "is loaded, chosen or updated inside the loop is not supported",
               place.text);
    if (points_into_local(place.base) && (!is_local(&place) || place.scope))
        refuse(l, where,
               "'%s' is declared inside the loop, so its index must be a constant, or "
               "the counter of a short loop with constant bounds",
               place.text);
    Place *known = graph_place(l->graph, place);

    if (is_local(known) && overlaps_other_cell(&l->state, known))
        refuse(l, where,
               "'%s' uses the bytes of a variable as another type, which is not supported",
               place.text);
    return known;
}

/* Tests such as `r2 < cutoff` and `i != j` choose pairs; unlike `i + j < n` they guard no bound. */
static bool only_chooses(const Value *condition)
{
    switch (condition->op) {
    case OP_NOT: return only_chooses(condition->args[0]);
    case OP_AND:
    case OP_OR: return only_chooses(condition->args[0]) && only_chooses(condition->args[1]);
    default:
        return scope_depth(condition->scope) > 0 && op_facts[condition->op].comparison &&
               (condition->op == OP_NOT_EQUAL || type_facts[condition->args[0]->type].is_real);
    }
}

/* A fixed member of what one pointer leads to is valid whenever that pointer is not null. */
static bool is_member_behind_pointer(const Place *place)
{
    enum { LARGEST_STRUCT = 1024 };

    return !place->scope && place->base->op == OP_LOAD && place->offset >= 0 &&
           place->offset < LARGEST_STRUCT && !type_facts[place->storage.type].is_real;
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
    bool in_the_way = scope_depth(mask->scope) > scope_depth(place->scope) ||
                      (mask->varying && !place->stride[0]);

    return in_the_way && only_chooses(mask) ? build_bool(graph, true) : mask;
}

static Value *load(Lowering *l, Place *place)
{
    Graph *graph = l->graph;
    Value *mask = build_bool(graph, true);

    if (place->base->op != OP_ADDRESS || place->scope) {
        mask = relax_mask(l, l->state.mask, place);
        /* A load that moves out of a loop must not happen if the loop does not run. */
        int depth = MAX(MAX(scope_depth(mask->scope), scope_depth(place->scope)), 0);

        for (const Loop *loop = l->loop; scope_depth(loop) > depth; loop = loop->parent)
            mask = build_binary(graph, OP_AND, mask, build_convert(graph, TYPE_BOOL, loop->trips));
    }
    return graph_value(graph, (Value){.op = OP_LOAD,
                                      .type = working_type(l, place->storage),
                                      .args = {mask},
                                      .place = place});
}

/* Loads an accumulator such as a[i] once, into its phi, instead of choosing in each iteration
 * between the phi and the memory. */
static bool load_before_inner_loop(Lowering *l, Value *loaded)
{
    const Cell *inside = l->inner_phis ? state_find(l->inner_phis, loaded->place) : NULL;

    if (!inside || inside->value->op != OP_PHI || scope_depth(loaded->scope) > 0)
        return false;
    const Cell *before = state_find(l->before_inner, loaded->place);
    Value *needed = loaded->args[0];

    if (before)
        needed = build_binary(l->graph, OP_AND, needed, build_not(l->graph, before->written));
    inside->value->args[0] = build_select(l->graph, needed, loaded, inside->value->args[0]);
    return true;
}

Value *place_read(Lowering *l, Place *place)
{
    const Cell *cell =
        is_local(place) ? state_cell(l, &l->state, place) : state_find(&l->state, place);

    if (cell && (is_local(place) || is_true(cell->written)))
        return cell->value;
    Value *loaded = load(l, place);

    if (!cell)
        return loaded;
    if (load_before_inner_loop(l, loaded))
        return cell->value;
    return build_select(l->graph, cell->written, cell->value, loaded);
}

Value *place_write(Lowering *l, CXCursor where, Place *place, Value *value)
{
    if (scope_depth(place->scope) > 0)
        refuse(l, where,
               "'%s' is written at a position that depends on an inner loop's counter; a result "
               "must be a scalar, or be indexed by the marked loop's counter alone",
               place->text);
    Cell *cell = state_cell(l, &l->state, place);

    cell->value = convert_as_assigned(l, value, place->storage);
    cell->written = build_bool(l->graph, true);
    return cell->value;
}
