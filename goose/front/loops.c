/* Loops inside the marked one. Short ones are unrolled. In the others, which places change is not
 * known until the body has been lowered, so it is lowered again until it changes nothing that was
 * taken for constant. A lane that has left such a loop keeps its values while the others go on. */
#include "goose/front/lowering.h"

#include "goose/ir/logic.h"

enum { MAX_UNROLLED_TRIPS = 16, MAX_UNROLLED_COPIES = 256 };

void lower_body(Lowering *l, const LoopSyntax *syntax)
{
    Join end;

    join_open(l, &end, JOIN_CONTINUE);
    lower_statement(l, syntax->body);
    join_close(l, &end);
}

static Value *lower_test(Lowering *l, const LoopSyntax *syntax)
{
    return clang_Cursor_isNull(syntax->test) || is_false(l->state.mask)
               ? build_bool(l->graph, true)
               : lower_condition(l, syntax->test);
}

Loop *open_loop(Lowering *l, const LoopSyntax *syntax, const Header *header)
{
    /* Values outlive a round, and those that are carried name the parallel loop as their scope. */
    Loop *loop =
        l->loop || !l->kernel->loop ? graph_allocate(l->graph, sizeof *loop) : l->kernel->loop;

    *loop = (Loop){.parent = l->loop,
                   .depth = scope_depth(l->loop) + 1,
                   .mask = l->state.mask,
                   .trips = header ? header->trips : NULL,
                   .counter = header ? header->counter->text : NULL};
    if (loop->depth == SKEIN_MAX_NESTING)
        refuse(l, syntax->statement, "more than %d loops that cannot be unrolled are nested",
               SKEIN_MAX_NESTING);
    return l->loop = loop;
}

static bool is_phi_of(const Value *value, const Loop *loop)
{
    return value->op == OP_PHI && value->loop == loop;
}

/* Gives `top` a phi, and says whether it lacked one. */
static bool need_phi(Lowering *l, Value **top)
{
    if (is_phi_of(*top, l->loop))
        return false;
    *top = build_phi(l->graph, l->loop, *top);
    return true;
}

/* Says whether the trip changed something that had no phi. */
static bool add_phis(Lowering *l, State *top)
{
    bool grew = false;

    for (const Cell *end = l->state.cells; end < l->state.cells + l->state.count; end++) {
        Cell *cell = state_cell(l, top, end->place);
        bool spreads = !is_local(end->place) && !condition_implies(end->written, cell->written);

        /* Where a cell is not yet written its value is a stand-in, which the trip's may equal. */
        if (spreads || cell->value != end->value)
            grew |= need_phi(l, &cell->value);
        if (spreads)
            grew |= need_phi(l, &cell->written);
    }
    return grew;
}

static void close_phi(Lowering *l, Value **top, Value *end)
{
    if (is_phi_of(*top, l->loop)) {
        (*top)->args[1] = end;
        /* An earlier round may have changed what the last one does not. */
        *top = end == *top ? (*top)->args[0] : build_exit(l->graph, *top);
    }
}

/* Undoes what a discarded round loaded into the phis. */
static void reset_phis(Lowering *l, Frame *frame)
{
    for (const Cell *cell = frame->top.cells; cell < frame->top.cells + frame->top.count; cell++) {
        if (is_phi_of(cell->value, l->loop))
            cell->value->args[0] = state_cell(l, &frame->before, cell->place)->value;
        if (is_phi_of(cell->written, l->loop))
            cell->written->preloaded = NULL;
    }
}

/* One way to lower a rolled loop. */
typedef struct {
    const LoopSyntax *syntax;
    const Header *header; /* NULL if it tests after each trip */
    bool breaks;
    int64_t array_trips;
} Attempt;

/* False if the header turns out not to hold. `alive` is NULL if no lane stops early. */
static bool lower_trip(Lowering *l, const Attempt *attempt, Place *alive)
{
    const Header *header = attempt->header;
    Graph *graph = l->graph;
    Value *runs = alive ? place_read(l, alive) : build_bool(graph, true), *counter = NULL;
    Branch branch;
    Join end;

    if (header && header->trips->varying)
        runs = build_binary(
            graph, OP_AND, runs,
            build_loop_value(graph, OP_WITHIN, TYPE_BOOL, l->loop, header->trips, NULL));
    branch_begin(l, &branch, runs);
    l->loop->running = is_true(runs) ? NULL : l->state.mask;
    if (header) {
        counter = build_loop_value(graph, OP_COUNTER, header->start->type, l->loop, header->start,
                                   header->step);
        state_set(l, header->counter, counter);
    }
    join_open(l, &end, JOIN_BREAK);
    end.flag = alive;
    lower_body(l, attempt->syntax);

    bool holds = !header || !header_check(l, header, attempt->syntax, counter);

    lower_statement(l, attempt->syntax->step);
    if (!header)
        state_set(l, alive, lower_test(l, attempt->syntax));
    join_close(l, &end);
    branch_else(l, &branch);
    branch_end(l, &branch);
    flush_stores(l);
    return holds;
}

static void close_frame(Lowering *l, Frame *frame, Value *order)
{
    int kept = 0;

    for (Cell *cell = frame->top.cells; cell < frame->top.cells + frame->top.count; cell++) {
        const Cell *end = state_cell(l, &l->state, cell->place);

        close_phi(l, &cell->value, end->value);
        close_phi(l, &cell->written, end->written);
        /* A place that only an earlier round wrote would leave its stand-in behind. */
        if (is_local(cell->place) || !is_false(cell->written))
            frame->top.cells[kept++] = *cell;
    }
    frame->top.count = kept;
    l->state = frame->top;
    order->args[1] = l->trail.order;
    l->trail.order = l->trail.order == order && l->loop->store_count == 0
                         ? order->args[0]
                         : build_exit(l->graph, order);
}

static bool can_unroll(const Lowering *l, int64_t trips)
{
    return trips <= MAX_UNROLLED_TRIPS && trips * l->unrolled_copies <= MAX_UNROLLED_COPIES;
}

/* False if the attempt was wrong, and has been changed. */
static bool lower_rounds(Lowering *l, Attempt *attempt, Frame *frame, Place *alive)
{
    Trail trail = l->trail;

    trail.order = build_phi(l->graph, l->loop, trail.order);
    do {
        reset_phis(l, frame);
        l->trail = trail;
        l->state = state_copy(l, &frame->top);
        if (!lower_trip(l, attempt, alive)) {
            attempt->header = NULL;
            return false;
        }
        if (attempt->header && frame->array_trips && can_unroll(l, frame->array_trips)) {
            attempt->array_trips = frame->array_trips;
            return false;
        }
        if (frame->breaks && !alive) {
            attempt->breaks = true;
            return false;
        }
    } while (add_phis(l, &frame->top));
    close_frame(l, frame, trail.order);
    return true;
}

static bool lower_rolled(Lowering *l, Attempt *attempt)
{
    const Header *header = attempt->header;
    bool tests_first = !header && attempt->syntax->statement.kind != CXCursor_DoStmt;
    Value *enters = tests_first ? lower_test(l, attempt->syntax) : build_bool(l->graph, true);
    Place *alive = !header || attempt->breaks ? declare_flag(l, enters) : NULL;
    Frame frame = {.loop = open_loop(l, attempt->syntax, header),
                   .outer = l->frame,
                   .before = state_copy(l, &l->state),
                   .top = state_copy(l, &l->state)};

    frame.loop->breaks = alive != NULL;
    if (alive)
        need_phi(l, &state_find(&frame.top, alive)->value);
    l->frame = &frame;

    bool done = lower_rounds(l, attempt, &frame, alive);

    l->frame = frame.outer;
    l->loop = l->loop->parent;
    if (done && header && !attempt->breaks)
        state_set(l, header->counter, counter_after(l, header, header->trips));
    if (done && frame.returns)
        join_jump(l, join_find(l, JOIN_RETURN), place_read(l, join_find(l, JOIN_RETURN)->flag));
    return done;
}

/* Makes the first trips. While the header holds, and if it has `counted` them, they need no test;
 * otherwise any further trips are left to a rolled loop, or assumed away. */
static void unroll(Lowering *l, const LoopSyntax *syntax, const Header *header, int64_t trips,
                   bool counted)
{
    int outer_copies = l->unrolled_copies;
    bool bounded_by_array = !counted;
    Join end;

    l->unrolled_copies *= (int)MAX(trips, 1);
    join_open(l, &end, JOIN_BREAK);
    for (int64_t n = 0; n < trips && !is_false(l->state.mask); n++) {
        Value *counter = place_read(l, header->counter);

        if (!counted)
            join_jump(l, &end, build_not(l->graph, lower_test(l, syntax)));
        lower_body(l, syntax);
        counted = counted && !header_check(l, header, syntax, counter);
        lower_statement(l, syntax->step);
    }
    l->unrolled_copies = outer_copies;
    if (!counted && !is_false(l->state.mask)) {
        Snapshot saved = snapshot_take(l);
        Value *goes_on = lower_test(l, syntax);

        if (is_false(goes_on) || (bounded_by_array && !goes_on->scope && !is_true(goes_on))) {
            assume(l, build_not(l->graph, goes_on));
        } else {
            snapshot_restore(l, &saved);
            lower_rolled(l, &(Attempt){.syntax = syntax});
        }
    }
    join_close(l, &end);
}

static void lower_after_start(Lowering *l, const LoopSyntax *syntax)
{
    Snapshot start = snapshot_take(l);
    Header header;
    Attempt attempt = {syntax, &header, false, 0};

    do {
        snapshot_restore(l, &start);
        if (attempt.header && header_read(l, &header, syntax)) {
            snapshot_restore(l, &start);
            attempt.header = NULL;
        }
        bool counted = attempt.header && header.trips->op == OP_CONSTANT &&
                       can_unroll(l, header.trips->integer);

        if (counted || attempt.array_trips) {
            l->state = start.state;
            unroll(l, syntax, &header, counted ? header.trips->integer : attempt.array_trips,
                   counted);
            return;
        }
    } while (!lower_rolled(l, &attempt));
}

void lower_inner_loop(Lowering *l, CXCursor statement)
{
    const Local *locals = l->locals;
    LoopSyntax syntax = loop_syntax(l->unit, statement);
    Join end;

    lower_statement(l, syntax.start);
    /* The `do { } while (0)` of macros. */
    if (statement.kind == CXCursor_DoStmt && g_str_equal(unit_excerpt(l->unit, syntax.test), "0")) {
        join_open(l, &end, JOIN_BREAK);
        lower_body(l, &syntax);
        join_close(l, &end);
    } else {
        lower_after_start(l, &syntax);
    }
    leave_block(l, &l->state, locals);
}
