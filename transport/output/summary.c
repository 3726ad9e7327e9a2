/* summary.h5, version 6: the materials and geometry, from which OpenMC's Python rebuilds the model.
 */
#include "transport/output/files.h"
#include "transport/output/h5.h"

static void write_nuclides(H5Place root, const Problem *problem)
{
    H5Place group = h5_group(root, "nuclides");
    guint count = problem->nuclides->len;
    g_autofree const char **names = g_new(const char *, count);
    g_autofree double *masses = g_new(double, count);

    for (guint n = 0; n < count; n++) {
        names[n] = AT(problem->nuclides, NuclideRecord, n)->name;
        masses[n] = AT(problem->nuclides, NuclideRecord, n)->mass;
    }
    h5_integer(h5_attributes(group), "n_nuclides", count);
    h5_texts(group, "names", names, count);
    h5_reals(group, "awrs", masses, count);
}

static void write_material(H5Place materials, const MaterialRecord *record)
{
    H5Place group = h5_group(materials, "material %d", record->id);

    h5_integer(h5_attributes(group), "depletable", record->depletable);
    if (record->volume > 0)
        h5_real(h5_attributes(group), "volume", record->volume);
    if (record->temperature >= 0)
        h5_real(h5_attributes(group), "temperature", record->temperature);
    h5_text(group, "name", record->name);
    h5_real(group, "atom_density", record->density);
    if (record->macroscopic) {
        h5_texts(group, "macroscopics", &record->macroscopic, 1);
        return;
    }
    h5_texts(group, "nuclides", record->nuclides.of, record->nuclides.count);
    h5_reals(group, "nuclide_densities", record->densities, record->nuclides.count);
    if (record->bindings.count > 0)
        h5_texts(group, "sab_names", record->bindings.of, record->bindings.count);
}

static void write_surface(H5Place surfaces, const Problem *problem, guint index)
{
    const SurfaceRecord *record = AT(problem->surfaces, SurfaceRecord, index);
    H5Place group = h5_group(surfaces, "surface %d", record->id);
    i32 partner = problem->model.surfaces[index].partner;

    h5_text(group, "name", record->name);
    h5_text(group, "type", record->type);
    h5_text(group, "boundary_type", record->boundary);
    h5_reals(group, "coefficients", record->coefficients.of, record->coefficients.count);
    if (partner != NONE)
        h5_integer(group, "periodic_surface_id", AT(problem->surfaces, SurfaceRecord, partner)->id);
}

static void write_cell(H5Place cells, const CellRecord *record, const Cell *cell)
{
    H5Place group = h5_group(cells, "cell %d", record->id);
    g_autofree char *region = g_strdelimit(g_strdup(record->region), "\t\r\n", ' ');

    h5_text(group, "name", record->name);
    h5_text(group, "region", region);
    h5_integer(group, "universe", record->universe);
    if (cell->fill_kind >= FILL_UNIVERSE) {
        h5_text(group, "fill_type", cell->fill_kind == FILL_LATTICE ? "lattice" : "universe");
        h5_integer(group, cell->fill_kind == FILL_LATTICE ? "lattice" : "fill",
                   record->fills.of[0]);
        if (cell->translation[0] != 0 || cell->translation[1] != 0 || cell->translation[2] != 0)
            h5_reals(group, "translation", cell->translation, 3);
        if (record->rotation.count > 0)
            h5_reals(group, "rotation", record->rotation.of, record->rotation.count);
        return;
    }
    h5_text(group, "fill_type", "material");
    h5_array(group, "material", H5T_NATIVE_INT, record->fills.count > 1,
             (hsize_t[]){record->fills.count}, record->fills.of);
    h5_reals(group, "temperature", record->temperatures.of, record->temperatures.count);
}

static int universe_id(const Problem *problem, i32 index)
{
    return index == NONE ? NONE : *AT(problem->universes, int, index);
}

static void write_universe(H5Place universes, const Problem *problem, i32 index)
{
    const Universe *universe = &problem->model.universes[index];
    g_autofree int *ids = g_new(int, universe->cell_count);

    for (int c = 0; c < universe->cell_count; c++)
        ids[c] = problem->model.cells[universe->first_cell + c].id;
    h5_integers(h5_group(universes, "universe %d", universe_id(problem, index)), "cells", ids,
                universe->cell_count);
}

/* A rectangular lattice's rows are stored from the top down. */
static void write_tiles(H5Place group, const Problem *problem, const Lattice *lattice)
{
    int columns = lattice->size[0], rows = lattice->size[1],
        count = columns * rows * lattice->size[2];
    g_autofree int *ids = g_new(int, count);

    for (int t = 0; t < count; t++)
        ids[lattice->is_hexagonal ? t : t + (rows - 1 - 2 * (t / columns % rows)) * columns] =
            universe_id(problem, problem->model.tiles[lattice->first_tile + t].universe);
    h5_array(group, "universes", H5T_NATIVE_INT, 3, (hsize_t[]){lattice->size[2], rows, columns},
             ids);
}

static void write_lattice(H5Place lattices, const Problem *problem, guint index)
{
    const LatticeRecord *record = AT(problem->lattices, LatticeRecord, index);
    const Lattice *lattice = &problem->model.lattices[index];
    H5Place group = h5_group(lattices, "lattice %d", record->id);

    h5_text(group, "name", record->name);
    h5_text(group, "type", lattice->is_hexagonal ? "hexagonal" : "rectangular");
    h5_integer(group, "outer", universe_id(problem, lattice->outer));
    h5_reals(group, "pitch", lattice->pitch + lattice->is_hexagonal,
             lattice->axes - lattice->is_hexagonal);
    h5_reals(group, lattice->is_hexagonal ? "center" : "lower_left", record->anchor, lattice->axes);
    if (lattice->is_hexagonal) {
        h5_integer(group, "n_rings", lattice->size[0] / 2 + 1);
        h5_integer(group, "n_axial", lattice->size[2]);
        h5_text(group, "orientation", lattice->steps[0][1] == 0 ? "x" : "y");
    } else {
        h5_integers(group, "dimension", lattice->size, lattice->axes);
    }
    write_tiles(group, problem, lattice);
}

static H5Place counted_group(H5Place parent, const char *name, const GArray *records)
{
    g_autofree char *count_name = g_strconcat("n_", name, NULL);

    h5_integer(h5_attributes(parent), count_name, records->len);
    return h5_group(parent, "%s", name);
}

bool write_summary(const char *path, const Problem *problem, GError **error)
{
    H5Writer writer;
    H5Place root = h5_create(&writer, "summary", 6, 1), geometry = h5_group(root, "geometry");
    H5Place materials = counted_group(root, "materials", problem->materials);
    H5Place surfaces = counted_group(geometry, "surfaces", problem->surfaces);
    H5Place cells = counted_group(geometry, "cells", problem->cells);
    H5Place universes = counted_group(geometry, "universes", problem->universes);
    H5Place lattices = counted_group(geometry, "lattices", problem->lattices);

    write_nuclides(root, problem);
    for (guint n = 0; n < problem->materials->len; n++)
        write_material(materials, AT(problem->materials, MaterialRecord, n));
    for (guint n = 0; n < problem->surfaces->len; n++)
        write_surface(surfaces, problem, n);
    for (guint n = 0; n < problem->cells->len; n++)
        write_cell(cells, AT(problem->cells, CellRecord, n), &problem->model.cells[n]);
    for (guint n = 0; n < problem->universes->len; n++)
        write_universe(universes, problem, (i32)n);
    for (guint n = 0; n < problem->lattices->len; n++)
        write_lattice(lattices, problem, n);
    return h5_save(&writer, path, error);
}
