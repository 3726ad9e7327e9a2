/* The sites of a source or statepoint file. */
#include "transport/input/data.h"
#include "transport/input/xml.h"
#include "transport/kernels/cross_sections.h"
#include "transport/saved_site.h"

static Site site_of(const Folder *root, const SavedSite *saved, int number, bool holds_groups)
{
    double length = sqrt(dot3(saved->direction, saved->direction));
    Site site = {.energy = saved->energy, .weight = saved->weight};

    /* Earlier files number them as the kinds are. */
    site.kind = saved->particle == SAVED_PHOTON || saved->particle == PHOTON;
    if (site.kind == NEUTRON && saved->particle != SAVED_NEUTRON && saved->particle != NEUTRON)
        refuse_data(root, "site %d is neither a neutron nor a photon", number);
    if (site.kind == PHOTON && !has(root->r, PHOTONS))
        refuse_data(root, "site %d is a photon; set photon_transport", number);
    if (!(length > 0 && site.weight > 0 &&
          isfinite(length + site.weight + sum_of(saved->position, 3))))
        refuse_data(root, "site %d needs a finite position, a direction and a positive weight",
                    number);
    for (int a = 0; a < 3; a++) {
        site.position[a] = saved->position[a];
        site.direction[a] = saved->direction[a] / length;
    }
    Model model = model_so_far(root->r);

    if (holds_groups)
        site.energy = group_middle(&model, (i32)site.energy);
    if (!(site.energy > 0 && site.energy <= model.facts.most_energy[site.kind]))
        refuse_data(root, "site %d has %g eV; the library ends at %g eV", number, site.energy,
                    model.facts.most_energy[site.kind]);
    return site;
}

/* A multigroup run saves the index of a site's group in place of its energy. */
static bool are_groups(const SavedSite *saved, int count, int groups)
{
    for (int n = 0; n < count; n++)
        if (!(saved[n].energy >= 0 && saved[n].energy < groups &&
              saved[n].energy == floor(saved[n].energy)))
            return false;
    return true;
}

Span read_source_file(Reader *r, const xmlNode *where, const char *path)
{
    Folder root = open_data_file(r, where, path);

    read_choice(&root, "filetype", CHOICES("source", "statepoint"));

    Folder bank = open_folder(&root, "source_bank");
    hid_t space = H5Dget_space(bank.id);
    hssize_t count = H5Sget_simple_extent_npoints(space);

    H5Sclose(space);
    if (count < 1 || count + r->sites->len > MAX_INSTANCES)
        refuse_data(&bank, "it must hold 1 to %d sites", MAX_INSTANCES);

    SavedSite *saved = scratch(r, count, sizeof *saved);
    hid_t type = saved_site_type();
    herr_t status = H5Dread(bank.id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, saved);
    Span sites = {add_room(r->sites, (int)count), (i32)count};

    H5Tclose(type);
    if (status < 0)
        refuse_data(&bank, "it is damaged or does not hold sites");
    bool holds_groups = are_groups(saved, sites.count, r->facts.group_count);

    for (int n = 0; n < sites.count; n++)
        *AT(r->sites, Site, sites.first + n) = site_of(&bank, &saved[n], n + 1, holds_groups);
    return sites;
}
