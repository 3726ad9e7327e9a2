#include "transport/saved_site.h"

#include <stddef.h>

hid_t saved_site_type(void)
{
    hid_t vector = H5Tcreate(H5T_COMPOUND, sizeof(double[3]));
    hid_t site = H5Tcreate(H5T_COMPOUND, sizeof(SavedSite));

    for (size_t a = 0; a < 3; a++)
        H5Tinsert(vector, (const char[]){"xyz"[a], '\0'}, a * sizeof(double), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "r", offsetof(SavedSite, position), vector);
    H5Tinsert(site, "u", offsetof(SavedSite, direction), vector);
    H5Tinsert(site, "E", offsetof(SavedSite, energy), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "time", offsetof(SavedSite, time), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "wgt", offsetof(SavedSite, weight), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "delayed_group", offsetof(SavedSite, delayed_group), H5T_NATIVE_INT);
    H5Tinsert(site, "surf_id", offsetof(SavedSite, surface), H5T_NATIVE_INT);
    H5Tinsert(site, "particle", offsetof(SavedSite, particle), H5T_NATIVE_INT);
    H5Tclose(vector);
    return site;
}
