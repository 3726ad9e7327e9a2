/* Compiles a sweep into passes.
 *
 * A replacement multiplies by one of two factors. If for every state of its neighbours one of them
 * is the same y x^e, that can be applied beforehand, and half of the products become plain sums.
 * One pass does so for all such sites of the frontier at once. */
#include "ising/count/program.h"

#include <math.h>

/* Fusing multiplies the code of a pass, and pays only if each row is then used several times. */
enum { MAX_FUSED_CONTROLS = 8, MIN_FUSED_OTHERS = 2 };
/* The sites that one pass scales, and the words of code beyond which no more are. */
enum { MAX_SCALED = 18, MAX_SCALING_WORDS = 1 << 23 };
/* 2^13 residues fit the second level of cache. */
enum { BLOCK_BITS = 13 };

typedef struct {
    Program *program;
    const Sweep *sweep;
    bool *is_scaled; /* by step */
} Compiler;

static int count_bits(u32 bits)
{
    return __builtin_popcount(bits);
}

/* Whether the step can be halved, and the e that does it. */
static bool common_exponent(int64_t *exponent, const Step *step)
{
    int64_t successor = step->with[__builtin_ctz(step->bit)];
    int64_t control = step->controls ? step->with[__builtin_ctz(step->controls)] : -successor;

    *exponent = step->own + (control == successor ? successor : 0);
    return step->kind == STEP_REPLACE && count_bits(step->controls) <= 1 &&
           ABS(control) == ABS(successor);
}

/* A pass is counted as costing no less than its trip through memory. */
static void add_pass(Program *program, Pass pass, double products_per_element)
{
    pass.row_length = (program->code->len - pass.first_word) >> count_bits(pass.controls);
    program->products += ldexp(fmax(products_per_element, 1),
                               count_bits(pass.controls | pass.others) + (int)pass.steps);
    g_array_append_val(program->passes, pass);
}

typedef struct {
    u32 bits;
    guint steps[SWEEP_MAX_WIDTH];
    int64_t exponents[SWEEP_MAX_WIDTH];
    double saving, spread; /* in products; of the sums of the exponents */
} Scaling;

/* The sites of the frontier before step `first` that would gain. */
static Scaling find_scaling(const Compiler *c, guint first, u32 frontier)
{
    Scaling found = {0};

    for (guint s = first; frontier && count_bits(found.bits) < MAX_SCALED; s++) {
        const Step *step = STEP(c->sweep, s);
        int bit = __builtin_ctz(step->bit);

        if ((frontier & step->bit) && !c->is_scaled[s] &&
            common_exponent(&found.exponents[bit], step)) {
            found.bits |= step->bit;
            found.steps[bit] = s;
            found.saving += ldexp(1, count_bits(step->others));
            found.spread += (double)ABS(found.exponents[bit]);
        }
        frontier &= ~step->bit;
    }
    return found;
}

/* Before step `first`, if the next site to be summed out needs it and it pays. */
static void consider_scaling(Compiler *c, guint first)
{
    const Step *step = STEP(c->sweep, first), *next = step;
    u32 frontier = step->others | (step->kind == STEP_ADD ? 0 : step->bit);
    Scaling scaling = find_scaling(c, first, frontier);
    int sites = count_bits(scaling.bits);
    /* Most of the factors are shared with other passes. */
    double factors = fmin(ldexp(4, sites), sites * scaling.spread);

    while (next->kind == STEP_ADD)
        next++;
    if (!(scaling.bits & next->bit) || c->program->code->len > MAX_SCALING_WORDS ||
        scaling.steps[__builtin_ctz(next->bit)] != first + (next - step) ||
        scaling.saving < ldexp(1.5, count_bits(frontier)) + factors)
        return;
    Pass pass = {.kind = PASS_SCALE,
                 .controls = scaling.bits,
                 .others = frontier & ~scaling.bits,
                 .first_word = c->program->code->len};

    FOR_SUBSETS (up, scaling.bits) {
        int64_t exponent = 0;

        for (u32 bits = up; bits; bits &= bits - 1)
            exponent += scaling.exponents[__builtin_ctz(bits)];
        program_emit(c->program, program_power(c->program, exponent, count_bits(up)));
    }
    for (u32 bits = scaling.bits; bits; bits &= bits - 1)
        c->is_scaled[scaling.steps[__builtin_ctz(bits)]] = true;
    add_pass(c->program, pass, 1);
}

static PassKind kind_of(const Compiler *c, guint s)
{
    StepKind kind = STEP(c->sweep, s)->kind;

    return kind == STEP_ADD      ? PASS_ADD
           : kind == STEP_REMOVE ? PASS_REMOVE
           : c->is_scaled[s]     ? PASS_HALVED
                                 : PASS_REPLACE;
}

/* The pass that does step `first` and as many after it as can join it. */
static Pass make_pass(const Compiler *c, guint first)
{
    const Step *steps = STEP(c->sweep, first);
    Pass pass = {.kind = kind_of(c, first),
                 .steps = 1,
                 .bits = {steps->bit},
                 .controls = steps->controls,
                 .others = steps->others & ~steps->controls,
                 .first_word = c->program->code->len};

    /* The last step of all is a removal. */
    while (steps->kind == STEP_REPLACE && pass.steps < MAX_FUSED &&
           kind_of(c, first + pass.steps) == pass.kind) {
        const Step *next = &steps[pass.steps];
        u32 outside = (pass.controls | pass.others) & ~next->bit;
        u32 controls = (pass.controls | next->controls) & outside;
        /* Halved results lie in an order that depends on the controls. */
        u32 eligible = pass.others | (pass.kind == PASS_HALVED ? 0 : pass.controls);

        if (!(eligible & next->bit) || count_bits(controls) > MAX_FUSED_CONTROLS ||
            count_bits(outside & ~controls) < MIN_FUSED_OTHERS)
            break;
        pass.bits[pass.steps++] = next->bit;
        pass.controls = controls;
        pass.others = outside & ~controls;
    }
    return pass;
}

/* `indices` says which element each corner holds. The sum takes the lower corner. No later step's
 * bit is a control, so only the earlier bits of a corner choose its factor. */
static void emit_halved_step(Program *program, const Step *step, u32 *indices, u32 corners, u32 bit)
{
    int64_t common;

    common_exponent(&common, step);
    for (u32 c = 0; c < corners; c++) {
        if (c & bit)
            continue;
        if (step_exponent(step, indices[c]) != common) {
            indices[c] ^= step->bit;
            indices[c | bit] ^= step->bit;
        }
        if (c < bit)
            program_emit(program,
                         program_power(program, step_exponent(step, indices[c | bit]) - common, 0));
    }
}

static void emit_row(Program *program, const Pass *pass, const Step *steps, u32 control)
{
    u32 corners = steps->kind == STEP_REPLACE ? 1U << pass->steps : steps->kind == STEP_REMOVE;
    u32 indices[1 << MAX_FUSED] = {control};

    for (u32 c = 1; c < corners; c++)
        indices[c] = indices[c & (c - 1)] | pass->bits[__builtin_ctz(c)];
    for (u32 s = 0; s < pass->steps; s++) {
        if (pass->kind == PASS_HALVED)
            emit_halved_step(program, &steps[s], indices, corners, 1U << s);
        for (u32 c = 0; pass->kind != PASS_HALVED && c < corners; c++)
            program_emit(program, program_power(program, step_exponent(&steps[s], indices[c]), 1));
    }
    for (u32 c = 0; pass->kind == PASS_HALVED && c < corners; c++)
        program_emit(program, address_of(indices[c] ^ control));
}

static u32 own_bits(const Pass *pass)
{
    return pass->bits[0] | pass->bits[1] | pass->bits[2];
}

/* A block varies its passes' own bits, and the lowest others that there is room for. */
static void gather_blocks(Program *program)
{
    const Pass *pass = (const void *)program->passes->data, *end = pass + program->passes->len;

    while (pass < end) {
        Block block = {0, pass->controls | pass->others};
        u32 varied = 1;

        for (; pass < end && count_bits(varied | own_bits(pass)) <= BLOCK_BITS; pass++) {
            varied |= own_bits(pass);
            block.passes++;
        }
        block.fixed &= ~varied;
        for (int room = BLOCK_BITS - count_bits(varied); room > 0; room--)
            block.fixed &= block.fixed - 1;
        g_array_append_val(program->blocks, block);
    }
}

void compile_sweep(Program *program, const Sweep *sweep)
{
    g_autofree bool *is_scaled = g_new0(bool, sweep->steps->len);
    Compiler compiler = {program, sweep, is_scaled};

    for (guint s = 0; s < sweep->steps->len;) {
        consider_scaling(&compiler, s);

        Pass pass = make_pass(&compiler, s);

        FOR_SUBSETS (control, pass.controls)
            emit_row(program, &pass, STEP(sweep, s), control);
        add_pass(program, pass, pass.steps * (pass.kind == PASS_HALVED ? 0.5 : 1));
        s += pass.steps;
    }
    gather_blocks(program);
    program->addresses = address_of((1U << sweep->width) - 1) + 1;
}

double sweep_code_words(const Sweep *sweep)
{
    double count = 0;

    for (guint s = 0; s < sweep->steps->len; s++)
        count += ldexp(2, count_bits(STEP(sweep, s)->controls));
    return count;
}
