/* Builds what ising/kernels/program.h describes. */
#ifndef ISING_COUNT_PROGRAM_H
#define ISING_COUNT_PROGRAM_H

#include "ising/sweep.h"

/* Passes that a CPU runs together on each subset of `fixed`, while that stays in its cache. */
typedef struct {
    u32 passes, fixed;
} Block;

typedef struct {
    GArray *recipes; /* of Recipe, by factor */
    GArray *passes, *blocks;
    GArray *code;        /* of u32 */
    GHashTable *numbers; /* of the factors, by their powers */
    u64 addresses;       /* the length of its array */
    double products;     /* about as many of them as one point costs */
    bool divides;        /* so a point can fail, and give 0 */
    int twos;            /* the result is to be multiplied by this power of two */
    bool negates;        /* and by -1 */
} Program;

void program_init(Program *program);
void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

/* The numbers of the factors x^k y^m, and a b. */
u32 program_power(Program *program, int64_t k, int m);
u32 program_product(Program *program, u32 a, u32 b);

static inline void program_emit(Program *program, u32 word)
{
    g_array_append_val(program->code, word);
}

/* These fill a new program. */
void compile_sweep(Program *program, const Sweep *sweep);
/* For G(E). False unless the graph is planar, with no fields and no huge degree. */
bool compile_pfaffian(Program *program, const IsingInstance *instance);

/* About how many words of code a sweep's program has. */
double sweep_code_words(const Sweep *sweep);

#endif
