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

void state_set(Lowering *l, Place *place, Value *value)
{
    *state_cell(l, &l->state, place) = (Cell){place, value, build_bool(l->graph, true)};
}

/* Paths that bring the same value share one choice, so that the test between them drops out. */
static Value *merge_values(Graph *graph, Value *condition, Value *a, Value *b)
{
    if (b->op == OP_SELECT && b->args[1] == a && b->args[0]->scope == condition->scope)
        return build_select(graph, build_binary(graph, OP_OR, condition, b->args[0]), a,
                            b->args[2]);
    return build_select(graph, condition, a, b);
}

/* Makes `into` hold `other` where `condition` does. */
static void merge_cells(Lowering *l, State *into, const State *other, Value *condition)
{
    Value *never = build_bool(l->graph, false);

    /* On the side that lacks a cell its value does not matter, so it takes the other side's. */
    for (int c = 0; c < other->count; c++)
        if (!state_find(into, other->cells[c].place))
            state_cell(l, into, other->cells[c].place)->value = other->cells[c].value;
    for (Cell *cell = into->cells; cell < into->cells + into->count; cell++) {
        const Cell *twin = state_find(other, cell->place);

        if (twin)
            cell->value = merge_values(l->graph, condition, twin->value, cell->value);
        cell->written =
            build_select(l->graph, condition, twin ? twin->written : never, cell->written);
    }
}

void state_join(Lowering *l, State *into, const State *other, Value *condition)
{
    if (is_false(into->mask)) {
        *into = state_copy(l, other);
    } else if (!is_false(other->mask)) {
        merge_cells(l, into, other, condition);
        into->mask = build_binary(l->graph, OP_OR, other->mask, into->mask);
    }
}

Snapshot snapshot_take(Lowering *l)
{
    return (Snapshot){state_copy(l, &l->state), l->trail, l->locals};
}

void snapshot_restore(Lowering *l, const Snapshot *snapshot)
{
    l->state = state_copy(l, &snapshot->state);
    l->trail = snapshot->trail;
    l->locals = snapshot->locals;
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

    state_join(l, &l->state, taken, branch->condition);
    if (nobody_left)
        l->state.mask = branch->mask;
}

void join_open(Lowering *l, Join *join, JoinKind kind)
{
    *join = (Join){.kind = kind,
                   .outer = l->join,
                   .locals = l->locals,
                   .loop = l->loop,
                   .mask = l->state.mask,
                   .arrived.mask = build_bool(l->graph, false)};
    l->join = join;
}

Join *join_find(const Lowering *l, JoinKind kind)
{
    Join *join = l->join;

    while (join && join->kind != kind)
        join = join->outer;
    return join;
}

static void arrive(Lowering *l, Join *join)
{
    const Local *locals = l->locals;
    State arriving = state_copy(l, &l->state);

    leave_block(l, &arriving, join->locals);
    l->locals = locals;
    state_join(l, &join->arrived, &arriving, arriving.mask);
    l->state.mask = build_bool(l->graph, false);
}

/* A return from inside a rolled loop is a break, and is taken up again after that loop. */
static void jump(Lowering *l, Join *join)
{
    if (join->loop != l->loop) {
        state_set(l, join->flag, build_bool(l->graph, true));
        l->frame->returns = true;
        for (join = l->join; join->outer->loop == l->loop;)
            join = join->outer;
    }
    if (l->frame && join->kind == JOIN_BREAK && (!join->outer || join->outer->loop != l->loop)) {
        l->frame->breaks = true;
        if (join->flag)
            state_set(l, join->flag, build_bool(l->graph, false));
    }
    for (Join *passed = l->join; passed != join; passed = passed->outer)
        passed->leaks = true;
    arrive(l, join);
}

void join_jump(Lowering *l, Join *join, Value *condition)
{
    Branch branch;

    branch_begin(l, &branch, condition);
    if (!is_false(l->state.mask))
        jump(l, join);
    branch_else(l, &branch);
    branch_end(l, &branch);
}

void join_close(Lowering *l, Join *join)
{
    arrive(l, join);
    if (!is_false(join->arrived.mask))
        l->state = join->arrived;
    if (!join->leaks)
        l->state.mask = join->mask;
    leave_block(l, &l->state, join->locals);
    l->join = join->outer;
}
