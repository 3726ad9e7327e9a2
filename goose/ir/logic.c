/* Looks for a counterexample by trying both values of one unknown after another. */
#include "goose/ir/logic.h"

enum { MAX_CHOICES = 64, MAX_STEPS = 20000 };

typedef enum { NO, YES, OPEN } Truth;

typedef struct {
    const Value *premise, *conclusion;
    struct {
        const Value *unknown;
        Truth truth;
    } choices[MAX_CHOICES];
    int choice_count, steps;
    const Value *open; /* the first unknown without a choice */
} Search;

static Truth opposite(Truth truth)
{
    return truth == OPEN ? OPEN : !truth;
}

static Truth look_up(Search *search, const Value *unknown)
{
    for (int c = 0; c < search->choice_count; c++) {
        const Value *chosen = search->choices[c].unknown;

        if (chosen == unknown)
            return search->choices[c].truth;
        if (chosen->op + unknown->op == OP_EQUAL + OP_NOT_EQUAL && op_facts[chosen->op].compares &&
            chosen->args[0] == unknown->args[0] && chosen->args[1] == unknown->args[1])
            return opposite(search->choices[c].truth);
    }
    search->open = search->open ? search->open : unknown;
    return OPEN;
}

static Truth evaluate(Search *search, const Value *condition)
{
    if (++search->steps > MAX_STEPS)
        return OPEN;
    if (condition->op == OP_CONSTANT)
        return is_true(condition) ? YES : NO;
    if (condition->op == OP_NOT)
        return opposite(evaluate(search, condition->args[0]));
    if (condition->op != OP_AND && condition->op != OP_OR)
        return look_up(search, condition);
    Truth decisive = condition->op == OP_OR ? YES : NO;
    const Value *open = search->open;
    Truth a = evaluate(search, condition->args[0]);
    Truth b = a == decisive ? a : evaluate(search, condition->args[1]);

    if (b == decisive)
        search->open = open;
    return b == decisive || a != OPEN ? b : OPEN;
}

static bool may_fail(Search *search)
{
    search->open = NULL;

    Truth conclusion = evaluate(search, search->conclusion);
    Truth premise = conclusion == YES ? NO : evaluate(search, search->premise);

    if (premise == NO)
        return false;
    if (!search->open || search->steps > MAX_STEPS || search->choice_count == MAX_CHOICES)
        return true;
    int c = search->choice_count++;

    search->choices[c].unknown = search->open;
    search->choices[c].truth = NO;
    if (may_fail(search))
        return true;
    search->choices[c].truth = YES;
    if (may_fail(search))
        return true;
    search->choice_count--;
    return false;
}

bool condition_implies(const Value *premise, const Value *conclusion)
{
    return premise == conclusion || is_true(conclusion) ||
           !may_fail(&(Search){.premise = premise, .conclusion = conclusion});
}

bool condition_only_chooses(const Value *condition)
{
    switch (condition->op) {
    case OP_NOT: return condition_only_chooses(condition->args[0]);
    case OP_AND:
    case OP_OR:
        return condition_only_chooses(condition->args[0]) &&
               condition_only_chooses(condition->args[1]);
    default:
        return scope_depth(condition->scope) > 0 && op_facts[condition->op].compares &&
               (condition->op == OP_NOT_EQUAL || is_real(condition->args[0]));
    }
}
