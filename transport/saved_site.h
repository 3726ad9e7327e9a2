/* A site as OpenMC's source and statepoint files hold it. */
#ifndef TRANSPORT_SAVED_SITE_H
#define TRANSPORT_SAVED_SITE_H

#include <hdf5.h>

enum { SAVED_NEUTRON = 2112, SAVED_PHOTON = 22 };

typedef struct {
    double position[3], direction[3];
    double energy; /* in a multigroup run, the index of the group */
    double time, weight;
    int delayed_group, surface, particle;
} SavedSite;

/* The caller closes it. */
hid_t saved_site_type(void);

#endif
