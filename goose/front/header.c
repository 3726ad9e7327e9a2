/* Works out how many trips a loop makes, where its header says so. The test and the step are run
 * on a stand-in for the counter, to see what they do with it. */
#include "goose/front/lowering.h"

#include "goose/ir/address.h"

#include <string.h>

/* libclang leaves out the parts that are missing, so the text must say which they are. */
static void split_for(LoopSyntax *syntax, const Unit *unit, const CXCursor *next)
{
    CXCursor *parts[] = {&syntax->start, &syntax->test, &syntax->step};
    size_t at = unit_next_code(unit, cursor_start(syntax->statement) + strlen("for")) + 1;

    for (int p = 0; p < 3; p++, at++) {
        at = unit_next_code(unit, at);
        if (unit->text[at] == ';' || unit->text[at] == ')')
            continue;
        *parts[p] = *next++;
        at = parts[p]->kind == CXCursor_DeclStmt ? cursor_end(*parts[p]) - 1
                                                 : unit_next_code(unit, cursor_end(*parts[p]));
    }
    syntax->body = *next;
}

LoopSyntax loop_syntax(const Unit *unit, CXCursor statement)
{
    CXCursor parts[4], none = clang_getNullCursor();
    bool is_do = statement.kind == CXCursor_DoStmt;

    cursor_children(parts, 4, statement);
    if (statement.kind != CXCursor_ForStmt)
        return (LoopSyntax){statement, none, parts[is_do], none, parts[!is_do]};

    LoopSyntax syntax = {statement, none, none, none, none};

    split_for(&syntax, unit, parts);
    return syntax;
}

static Value *integer(Lowering *l, int64_t value)
{
    return build_integer(l->graph, TYPE_I64, value);
}

static Value *wide(Lowering *l, Value *value)
{
    return build_convert(l->graph, TYPE_I64, value);
}

/* Whatever depends on it is deeper than any real loop. */
static Value *set_stand_in(Lowering *l, const Header *header)
{
    Loop *nowhere = graph_allocate(l->graph, sizeof *nowhere);

    *nowhere = (Loop){.parent = l->loop, .depth = SKEIN_MAX_NESTING};

    Value *stand_in = build_phi(l->graph, nowhere, header->start);

    state_set(l, header->counter, stand_in);
    return stand_in;
}

static Value *unconverted(Value *value)
{
    while (value->op == OP_CONVERT && !is_real(value) && !is_real(value->args[0]))
        value = value->args[0];
    return value;
}

/* What the value adds to the stand-in, or NULL if it is no such sum. */
static Value *added_to(Lowering *l, Value *value, const Value *stand_in)
{
    value = unconverted(value);
    if (value == stand_in)
        return integer(l, 0);
    for (int side = 0; side < (value->op == OP_ADD ? 2 : value->op == OP_SUBTRACT); side++) {
        Value *other = value->args[!side];

        if (unconverted(value->args[side]) != stand_in || other->scope == stand_in->scope)
            continue;
        other = wide(l, other->type == TYPE_U32 ? build_convert(l->graph, TYPE_I32, other) : other);
        return value->op == OP_ADD ? other : build_negate(l->graph, other);
    }
    return NULL;
}

static Value *read_step(Lowering *l, const Header *header, const LoopSyntax *syntax)
{
    Snapshot saved = snapshot_take(l);
    const Value *stand_in = set_stand_in(l, header);

    lower_expression(l, syntax->step);

    Value *step = added_to(l, place_read(l, header->counter), stand_in);

    snapshot_restore(l, &saved);
    return step;
}

static bool is_counter_side(Lowering *l, const Header *header, const CXCursor *sides, int side)
{
    Snapshot saved = snapshot_take(l);
    const Value *stand_in = set_stand_in(l, header);
    bool fits = added_to(l, lower_expression(l, sides[side]), stand_in) &&
                lower_expression(l, sides[!side])->scope != stand_in->scope &&
                place_read(l, header->counter) == stand_in;

    snapshot_restore(l, &saved);
    return fits;
}

/* Tries the variable that each part of a step such as `i++, p++` changes. */
static bool find_counter(Lowering *l, Header *header, CXCursor test, CXCursor step)
{
    static const char *const symbols[] = {"<", "<=", "!=", ">=", ">"};
    CXCursor parts[2], sides[2];
    int s = 0;

    step = cursor_bare(step);
    cursor_children(parts, 2, step);
    if (step.kind == CXCursor_BinaryOperator && g_str_equal(unit_operator(l->unit, step), ","))
        return find_counter(l, header, test, parts[0]) || find_counter(l, header, test, parts[1]);
    header->counter_name = cursor_bare(parts[0]);
    if (test.kind != CXCursor_BinaryOperator || step.kind == CXCursor_CallExpr ||
        header->counter_name.kind != CXCursor_DeclRefExpr || is_struct(type_of(parts[0])))
        return false;
    while (s < 5 && !g_str_equal(symbols[s], unit_operator(l->unit, test)))
        s++;
    header->counter = lower_place(l, header->counter_name);
    header->start = place_read(l, header->counter);
    cursor_children(sides, 2, test);
    for (int side = 0; side < 2 && s < 5 && !is_real(header->start); side++) {
        if (is_counter_side(l, header, sides, side)) {
            header->symbol = symbols[side ? 4 - s : s];
            header->counter_side = sides[side];
            header->bound_side = sides[!side];
            return true;
        }
    }
    return false;
}

static Value *moved(Lowering *l, const Header *header, Value *from, Value *trips)
{
    Value *distance = build_binary(l->graph, OP_MULTIPLY, trips, header->step);

    return build_binary(l->graph, OP_ADD, from, build_convert(l->graph, from->type, distance));
}

Value *counter_after(Lowering *l, const Header *header, Value *trips)
{
    return moved(l, header, header->start, trips);
}

static bool counts_down(const Header *header)
{
    return header->symbol[0] == '>' || (header->symbol[0] == '!' && header->step->integer < 0);
}

static Value *count_trips(Lowering *l, const Header *header)
{
    Graph *graph = l->graph;
    Value *from = header->from;
    Value *distance = build_binary(graph, OP_SUBTRACT, wide(l, header->bound), wide(l, from));
    Value *step = counts_down(header) ? build_negate(graph, header->step) : header->step;
    bool inclusive = header->symbol[0] != '!' && header->symbol[1] == '=';

    distance = counts_down(header) ? build_negate(graph, distance) : distance;
    distance = build_binary(graph, OP_SUBTRACT, distance, integer(l, !inclusive));
    distance = address_cancel_counters(graph, distance);

    Value *runs = build_binary(graph, OP_LESS_EQUAL, integer(l, 0), distance);

    if (from->type == TYPE_U64)
        runs = build_binary(graph, OP_AND, runs,
                            lower_comparison(l, header->symbol, from, header->bound));
    return build_select(
        graph, runs,
        build_binary(graph, OP_ADD, build_binary(graph, OP_DIVIDE, distance, step), integer(l, 1)),
        integer(l, 0));
}

/* Whether the test is sure to fail after the counted trips, or can be checked for it beforehand. */
static bool ends_as_counted(Lowering *l, const Header *header)
{
    Graph *graph = l->graph;
    Value *from = header->from;
    Value *ends =
        build_not(graph, lower_comparison(l, header->symbol, moved(l, header, from, header->trips),
                                          header->bound));
    Value *approaches =
        lower_comparison(l, counts_down(header) ? "<" : ">", header->step, integer(l, 0));

    if (!ends->scope) {
        assume(l, is_false(ends) ? build_bool(graph, true) : ends);
        return !is_false(ends);
    }
    assume(l, approaches);
    /* Signed counters may not overflow, and others do not if they stop at the bound. */
    return (type_facts[from->type].is_signed && type_facts[header->start->type].is_signed &&
            header->symbol[0] != '!') ||
           (!header->symbol[1] && is_integer_constant(header->step, counts_down(header) ? -1 : 1));
}

const char *header_read(Lowering *l, Header *header, const LoopSyntax *syntax)
{
    if (clang_Cursor_isNull(syntax->test) || clang_Cursor_isNull(syntax->step) ||
        !find_counter(l, header, cursor_bare(syntax->test), syntax->step))
        return "the loop must compare an integer counter with an integer bound and step that "
               "counter, as in 'for (i = 0; i < n; i++)'";
    header->step = read_step(l, header, syntax);
    if (!header->step || header->step->scope ||
        (header->symbol[0] == '!' && header->step->op != OP_CONSTANT))
        return "the counter must be an int or a wider integer, and change by the same amount "
               "each time, as in 'i += 2'";
    if (header->step->op == OP_CONSTANT &&
        (header->step->integer == 0 || (header->step->integer < 0) != counts_down(header)))
        return "the counter moves away from its bound";
    header->from = lower_expression(l, header->counter_side);
    header->bound = lower_expression(l, header->bound_side);
    header->trips = count_trips(l, header);
    return ends_as_counted(l, header) ? NULL : "the counter wraps around before its bound";
}

const char *header_check(Lowering *l, const Header *header, const LoopSyntax *syntax,
                         Value *counter)
{
    if (is_false(l->state.mask))
        return NULL;
    if (place_read(l, header->counter) != counter)
        return "the body of this loop changes its counter; use another variable there";

    Snapshot saved = snapshot_take(l);
    bool same = read_step(l, header, syntax) == header->step;

    /* The step may change other variables too. */
    lower_expression(l, syntax->step);
    state_set(l, header->counter, header->start);
    same = same && lower_expression(l, header->bound_side) == header->bound &&
           lower_expression(l, header->counter_side) == header->from;
    snapshot_restore(l, &saved);
    return same ? NULL
                : "the bound or the step changes while the loop runs; copy it to a variable first";
}
