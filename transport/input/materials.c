#include "transport/input/reader.h"

static const double DEFAULT_TEMPERATURE = 293.6;

/* A relative path in the model starts from the model's folder. */
static void open_library(Reader *r, xmlNode *materials)
{
    const char *named = xml_text(r, materials, "cross_sections");
    const char *path = named ? named : g_getenv("OPENMC_MG_CROSS_SECTIONS");

    if (!path)
        refuse(r, materials,
               "no multigroup library is named; add <cross_sections> to <materials> "
               "or set OPENMC_MG_CROSS_SECTIONS");
    if (named && !g_path_is_absolute(named)) {
        g_autofree char *folder = g_path_get_dirname(r->problem->path);
        g_autofree char *joined = g_build_filename(folder, named, NULL);

        path = keep_text(r, joined);
    }
    library_open(r, xml_place(materials, "cross_sections"), path);
}

static void read_material(Reader *r, xmlNode *node)
{
    int id = define_id(r, node, ID_MATERIAL);

    if (xml_next(node, NULL, "nuclide"))
        refuse(r, node,
               "material %d is made of nuclides, which is not supported; it needs one "
               "<macroscopic>",
               id);
    xmlNode *data = xml_required_child(r, node, "macroscopic"),
            *density = xml_child(r, node, "density");
    double scale = xml_has(r, density, "value") ? xml_real(r, density, "value") : 1;
    const char *name = xml_text(r, data, "name");

    xml_choice(r, density, "units", CHOICES("macro"), 0);
    if (scale <= 0)
        refuse(r, density, "material %d has density %g; it must be positive", id, scale);
    if (!name)
        refuse(r, data, "<macroscopic> needs a value for 'name'");
    library_add_material(r, data, name,
                         xml_has(r, node, "temperature") ? xml_real(r, node, "temperature")
                                                         : DEFAULT_TEMPERATURE,
                         scale);
    xml_pass_over(node, "name");
    xml_pass_over(node, "depletable");
    xml_pass_over(node, "volume");
}

void read_materials(Reader *r, xmlNode *materials)
{
    open_library(r, materials);
    r->facts.group_count = r->library.groups;

    /* The void takes index 0, under an id that no input can have. */
    bind_id(r, ID_MATERIAL, NONE, 0);
    for (int group = 0; group < r->library.groups; group++)
        g_array_append_vals(r->media, &(Medium){.response[SCORE_FLUX] = 1}, 1);
    FOR_EACH (node, materials, "material")
        read_material(r, node);
}
