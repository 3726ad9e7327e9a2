/* Finds the terms of a pair loop, and guesses which are twins. libskein compares their numbers
 * before it relies on that, so a wrong guess costs only speed. */
#include "goose/passes/pairs.h"

#include "goose/ir/build.h"

enum { MOST_COLUMNS = 64, MOST_VALUES = 1000, DEEPEST_TWIN = 10 };

Value *term_as_stored(Graph *graph, Value *term)
{
    return term->type == TYPE_BOOL ? build_convert(graph, TYPE_I32, term) : term;
}

bool is_term(const Kernel *kernel, Value *term)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();

    g_ptr_array_add(needed, term);
    kernel_close_values(kernel, needed);
    EACH_POINTER (const Value, value, needed)
        if (value->scope &&
            (value->scope != term->scope ||
             (value->op < OP_CONVERT && value->op != OP_LOAD && value->op != OP_COUNTER) ||
             (side_of(term) == SIDE_SOURCE && value->varying)))
            return false;
    return true;
}

static bool is_table_entry(const Value *value)
{
    const Place *place = value->place;

    return value->op == OP_LOAD && place->index && depends_on_both(place->index) &&
           !place->stride[0] && !place->stride[1];
}

static void add_terms(Pairs *pairs, Kernel *kernel, GHashTable *seen, Value *value)
{
    if (!value || !value->scope || !g_hash_table_add(seen, value))
        return;
    if (!depends_on_both(value)) {
        Column column = {{NULL}};

        column.of[side_of(value)] = term_as_stored(&kernel->graph, value);
        g_array_append_val(pairs->columns, column);
        if (!is_term(kernel, value))
            pairs->obstacle =
                "a value is loaded under a test on the other counter, or is written by the loop";
        return;
    }
    if (value->op < OP_CONVERT && !is_table_entry(value)) {
        pairs->obstacle = "the inner loop reads an element of its own for each pair";
        return;
    }
    if (value->op == OP_LOAD) {
        pairs->reads_tables = true;
        add_terms(pairs, kernel, seen, value->place->index);
    }
    for (int a = 0; a < MAX_ARGUMENTS; a++)
        add_terms(pairs, kernel, seen, value->args[a]);
}

/* Whether they are one formula, in the outer counter and in the inner one. */
static bool are_alike(const Value *row, const Value *source, int depth)
{
    if (!row || !source || !row->scope || !source->scope)
        return row == source;
    if (depth == 0 || row->op != source->op || row->type != source->type)
        return false;
    if (row->op == OP_LOAD)
        return row->place->base == source->place->base &&
               row->place->offset == source->place->offset &&
               row->place->stride[0] == source->place->stride[1] &&
               are_alike(row->place->index, source->place->index, depth - 1);
    if (row->op == OP_CALL && row->function != source->function)
        return false;
    for (int swaps = 0; swaps <= op_facts[row->op].commutes; swaps++)
        if (are_alike(row->args[0], source->args[swaps], depth - 1) &&
            are_alike(row->args[1], source->args[!swaps], depth - 1) &&
            are_alike(row->args[2], source->args[2], depth - 1))
            return true;
    return false;
}

static bool are_subtracted(GHashTable *seen, const Value *a, const Value *b)
{
    GHashTableIter values;
    const Value *value;

    for (g_hash_table_iter_init(&values, seen);
         g_hash_table_iter_next(&values, (void **)&value, NULL);)
        if (value->op == OP_SUBTRACT && ((value->args[0] == a && value->args[1] == b) ||
                                         (value->args[0] == b && value->args[1] == a)))
            return true;
    return false;
}

/* With `seen`, also terms of different arrays whose difference is taken: a caller may have passed
 * one array as both. */
static void join_twins(Pairs *pairs, GHashTable *seen)
{
    for (guint s = pairs->columns->len; s-- > 0;) {
        const Column single = g_array_index(pairs->columns, Column, s);
        Value *source = single.of[SIDE_SOURCE];

        EACH (Column, column, pairs->columns) {
            const Value *row = column->of[SIDE_ROW];

            if (!single.of[SIDE_ROW] && !column->of[SIDE_SOURCE] &&
                (seen ? are_subtracted(seen, row, source) : are_alike(row, source, DEEPEST_TWIN))) {
                column->of[SIDE_SOURCE] = source;
                g_array_remove_index(pairs->columns, s);
                break;
            }
        }
    }
}

bool pairs_have_twins(const Pairs *pairs)
{
    EACH (const Column, column, pairs->columns)
        if (column->of[SIDE_ROW] && column->of[SIDE_SOURCE] &&
            column->of[SIDE_ROW]->op != OP_COUNTER)
            return true;
    return false;
}

void pairs_find_columns(Pairs *pairs, Kernel *kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool has_pairs = false;

    EACH_POINTER (Value, increment, pairs->increments) {
        add_terms(pairs, kernel, seen, increment);
        has_pairs |= depends_on_both(increment);
    }
    if (!pairs->obstacle && !has_pairs)
        pairs->obstacle = "no sum depends on both counters";
    if (!pairs->obstacle &&
        (pairs->columns->len > MOST_COLUMNS || g_hash_table_size(seen) > MOST_VALUES))
        pairs->obstacle = "a pair reads or computes too many values";
    if (pairs->obstacle)
        return;
    join_twins(pairs, NULL);
    EACH (const Column, column, pairs->columns)
        if (are_subtracted(seen, column->of[SIDE_ROW], column->of[SIDE_SOURCE]))
            return;
    join_twins(pairs, seen);
}
