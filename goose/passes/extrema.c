/* Finds `if (x < least) { least = x; where = i; }` in its many spellings. Each iteration then
 * starts from a key that anything beats, and what they find is compared in their order with the
 * program's own comparison, so ties and NaNs come out as in C. */
#include "goose/passes/passes.h"

#include "goose/ir/build.h"
#include "goose/ir/logic.h"

/* A write, with `p = c ? x : p` read as `if (c) p = x`. */
typedef struct {
    const Event *write;
    Value *mask, *candidate;
    bool rounds; /* the candidate is stored in a narrower type */
} Update;

static Value *unconverted(Value *value)
{
    while (value->op == OP_CONVERT && is_real(value) && is_real(value->args[0]))
        value = value->args[0];
    return value;
}

/* Whether the value is what the variable holds just before the write. */
static bool is_current(const Event *write, Value *value)
{
    for (const Event *event = write->earlier; event; event = event->earlier) {
        if (event->place != write->place)
            continue;
        if (event->writes || event->loop != write->loop)
            return false;
        if (event->value == value ||
            (value->op == OP_CONVERT && is_real(value) && value->type > event->value->type &&
             event->value == value->args[0]))
            return true;
    }
    return false;
}

static GArray *updates_of(Kernel *kernel, const Place *place)
{
    Graph *graph = &kernel->graph;
    GArray *updates = g_array_new(FALSE, FALSE, sizeof(Update));

    for (const Event *event = kernel->last_event; event; event = event->earlier) {
        if (event->place != place || !event->writes)
            continue;
        Value *mask = event->mask, *value = event->value;

        for (Value *choice; (choice = unconverted(value))->op == OP_SELECT;) {
            bool keeps_first = is_current(event, choice->args[1]);

            if (!keeps_first && !is_current(event, choice->args[2]))
                break;
            mask = build_binary(graph, OP_AND, mask,
                                keeps_first ? build_not(graph, choice->args[0]) : choice->args[0]);
            value = choice->args[keeps_first ? 2 : 1];
        }
        APPEND(updates, Update, event, mask, value, unconverted(value)->type > event->value->type);
    }
    return updates;
}

enum { UNRELATED = 0 };

/* The outcomes of comparing the candidate with the key for which the condition is `wanted`. Parts
 * that do not depend on the key are UNRELATED, and any other use of it is NO_RULE. */
static int winning_outcomes(const Chain *chain, const Update *update, Value *condition, bool wanted)
{
    Value *a = condition->args[0], *b = condition->args[1];

    if (!chain_has(chain, condition))
        return UNRELATED;
    if (condition->op == OP_NOT)
        return winning_outcomes(chain, update, a, !wanted);
    if (condition->op == (wanted ? OP_AND : OP_OR)) {
        int first = winning_outcomes(chain, update, a, wanted);
        int second = winning_outcomes(chain, update, b, wanted);

        return first == UNRELATED || second == UNRELATED || first == second ? first | second
                                                                            : NO_RULE;
    }
    if (condition->op != OP_LESS && condition->op != OP_LESS_EQUAL)
        return NO_RULE;
    bool key_first = is_current(update->write, a);

    if (!is_current(update->write, key_first ? a : b) ||
        unconverted(key_first ? b : a) != unconverted(update->candidate))
        return NO_RULE;
    int outcomes = (key_first ? SKEIN_IF_GREATER : SKEIN_IF_LESS) |
                   (condition->op == OP_LESS_EQUAL ? SKEIN_IF_EQUAL : 0);

    return wanted ? outcomes : (SKEIN_LAST ^ outcomes) & ~(is_real(a) ? 0 : SKEIN_IF_UNORDERED);
}

/* Over all that the updates mention, which may not all be live. */
static void chain_of_updates(Chain *chain, GPtrArray *values, const Kernel *kernel,
                             const GArray *updates, const Value *start)
{
    EACH (const Update, update, updates) {
        g_ptr_array_add(values, update->mask);
        g_ptr_array_add(values, update->candidate);
    }
    chain_init(chain, kernel, kernel_close_values(kernel, values), start);
}

static int common_rule(const Kernel *kernel, const Shared *key, const GArray *updates)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_auto(Chain) chain = {0};
    int rule = UNRELATED;

    chain_of_updates(&chain, values, kernel, updates, key->carried);
    EACH (const Update, update, updates) {
        int own = winning_outcomes(&chain, update, update->mask, true);

        if (own == UNRELATED || (rule != UNRELATED && own != rule) ||
            chain_has(&chain, update->candidate))
            return NO_RULE;
        rule = own;
    }
    return rule == UNRELATED ? NO_RULE : rule;
}

static bool changes_with_key(Kernel *kernel, const Shared *result, const Shared *key,
                             const GArray *key_updates)
{
    g_autoptr(GArray) updates = updates_of(kernel, result->place);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_auto(Chain) of_key = {0}, own = {0};

    chain_of_updates(&of_key, values, kernel, updates, key->carried);
    chain_init(&own, kernel, values, result->carried);
    for (guint u = 0; u < updates->len && updates->len == key_updates->len; u++) {
        const Update *mine = &g_array_index(updates, Update, u);
        const Update *keys = &g_array_index(key_updates, Update, u);

        if (keys->rounds || mine->write->loop != keys->write->loop ||
            chain_has(&of_key, mine->candidate) || chain_has(&own, mine->candidate) ||
            !condition_implies(mine->mask, keys->mask) ||
            !condition_implies(keys->mask, mine->mask))
            return false;
    }
    return updates->len == key_updates->len;
}

/* A key that no candidate loses to, unless it would lose to any. */
static Value *weakest_key(Graph *graph, int rule, Type type)
{
    bool is_minimum = rule & SKEIN_IF_LESS;

    if (type_facts[type].is_real)
        return build_real(graph, type,
                          rule & SKEIN_IF_UNORDERED ? NAN
                          : is_minimum              ? INFINITY
                                                    : -INFINITY);
    if (!type_facts[type].is_signed)
        return build_integer(graph, type, is_minimum ? -1 : 0);
    int64_t greatest = type == TYPE_I32 ? INT32_MAX : INT64_MAX;

    return build_integer(graph, type, is_minimum ? greatest : -greatest - 1);
}

static Value *build_wins(Graph *graph, int rule, Value *candidate, Value *key)
{
    if (rule & SKEIN_IF_UNORDERED)
        return build_not(graph, build_wins(graph, SKEIN_LAST ^ rule, candidate, key));
    return build_binary(graph, rule & SKEIN_IF_EQUAL ? OP_LESS_EQUAL : OP_LESS,
                        rule & SKEIN_IF_LESS ? candidate : key,
                        rule & SKEIN_IF_LESS ? key : candidate);
}

static void make_key(Kernel *kernel, Shared *key, int rule, const GArray *updates)
{
    Graph *graph = &kernel->graph;

    key->rule = rule;
    key->identity = weakest_key(graph, rule, key->value->type);
    key->key_place = key->place;
    key->key = key->value;
    key->assigned = key->forced = build_bool(graph, false);
    EACH (const Update, update, updates) {
        Value *x = update->candidate;
        Value *takes_nan =
            build_binary(graph, OP_AND, update->mask, build_binary(graph, OP_NOT_EQUAL, x, x));
        Loop *loop = update->write->loop;

        key->assigned = build_binary(graph, OP_OR, key->assigned,
                                     build_any_trip(graph, update->mask, loop, kernel->loop));
        if (rule & SKEIN_IF_UNORDERED)
            key->forced = build_binary(graph, OP_OR, key->forced,
                                       build_any_trip(graph, takes_nan, loop, kernel->loop));
    }
    key->leader =
        graph_value(graph, (Value){.op = OP_LEADER, .type = key->value->type, .place = key->place});
    key->leader->scope = kernel->loop;
    key->contends = build_binary(
        graph, OP_AND, key->assigned,
        build_binary(graph, OP_OR, key->forced, build_wins(graph, rule, key->key, key->leader)));
}

bool kernel_find_extremum(Kernel *kernel, Shared *key, const Chain *chain)
{
    g_autoptr(GArray) updates = updates_of(kernel, key->place);
    int rule = common_rule(kernel, key, updates);

    if (rule == NO_RULE || key->key)
        return false;
    make_key(kernel, key, rule, updates);
    EACH (Shared, result, kernel->results) {
        if (result == key || !chain_has(chain, result->value))
            continue;
        if (result->key || !changes_with_key(kernel, result, key, updates))
            return false;
        Shared follower = *key;

        follower.place = result->place;
        follower.value = result->value;
        follower.carried = result->carried;
        follower.identity = fold_identity(&kernel->graph, SKEIN_LAST, result->value->type);
        *result = follower;
    }
    return true;
}
