/* The values of places at one point of the program, and how control flow splits and joins them. */
#include "goose/front/lowering.h"

#include <string.h>

Cell *state_find(const State *state, const Place *place)
{
    for (int c = 0; c < state->count; c++)
        if (state->cells[c].place == place)
            return &state->cells[c];
    return NULL;
}

State state_copy(Lowering *l, const State *state)
{
    enum { SPARE_CELLS = 8 };
    State copy = *state;

    copy.room = state->count + state->count / 4 + SPARE_CELLS;
    copy.cells = graph_allocate(l->graph, copy.room * sizeof(Cell));
    if (state->count > 0)
        memcpy(copy.cells, state->cells, state->count * sizeof(Cell));
    return copy;
}

Cell *state_cell(Lowering *l, State *state, Place *place)
{
    Cell *cell = state_find(state, place);

    if (cell)
        return cell;
    if (state->count == state->room)
        *state = state_copy(l, state);
    cell = &state->cells[state->count++];
    *cell = (Cell){place, build_integer(l->graph, working_type(l, place->storage), 0),
                   build_bool(l->graph, false)};
    return cell;
}

void state_merge(Lowering *l, State *into, const State *other, Value *condition)
{
    Value *never = build_bool(l->graph, false);

    /* On the side that lacks a cell its value does not matter, so it takes the other side's. */
    for (int c = 0; c < other->count; c++)
        if (!state_find(into, other->cells[c].place))
            state_cell(l, into, other->cells[c].place)->value = other->cells[c].value;
    for (Cell *cell = into->cells; cell < into->cells + into->count; cell++) {
        const Cell *twin = state_find(other, cell->place);

        if (twin)
            cell->value = build_select(l->graph, condition, twin->value, cell->value);
        cell->written =
            build_select(l->graph, condition, twin ? twin->written : never, cell->written);
    }
}

void state_jump(Lowering *l, Join *join, Value *result)
{
    Value *mask = l->state.mask;

    if (is_false(mask))
        return;
    if (!join->arrived.mask) {
        join->arrived = state_copy(l, &l->state);
    } else {
        state_merge(l, &join->arrived, &l->state, mask);
        join->arrived.mask = build_binary(l->graph, OP_OR, join->arrived.mask, mask);
    }
    if (result)
        join->result = join->result ? build_select(l->graph, mask, result, join->result) : result;
    l->state.mask = build_bool(l->graph, false);
}

static Value *side_mask(Lowering *l, const Branch *branch, bool taken)
{
    return build_binary(l->graph, OP_AND, branch->mask,
                        taken ? branch->condition : build_not(l->graph, branch->condition));
}

void branch_begin(Lowering *l, Branch *branch, Value *condition)
{
    *branch = (Branch){condition, l->state.mask, state_copy(l, &l->state)};
    l->state.mask = side_mask(l, branch, true);
}

void branch_else(Lowering *l, Branch *branch)
{
    State taken = l->state;

    l->state = branch->other;
    l->state.mask = side_mask(l, branch, false);
    branch->other = taken;
}

void branch_end(Lowering *l, const Branch *branch)
{
    const State *taken = &branch->other;
    bool nobody_left =
        taken->mask == side_mask(l, branch, true) && l->state.mask == side_mask(l, branch, false);
    Value *mask =
        nobody_left ? branch->mask : build_binary(l->graph, OP_OR, taken->mask, l->state.mask);

    if (is_false(l->state.mask))
        l->state = *taken;
    else if (!is_false(taken->mask))
        state_merge(l, &l->state, taken, branch->condition);
    l->state.mask = mask;
}
