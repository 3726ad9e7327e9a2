/* The sites of a source or statepoint file. */
#include "transport/input/data.h"
#include "transport/input/xml.h"
#include "transport/kernels/cross_sections.h"
#include "transport/saved_site.h"

static Site site_of(const Folder *root, const SavedSite *saved, int number)
{
    const ModelFacts *facts = &root->r->facts;
    double length = sqrt(dot3(saved->direction, saved->direction));
    Site site = {.energy = saved->energy, .weight = saved->weight};

    /* Earlier files number the neutron 0. */
    if (saved->particle != NEUTRON && saved->particle != 0)
        refuse_data(root, "site %d is not a neutron", number);
    if (!(length > 0 && site.weight > 0 &&
          isfinite(length + site.weight + sum_of(saved->position, 3))))
        refuse_data(root, "site %d needs a finite position, a direction and a positive weight",
                    number);
    for (int a = 0; a < 3; a++) {
        site.position[a] = saved->position[a];
        site.direction[a] = saved->direction[a] / length;
    }
    if (facts->group_count == 0) {
        if (!(site.energy > 0 && site.energy <= facts->most_energy))
            refuse_data(root, "site %d has %g eV; the library ends at %g eV", number, site.energy,
                        facts->most_energy);
        return site;
    }
    if (!(site.energy >= 0 && site.energy < facts->group_count &&
          site.energy == floor(site.energy)))
        refuse_data(root, "site %d has E = %g; with groups it must be the index of one, from 0",
                    number, site.energy);
    site.group = (i32)site.energy;
    site.energy = group_middle((Model[]){model_so_far(root->r)}, site.group);
    return site;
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
    for (int n = 0; n < sites.count; n++)
        *AT(r->sites, Site, sites.first + n) = site_of(&bank, &saved[n], n + 1);
    return sites;
}
