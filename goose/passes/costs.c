/* The figures are for doubles on Zen 3. Only their ratios matter, and those hold for other x86
 * cores, near enough. */
#include "goose/passes/passes.h"

constexpr double DIVISION = 4.5;
constexpr double ROOT = 9;
constexpr double OPERATION = 0.4;
constexpr double FUNCTION = 10;
constexpr double ESTIMATED_ROOT = 6;

void cost_add(Cost *cost, const Value *value)
{
    if (value->op == OP_DIVIDE && is_real(value))
        cost->divider += DIVISION;
    else if (is_call_of(value, "sqrt"))
        cost->divider += ROOT;
    else if (value->op == OP_RSQRT)
        cost->others += ESTIMATED_ROOT;
    else if (value->op == OP_CALL &&
             (has_trait(value, MATH_APPROXIMATE) || !has_trait(value, MATH_ON_LANES)))
        cost->others += FUNCTION;
    else if (value->op == OP_LOAD || (value->op >= OP_CONVERT && value->op != OP_NEGATE))
        cost->others += OPERATION;
    if (is_call_of(value, "log") || is_call_of(value, "pow"))
        cost->divider += DIVISION;
}

bool cost_hides_roots(Cost cost, int roots, int copies)
{
    /* The divider falls behind well before it is full. With few copies, so does the estimate. */
    return cost.others - cost.divider > (copies < 4 ? 1.2 : 2.2) * roots * (ROOT + DIVISION);
}
