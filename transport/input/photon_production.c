/* The photons of a nuclide's reactions. */
#include "transport/input/reactions.h"
#include "transport/kernels/functions.h"
#include "transport/kernels/mt.h"

/* Infinite for a polynomial that is not constant. */
static double most_yield(const Reader *r, Function yield)
{
    const double *values = AT(
        r->reals, double, yield.points.first + (yield.regions.count > 0 ? yield.points.count : 0));
    double most = yield.regions.count == 0 && yield.points.count > 1 ? INFINITY : 0;

    for (int n = 0; n < yield.points.count; n++)
        most = fmax(most, values[n]);
    return most;
}

i32 read_emitter(const Folder *reaction)
{
    Reader *r = reaction->r;
    Names names = list_folder(reaction);
    double *yields = scratch(r, names.count, sizeof *yields);
    Emitter emitter = {.products.first = (i32)r->products->len};

    for (int n = 0; n < names.count; n++) {
        if (!g_str_has_prefix(names.of[n], "product_"))
            continue;
        g_auto(Folder) folder = open_folder(reaction, "%s", names.of[n]);

        if (text_is(&folder, "particle", "photon")) {
            Product product = read_product(&folder, false);

            yields[emitter.products.count++] = most_yield(r, product.yield);
            add_entries(r->products, &product, 1);
        }
    }
    if (isfinite(sum_of(yields, emitter.products.count)))
        emitter.by_most_yield = add_choice(r, yields, yields, emitter.products.count);
    return emitter.products.count > 0 ? add_entries(r->emitters, &emitter, 1) : NONE;
}

/* The library has no delayed photons, so more prompt ones carry their energy. */
static double fission_factor(const Model *model, const Sheet *sheet, double energy)
{
    double prompt = evaluate(model, sheet->reactions.prompt_photons, energy);

    return prompt > 0 ? 1 + evaluate(model, sheet->reactions.delayed_photons, energy) / prompt : 1;
}

static Reals production_of(const Sheet *sheet, const Reaction *reaction)
{
    Reals section = section_of(sheet, reaction);
    Model model = model_so_far(sheet->r);
    Span products = model.emitters[reaction->emitter].products;
    const double *energies = sheet->grid.of + sheet->grid.count - section.count;
    double *production = scratch(sheet->r, section.count, sizeof *production);

    for (int n = 0; n < section.count; n++) {
        for (int p = 0; p < products.count && section.of[n] > 0; p++)
            production[n] +=
                section.of[n] *
                evaluate(&model, model.products[products.first + p].yield, energies[n]);
        if (is_fission(reaction->mt))
            production[n] *= fission_factor(&model, sheet, energies[n]);
    }
    return (Reals){production, section.count};
}

Span add_photon_channels(const Sheet *sheet)
{
    Reader *r = sheet->r;
    int rows = sheet->grid.count;
    double *sum = scratch(r, rows, sizeof *sum);
    i32 first = add_room(r->channels, 1);

    /* Capture and fission come early, and end the search for a slow neutron. */
    for (int reaches_down = 1; reaches_down >= 0; reaches_down--) {
        for (const Reaction *x = sheet->reactions.of;
             x < sheet->reactions.of + sheet->reactions.count; x++) {
            if (x->emitter == NONE || (section_of(sheet, x).count == rows) != reaches_down)
                continue;
            Reals production = production_of(sheet, x);

            for (int n = 0; n < production.count; n++)
                sum[rows - production.count + n] += production.of[n];
            add_channel(sheet, production, x->mt, x->emitter);
        }
    }
    *AT(r->channels, Channel, first) = (Channel){add_singles(r, sum, rows), 0, MT_TOTAL, NONE};
    return (Span){first, (i32)r->channels->len - first};
}
