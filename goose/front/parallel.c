/* The marked loop itself. */
#include "goose/front/lowering.h"

CXCursor marked_loop_prelude(const Unit *unit, CXCursor loop)
{
    CXCursor start = loop_syntax(unit, loop).start, parts[2];

    if (!clang_isExpression(start.kind))
        return clang_getNullCursor();
    cursor_children(parts, 2, cursor_bare(start));

    bool is_plain = cursor_bare(start).kind == CXCursor_BinaryOperator &&
                    g_str_equal(unit_operator(unit, cursor_bare(start)), "=") &&
                    cursor_bare(parts[1]).kind == CXCursor_IntegerLiteral;

    return is_plain &&
                   unit_mentions(unit, loop_syntax(unit, loop).step, unit_excerpt(unit, parts[0]))
               ? clang_getNullCursor()
               : start;
}

static Header read_parallel_header(Lowering *l, const LoopSyntax *syntax)
{
    Header header;

    if (clang_Cursor_isNull(marked_loop_prelude(l->unit, syntax->statement)))
        lower_statement(l, syntax->start);

    const char *fault = header_read(l, &header, syntax);

    if (fault)
        refuse(l, syntax->statement, "%s", fault);
    for (const Cell *cell = l->state.cells; cell < l->state.cells + l->state.count; cell++)
        if (!is_local(cell->place) && cell->place != header.counter)
            refuse(l, syntax->statement,
                   "the header of the marked loop also assigns '%s'; do that before it",
                   cell->place->text);
    return header;
}

/* Makes the places that every iteration writes shared. False if one was not yet known to be. */
static bool collect_shared(Lowering *l, const Header *header)
{
    bool all_known = true;

    g_array_set_size(l->kernel->shared, 0);
    for (const Cell *cell = l->state.cells; cell < l->state.cells + l->state.count; cell++) {
        if (is_local(cell->place) || is_false(cell->written))
            continue;
        all_known &= cell->place->mode == ACCESS_SHARED || cell->place == header->counter;
        cell->place->mode = ACCESS_SHARED;
        cell->place->named_result &= cell->place != header->counter;

        Value *carried = carried_value(l, cell->place);

        APPEND(l->kernel->shared, Shared, .place = cell->place, .carried = carried,
               .value = build_select(l->graph, cell->written, cell->value, carried));
    }
    return all_known;
}

static bool lower_round(Lowering *l, const LoopSyntax *syntax)
{
    Graph *graph = l->graph;

    l->state = (State){.mask = build_bool(graph, true)};
    l->trail = (Trail){.assumption = l->state.mask};
    l->locals = NULL;
    l->loop = NULL;
    l->statements = 0;

    Header header = read_parallel_header(l, syntax);
    State first = state_copy(l, &l->state);

    l->kernel->loop = open_loop(l, syntax, &header);
    l->trail.order = build_loop_value(graph, OP_BEGIN, TYPE_ORDER, l->loop, NULL, NULL);

    Value *counter =
        build_loop_value(graph, OP_COUNTER, header.start->type, l->loop, header.start, header.step);

    state_set(l, header.counter, counter);
    lower_body(l, syntax);

    const char *fault = header_check(l, &header, syntax, counter);

    if (fault)
        refuse(l, syntax->statement, "%s", fault);
    lower_statement(l, syntax->step);
    for (const Cell *cell = first.cells; cell < first.cells + first.count; cell++)
        if (cell->place != header.counter && place_read(l, cell->place) != cell->value)
            refuse(l, syntax->statement,
                   "'%s' is carried from one iteration to the next; compute it from the counter",
                   cell->place->text);
    state_set(l, header.counter, counter_after(l, &header, header.trips));
    flush_stores(l);
    return collect_shared(l, &header);
}

void lower_parallel_loop(Lowering *l)
{
    LoopSyntax syntax = loop_syntax(l->unit, l->marked->loop);

    while (!lower_round(l, &syntax))
        continue;
    l->kernel->assumption = l->trail.assumption;
    l->kernel->order = l->trail.order;
    l->kernel->last_event = l->trail.last_event;
}
