/* For statements. Which places a loop changes is not known until its body has been lowered, so the
 * body is lowered again until it changes nothing that was taken for constant. */
#include "goose/front/lowering.h"

#include <string.h>

enum { MAX_UNROLLED_TRIPS = 16, MAX_UNROLLED_COPIES = 256 };

/* for (counter = start; counter symbol bound; counter += step) body */
typedef struct {
    CXCursor statement, counter_name, bound_text, body;
    Place *counter;
    const char *symbol;
    Value *start, *bound, *trips;
    int64_t step;
} Header;

static Value *integer(Lowering *l, int64_t value)
{
    return build_integer(l->graph, TYPE_I64, value);
}

static void read_test(Lowering *l, Header *header, CXCursor test, CXCursor increment)
{
    static const char *const symbols[] = {"<", "<=", "!=", ">=", ">", NULL};
    CXCursor sides[2], target;
    int s = 0;

    test = cursor_bare(test);
    while (test.kind == CXCursor_BinaryOperator && symbols[s] &&
           strcmp(symbols[s], unit_operator(l->unit, test)) != 0)
        s++;
    cursor_children(&target, 1, cursor_bare(increment));
    header->counter_name = cursor_bare(target);
    if (test.kind == CXCursor_BinaryOperator && symbols[s] &&
        header->counter_name.kind == CXCursor_DeclRefExpr) {
        cursor_children(sides, 2, test);
        for (int side = 0; side < 2; side++) {
            if (cursor_bare(sides[side]).kind != CXCursor_DeclRefExpr ||
                strcmp(unit_name(l->unit, cursor_bare(sides[side])),
                       unit_name(l->unit, header->counter_name)) != 0)
                continue;
            header->symbol = symbols[side ? 4 - s : s];
            header->bound_text = sides[!side];
            return;
        }
    }
    refuse(l, test,
           "the loop must compare one counter with a bound and step that counter, as in "
           "'for (i = 0; i < n; i++)'");
}

/* Runs the increment on a stand-in for the counter, to see what it adds. */
static int64_t read_step(Lowering *l, const Header *header, CXCursor increment)
{
    State saved = state_copy(l, &l->state);
    Value *before = build_phi(l->graph, graph_allocate(l->graph, sizeof(Loop)), header->start);

    state_cell(l, &l->state, header->counter)->value = before;
    lower_expression(l, increment);
    const Value *after = place_read(l, header->counter);

    l->state = saved;
    if ((after->op != OP_ADD && after->op != OP_SUBTRACT) || after->args[0] != before ||
        after->args[1]->op != OP_CONSTANT ||
        after->args[1]->integer != (int32_t)after->args[1]->integer)
        refuse(l, increment,
               "the counter must be an int or a wider integer, and change by a constant");
    return after->op == OP_ADD ? after->args[1]->integer : -after->args[1]->integer;
}

static Value *counter_after(Lowering *l, const Header *header, Value *trips)
{
    Graph *graph = l->graph;
    Value *moved = build_binary(graph, OP_MULTIPLY, trips, integer(l, header->step));

    return build_convert(
        graph, header->start->type,
        build_binary(graph, OP_ADD, build_convert(graph, TYPE_I64, header->start), moved));
}

/* Also assumes that the test fails after that many trips, which it does unless the counter wraps.
 */
static Value *count_trips(Lowering *l, const Header *header)
{
    Graph *graph = l->graph;
    Value *runs = lower_comparison(l, header->symbol, header->start, header->bound);
    Value *from = build_convert(graph, header->bound->type, header->start);
    Value *distance =
        build_binary(graph, OP_SUBTRACT, build_convert(graph, TYPE_I64, header->bound),
                     build_convert(graph, TYPE_I64, from));
    bool inclusive = header->symbol[0] != '!' && header->symbol[1] == '=';

    if (header->step < 0)
        distance = build_negate(graph, distance);
    distance = build_binary(graph, OP_ADD, distance, integer(l, ABS(header->step) - !inclusive));
    Value *trips = build_binary(graph, OP_DIVIDE, distance, integer(l, ABS(header->step)));

    trips = build_select(
        graph,
        build_binary(graph, OP_AND, runs, build_binary(graph, OP_LESS, integer(l, 0), trips)),
        trips, integer(l, 0));
    Value *continues =
        lower_comparison(l, header->symbol, counter_after(l, header, trips), header->bound);

    l->kernel->assumption =
        build_binary(graph, OP_AND, l->kernel->assumption, build_not(graph, continues));
    return trips;
}

static Header read_header(Lowering *l, CXCursor statement)
{
    Header header = {.statement = statement};
    CXCursor parts[4];

    if (cursor_children(parts, 4, statement) != 4)
        refuse(l, statement, "a 'for' in a marked loop needs a start, a test and a step");
    header.body = parts[3];
    lower_statement(l, parts[0]);
    read_test(l, &header, parts[1], parts[2]);
    header.counter = lower_place(l, header.counter_name);
    header.start =
        place_write(l, header.counter_name, header.counter, place_read(l, header.counter));
    header.bound = lower_expression(l, header.bound_text);
    if (type_facts[header.bound->type].is_real || is_pointer(type_of(header.counter_name)))
        refuse(l, parts[1], "the counter and its bound must be integers");
    header.step = read_step(l, &header, parts[2]);
    if (header.symbol[0] == (header.step > 0 ? '>' : '<'))
        refuse(l, parts[2], "the counter moves away from its bound");
    if (header.start->scope || header.bound->scope)
        refuse(l, statement,
               "the range of '%s' changes inside the marked loop; every loop's start "
               "and bound must be known before it",
               header.counter->text);
    header.trips = count_trips(l, &header);
    return header;
}

static void set_counter(Lowering *l, const Header *header, Value *value)
{
    place_write(l, header->counter_name, header->counter, value);
}

static void lower_iteration(Lowering *l, const Header *header, Value *counter)
{
    Join end = {0}, *outer_end = l->next_iteration;
    const Local *locals = l->locals;
    Value *mask = l->state.mask, *returned = l->caller ? l->caller->arrived.mask : NULL;

    set_counter(l, header, counter);
    l->next_iteration = &end;
    lower_statement(l, header->body);
    l->next_iteration = outer_end;
    if (end.arrived.mask) {
        state_jump(l, &end, NULL);
        l->state = end.arrived;
        leave_block(l, &l->state, locals);
        if (!l->caller || l->caller->arrived.mask == returned)
            l->state.mask = mask;
    }
    if (place_read(l, header->counter) != counter)
        refuse(l, header->statement, "the body of this loop changes its counter '%s'",
               header->counter->text);
}

static void check_bound_unchanged(Lowering *l, const Header *header)
{
    State saved = state_copy(l, &l->state);

    if (lower_expression(l, header->bound_text) != header->bound)
        refuse(l, header->bound_text, "the bound '%s' changes while the loop runs",
               unit_excerpt(l->unit, header->bound_text));
    l->state = saved;
}

static void unroll(Lowering *l, const Header *header)
{
    int outer_copies = l->unrolled_copies;

    l->unrolled_copies *= (int)header->trips->integer;
    for (int64_t n = 0; n < header->trips->integer && !is_false(l->state.mask); n++) {
        lower_iteration(l, header, counter_after(l, header, integer(l, n)));
        check_bound_unchanged(l, header);
    }
    l->unrolled_copies = outer_copies;
}

static Value *open_loop(Lowering *l, const Header *header)
{
    Loop *loop = graph_allocate(l->graph, sizeof *loop);

    *loop =
        (Loop){l->loop,      scope_depth(l->loop) + 1, header->start, header->trips, header->step,
               l->state.mask};
    if (loop->depth == SKEIN_MAX_NESTING)
        refuse(l, header->statement, "more than %d loops that cannot be unrolled are nested",
               SKEIN_MAX_NESTING);
    l->loop = loop;
    return graph_value(l->graph,
                       (Value){.op = OP_COUNTER, .type = header->start->type, .loop = loop});
}

static bool is_phi_of(const Value *value, const Loop *loop)
{
    return value->op == OP_PHI && value->loop == loop;
}

/* Gives `top` a phi for a value that the body changed, and says whether it lacked one. */
static bool need_phi(Lowering *l, Value **top, const Value *end)
{
    if (*top == end || is_phi_of(*top, l->loop))
        return false;
    *top = build_phi(l->graph, l->loop, *top);
    return true;
}

static void close_phi(Lowering *l, Value **top, Value *end)
{
    if (is_phi_of(*top, l->loop)) {
        (*top)->args[1] = end;
        *top = build_exit(l->graph, *top);
    }
}

/* Undoes what a discarded round loaded into the phis. */
static void reset_phis(Lowering *l, const State *top, State *before)
{
    for (const Cell *cell = top->cells; cell < top->cells + top->count; cell++)
        if (is_phi_of(cell->value, l->loop))
            cell->value->args[0] = state_cell(l, before, cell->place)->value;
}

static void lower_rolled(Lowering *l, const Header *header)
{
    Value *counter = open_loop(l, header), *assumption = l->kernel->assumption;

    set_counter(l, header, counter);
    State before = state_copy(l, &l->state), top = state_copy(l, &l->state);

    if (l->loop->depth == 1) {
        l->before_inner = &before;
        l->inner_phis = &top;
    }
    for (bool grew = true; grew;) {
        grew = false;
        reset_phis(l, &top, &before);
        l->kernel->assumption = assumption;
        l->state = state_copy(l, &top);
        lower_iteration(l, header, counter);
        for (const Cell *end = l->state.cells; end < l->state.cells + l->state.count; end++) {
            Cell *cell = state_cell(l, &top, end->place);

            /* A new cell's value is a stand-in, which the body's may equal by chance. */
            bool stand_in = !is_true(cell->written) && cell->written != end->written;

            grew |= need_phi(l, &cell->value, stand_in ? NULL : end->value);
            grew |= need_phi(l, &cell->written, end->written);
        }
    }
    for (Cell *cell = top.cells; cell < top.cells + top.count; cell++) {
        const Cell *end = state_cell(l, &l->state, cell->place);

        close_phi(l, &cell->value, end->value);
        close_phi(l, &cell->written, end->written);
    }
    l->state = top;
    if (l->loop->depth == 1)
        l->before_inner = l->inner_phis = NULL;
    l->loop = l->loop->parent;
    set_counter(l, header, counter_after(l, header, header->trips));
    check_bound_unchanged(l, header);
}

void lower_inner_loop(Lowering *l, CXCursor statement)
{
    const Local *locals = l->locals;
    Header header = read_header(l, statement);
    const Value *trips = header.trips;

    if (header.start->op == OP_CONSTANT && trips->op == OP_CONSTANT &&
        trips->integer <= MAX_UNROLLED_TRIPS &&
        trips->integer * l->unrolled_copies <= MAX_UNROLLED_COPIES) {
        unroll(l, &header);
        set_counter(l, &header, counter_after(l, &header, header.trips));
    } else {
        lower_rolled(l, &header);
    }
    leave_block(l, &l->state, locals);
}

/* Lowers the body with the kernel's shared places holding what earlier iterations left. */
static void lower_parallel_round(Lowering *l, const Header *header, Value *counter)
{
    for (guint s = 0; s < l->kernel->shared->len; s++) {
        const Shared *shared = &g_array_index(l->kernel->shared, Shared, s);

        if (shared->place != header->counter)
            *state_cell(l, &l->state, shared->place) =
                (Cell){shared->place, shared->carried, build_bool(l->graph, true)};
    }
    lower_iteration(l, header, counter);
    set_counter(l, header, counter_after(l, header, header->trips));
}

static Value *carried_value(Lowering *l, Place *place)
{
    Value *carried = graph_value(
        l->graph,
        (Value){.op = OP_CARRIED, .type = working_type(l, place->storage), .place = place});

    carried->scope = l->loop;
    carried->varying = true;
    return carried;
}

/* Lists what the state holds as the kernel's effects. True if the shared places are the same as
 * those that the round started with. */
static bool collect_effects(Lowering *l)
{
    GArray *shared = l->kernel->shared;
    guint known = shared->len;

    g_array_set_size(l->kernel->stores, 0);
    for (guint s = 0; s < known; s++) {
        Shared *variable = &g_array_index(shared, Shared, s);
        Cell *cell = state_find(&l->state, variable->place);

        variable->value = cell->value;
        cell->written = build_bool(l->graph, false);
    }
    for (const Cell *cell = l->state.cells; cell < l->state.cells + l->state.count; cell++) {
        if (is_local(cell->place) || is_false(cell->written))
            continue;
        if (cell->place->scope)
            g_array_append_vals(l->kernel->stores,
                                &(Store){cell->place, cell->value, cell->written}, 1);
        else
            g_array_append_vals(
                shared, &(Shared){.place = cell->place, .carried = carried_value(l, cell->place)},
                1);
    }
    return shared->len == known;
}

void lower_parallel_loop(Lowering *l)
{
    l->kernel->assumption = l->state.mask = build_bool(l->graph, true);

    Header header = read_header(l, l->marked);
    Value *counter = open_loop(l, &header), *assumption = l->kernel->assumption;
    State first = state_copy(l, &l->state);

    l->kernel->loop = l->loop;
    for (int c = 0; c < first.count; c++)
        if (!is_local(first.cells[c].place) && first.cells[c].place != header.counter)
            refuse(l, l->marked,
                   "the header of the marked loop also assigns '%s'; do that before it",
                   first.cells[c].place->text);
    do {
        l->kernel->assumption = assumption;
        l->state = state_copy(l, &first);
        lower_parallel_round(l, &header, counter);
        check_bound_unchanged(l, &header);
        for (int c = 0; c < first.count; c++)
            if (first.cells[c].place != header.counter &&
                place_read(l, first.cells[c].place) != first.cells[c].value)
                refuse(l, l->marked, "'%s' is carried from one iteration to the next",
                       first.cells[c].place->text);
    } while (!collect_effects(l));
}
