/* transport_collide MODEL ENERGY COUNT FILE: sends neutrons along z into the first material of a
 * model, and writes the energy and cosine of one that leaves each collision, by fission if it can.
 */
#include "transport/kernels/reactions.h"
#include "transport/problem.h"

#include <stdio.h>

typedef struct {
    double energy, cosine;
} Outgoing;

static Outgoing collide(const Model *model, double energy, u32 history)
{
    Site site = {
        .direction = {0, 0, 1}, .energy = energy, .weight = 1, .key = history_key(1, 0, history)};
    Particle p = {.mixture = 1};

    begin_particle(&p, &site);

    Draw x = draw(&p.random);
    Micro m = choose_target(model, &p, responses_of(model, &p), uniform(x.word[0]));

    if (m.fission > 0) {
        Dice dice = dice_of(&p.random);
        Birth birth = fission_birth(model, &p, &m, 1, &dice);

        return (Outgoing){birth.e.energy, birth.e.cosine};
    }
    choose_scattering(model, &p, &m, uniform(x.word[1]));
    scatter_continuous(model, &p);
    return (Outgoing){p.energy, p.direction[2]};
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    Problem problem;

    if (argc != 5)
        return STATUS_USAGE;
    if (problem_init(&problem, argv[1], (Overrides){0}, &error)) {
        u32 count = g_ascii_strtoull(argv[3], NULL, 10);
        g_autofree Outgoing *all = g_new(Outgoing, count);

        for (u32 n = 0; n < count; n++)
            all[n] = collide(&problem.model, g_ascii_strtod(argv[2], NULL), n);
        g_file_set_contents(argv[4], (const char *)all, count * sizeof *all, &error);
    }
    problem_clear(&problem);
    return error ? (int)error_report("", error) : STATUS_DONE;
}
