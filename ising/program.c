#include "ising/program.h"

/* Fusing multiplies the choices of a pass, and pays only if each is then used several times. */
enum { MAX_FUSED_CONTROLS = 8, MIN_FUSED_OTHERS = 2 };

/* The pass that does steps[0] and as many of the `count - 1` after it as can join it. */
static Pass make_pass(const Step *steps, guint count)
{
    Pass pass = {.kind = steps->kind,
                 .steps = 1,
                 .bits = {steps->bit},
                 .controls = steps->controls,
                 .others = steps->others & ~steps->controls};

    while (pass.kind == STEP_REPLACE && pass.steps < MIN(count, MAX_FUSED)) {
        const Step *next = &steps[pass.steps];
        u32 outside = (pass.controls | pass.others) & ~next->bit;
        u32 controls = (pass.controls | next->controls) & outside;

        if (next->kind != STEP_REPLACE || !((pass.controls | pass.others) & next->bit) ||
            __builtin_popcount(controls) > MAX_FUSED_CONTROLS ||
            __builtin_popcount(outside & ~controls) < MIN_FUSED_OTHERS)
            break;
        pass.bits[pass.steps++] = next->bit;
        pass.controls = controls;
        pass.others = outside & ~controls;
    }
    return pass;
}

static u32 corner_index(const Pass *pass, u32 corner)
{
    u32 index = 0;

    for (u32 step = 0; step < pass->steps; step++)
        index |= corner >> step & 1 ? pass->bits[step] : 0;
    return index;
}

/* `numbers` maps each exponent seen so far to its index plus one. */
static void add_choice(Program *program, GHashTable *numbers, int64_t exponent, u32 x_order)
{
    u32 reduced = (u32)((exponent % x_order + x_order) % x_order);
    u32 number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GUINT_TO_POINTER(reduced)));

    if (number == 0) {
        number = g_array_append_val(program->exponents, reduced)->len;
        g_hash_table_insert(numbers, GUINT_TO_POINTER(reduced), GUINT_TO_POINTER(number));
    }
    number--;
    g_array_append_val(program->choices, number);
}

void program_init(Program *program, const Sweep *sweep, u32 x_order)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

    *program =
        (Program){g_array_new(FALSE, FALSE, sizeof(Pass)), g_array_new(FALSE, FALSE, sizeof(u32)),
                  g_array_new(FALSE, FALSE, sizeof(u32)), sweep->width};
    for (guint s = 0; s < sweep->steps->len;) {
        const Step *steps = &g_array_index(sweep->steps, Step, s);
        Pass pass = make_pass(steps, sweep->steps->len - s);
        u32 corners = pass.kind == STEP_REPLACE ? 1U << pass.steps : pass.kind == STEP_REMOVE;

        pass.first_choice = program->choices->len;
        FOR_SUBSETS (control, pass.controls)
            for (u32 step = 0; step < pass.steps; step++)
                for (u32 corner = 0; corner < corners; corner++)
                    add_choice(program, numbers,
                               step_exponent(&steps[step], control | corner_index(&pass, corner)),
                               x_order);
        g_array_append_val(program->passes, pass);
        s += pass.steps;
    }
}

void program_clear(Program *program)
{
    g_array_unref(program->passes);
    g_array_unref(program->choices);
    g_array_unref(program->exponents);
}

Job program_job(const Program *program, const Grid *grid)
{
    return (Job){.x_order = (u32)grid->x_order,
                 .point_count = (u32)grid->x_order * grid->rows,
                 .pass_count = program->passes->len,
                 .factor_count = program->exponents->len};
}

double program_choice_count(const Sweep *sweep)
{
    double count = 0;

    for (guint s = 0; s < sweep->steps->len; s++)
        count += 2U << __builtin_popcount(g_array_index(sweep->steps, Step, s).controls);
    return count;
}
