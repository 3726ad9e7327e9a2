/* How electrons and positrons slow down in a mixture, and so how much they radiate on the way.
 * Collisions follow Bethe's formula as in ICRU 37, with Sternheimer's (1982) density effect. */
#include "transport/input/data.h"
#include "transport/kernels/cascade.h"

struct Stopping {
    double excitation;
    int oscillators;
    double *electrons, *energies; /* of each; conduction electrons have no energy */
};

static void require_same_grid(Grid *shared, const Folder *folder, const char *name)
{
    Reader *r = folder->r;
    Array own = read_grid(folder, name, 2);

    if (shared->count == 0)
        *shared = add_grid(r, own.of, own.count);

    bool is_same = own.count == shared->count;

    for (int n = 0; is_same && n < own.count; n++)
        is_same = fabs(*AT(r->reals, double, shared->first + n) - own.of[n]) <= 1e-9 * own.of[n];
    if (!is_same)
        refuse_data(folder, "'%s' must be the same for every element", name);
}

const Stopping *read_stopping(Element *element, const Folder *folder)
{
    Reader *r = folder->r;
    ModelFacts *facts = &r->facts;
    Array electrons = read_array(folder, "num_electrons", 1);
    const double *energies = read_exactly(folder, "ionization_energy", electrons.count);
    Stopping *stopping = keep(r, 1, sizeof *stopping);

    *stopping = (Stopping){read_number(folder, "I"), electrons.count,
                           keep(r, electrons.count, sizeof(double)),
                           keep(r, electrons.count, sizeof(double))};
    for (int n = 0; n < electrons.count; n++) {
        stopping->electrons[n] = fabs(electrons.of[n]);
        stopping->energies[n] = electrons.of[n] < 0 ? 0 : energies[n];
    }
    require_same_grid(&facts->electron_energies, folder, "electron_energy");
    require_same_grid(&facts->photon_shares, folder, "photon_energy");

    const double *grid = AT(r->reals, double, facts->electron_energies.first);
    gint64 count = (gint64)facts->electron_energies.count * facts->photon_shares.count;
    double *sections = read_exactly(folder, "dcs", count);

    if (stopping->excitation <= 0 || grid[0] <= 0)
        refuse_data(folder, "'I' and 'electron_energy' must be positive");
    facts->most_energy[PHOTON] =
        fmin(facts->most_energy[PHOTON], grid[facts->electron_energies.count - 1]);
    facts->least_radiated = fmax(facts->cut_offs[PHOTON], grid[0]);
    for (int charge = 0; charge < CHARGES; charge++)
        facts->least_radiating[charge] =
            fmax(facts->least_radiating[charge], facts->least_radiated);
    for (int n = 0; n < count; n++)
        sections[n] *= element->charge * element->charge;
    element->radiation = add_singles(r, sections, (int)count);
    return stopping;
}

/* Energies are squared, and in units of the plasma energy. */
typedef struct {
    double strength, square;
} Oscillator;

typedef struct {
    double electrons;      /* per barn cm */
    double charge_squared; /* the mean over atoms */
    double log_excitation;
    Oscillator *oscillators;
    int count;
} Matter;

/* The square of the oscillator's level in the medium. */
static double level_of(Oscillator o, double scale)
{
    return o.square > 0 ? scale * o.square + 2 * o.strength / 3 : o.strength;
}

/* The oscillators are scaled to give the mean excitation energy. */
static void fit_oscillators(const Matter *m, double log_plasma)
{
    double low = -20, high = 20;

    for (int step = 0; step < 30; step++) {
        double middle = (low + high) / 2, scale = exp(middle), sum = log_plasma;

        for (int n = 0; n < m->count; n++)
            sum += m->oscillators[n].strength * log(level_of(m->oscillators[n], scale)) / 2;
        *(sum < m->log_excitation ? &low : &high) = middle;
    }
    for (int n = 0; n < m->count; n++)
        m->oscillators[n].square *= exp(low);
}

static Matter matter_of(Reader *r, Span ingredients, const Evaluation *const *elements)
{
    /* For one electron in a barn cm, in eV^2. */
    const double plasma_square = 1378.84;
    Model model = model_so_far(r);
    const Ingredient *first = model.ingredients + ingredients.first,
                     *end = first + ingredients.count;
    Matter m = {0};
    double atoms = 0;
    int room = 0;

    for (const Ingredient *i = first; i < end; i++) {
        double charge = element_of(&model, i)->charge;

        atoms += i->density;
        m.electrons += i->density * charge;
        m.charge_squared += i->density * charge * charge;
        m.log_excitation += i->density * charge * log(elements[i->nuclide]->stopping->excitation);
        room += elements[i->nuclide]->stopping->oscillators;
    }
    m.charge_squared /= atoms;
    m.log_excitation /= m.electrons;
    m.oscillators = scratch(r, room + 1, sizeof *m.oscillators);

    double conducting = 0;

    for (const Ingredient *i = first; i < end; i++) {
        const Stopping *own = elements[i->nuclide]->stopping;

        for (int n = 0; n < own->oscillators; n++) {
            Oscillator o = {i->density * own->electrons[n] / m.electrons,
                            own->energies[n] * own->energies[n] / (plasma_square * m.electrons)};

            conducting += o.square > 0 ? 0 : o.strength;
            if (o.square > 0)
                m.oscillators[m.count++] = o;
        }
    }
    if (conducting > 0)
        m.oscillators[m.count++] = (Oscillator){conducting, 0};
    fit_oscillators(&m, log(plasma_square * m.electrons) / 2);
    return m;
}

/* `root` solves sum of strength / (square + root) = 1 / beta^2 - 1. It grows with the energy, and
 * Newton's method reaches it from below, so each call starts from the last. */
static double density_effect(double *root, const Matter *m, double beta_squared)
{
    double wanted = 1 / beta_squared - 1, effect = 0;
    Oscillator last = m->oscillators[MAX(m->count - 1, 0)];

    *root = fmax(*root, last.square > 0 ? 0 : last.strength / wanted);
    /* NOLINTNEXTLINE(bugprone-float-loop-counter): Newton's method */
    for (double step = INFINITY; step > 1e-6 * *root; *root += fmax(step, 0)) {
        double sum = 0, slope = 0;

        for (int n = 0; n < m->count; n++) {
            double term = 1 / (m->oscillators[n].square + *root);

            sum += m->oscillators[n].strength * term;
            slope += m->oscillators[n].strength * term * term;
        }
        step = (sum - wanted) / slope;
    }
    for (int n = 0; n < m->count; n++)
        effect += m->oscillators[n].strength * log1p(*root / level_of(m->oscillators[n], 1));
    return effect - *root * (1 - beta_squared);
}

/* Times beta^2, in eV/cm. */
static double collision_loss(const Matter *m, int charge, double energy, double beta_squared,
                             double effect)
{
    /* 2 pi r_e^2, in barns. */
    const double area = 0.498935;
    double tau = energy / ELECTRON_MASS, y = 1 / (tau + 2);
    double own = charge == ELECTRON
                     ? (1 - beta_squared) * (1 + tau * tau / 8 - (2 * tau + 1) * G_LN2)
                     : 2 * G_LN2 - beta_squared / 12 * (23 + y * (14 + y * (10 + 4 * y)));

    return area * ELECTRON_MASS * m->electrons *
           fmax(2 * (log(energy) - m->log_excitation) + log1p(tau / 2) + own - effect, 0.1);
}

/* What a positron radiates, as a share of an electron: PENELOPE's fit to Kim et al. (1986). */
static double positron_share(const Matter *m, double energy)
{
    static const double terms[] = {-1.8080e-6, 7.0568e-5, -1.0595e-3, 7.7446e-3,
                                   -3.1516e-2, 6.1274e-2, -1.2359e-1};
    double t = log1p(1e6 * energy / (ELECTRON_MASS * m->charge_squared)), sum = 0;

    for (size_t n = 0; n < G_N_ELEMENTS(terms); n++)
        sum = (sum + terms[n]) * t;
    return -expm1(sum);
}

i32 add_slowing(Reader *r, int mixture, const Evaluation *const *elements)
{
    Matter m = matter_of(r, AT(r->mixtures, Mixture, mixture)->ingredients, elements);
    Model model = model_so_far(r);
    int rows = r->facts.electron_energies.count, columns = r->facts.photon_shares.count;
    const double *shares = model.reals + r->facts.photon_shares.first;
    double *energies =
        adopt(r, g_memdup2(model.reals + r->facts.electron_energies.first, rows * sizeof(double)));
    double *bounds = scratch(r, rows, sizeof *bounds),
           *tries = scratch(r, (size_t)CHARGES * rows, sizeof *tries);
    double root = 0;

    for (int row = 0; row < rows; row++) {
        double energy = energies[row], gamma = 1 + energy / ELECTRON_MASS,
               beta_squared = 1 - 1 / (gamma * gamma);
        double effect = density_effect(&root, &m, beta_squared), radiative_loss = 0;

        for (int n = 0; n < columns; n++) {
            int last = n == columns - 1;
            double section = radiative_section(&model, mixture, row, (Between){n - last, last});

            bounds[row] = fmax(bounds[row], section);
            radiative_loss += energy * section * (shares[n + !last] - shares[n - (n > 0)]) / 2;
        }
        for (int charge = 0; charge < CHARGES; charge++) {
            double share = charge == POSITRON ? positron_share(&m, energy) : 1;

            tries[charge * rows + row] =
                share * bounds[row] * fmax(log(energy / r->facts.least_radiated), 0) /
                (share * radiative_loss + collision_loss(&m, charge, energy, beta_squared, effect));
        }
    }
    for (int charge = 0; charge < CHARGES; charge++) {
        double total;
        Table table = add_columns(
            &total, r, (Columns){energies, tries + charge * rows, NULL, rows, LINEAR_LINEAR, 0});

        add_reals(r, bounds, rows);
        add_reals(r, &total, 1);
        add_entries(r->tables, &table, 1);
    }
    return (i32)r->tables->len - CHARGES;
}
