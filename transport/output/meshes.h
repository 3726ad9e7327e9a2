#ifndef TRANSPORT_OUTPUT_MESHES_H
#define TRANSPORT_OUTPUT_MESHES_H

#include "transport/output/h5.h"
#include "transport/problem.h"

/* The attributes that count and list a group's records. */
void write_ids(H5Place group, const char *count_name, GArray *records);
void write_meshes(H5Place parent, const Problem *problem);

#endif
