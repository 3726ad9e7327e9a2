/* The steps of a build: preprocess, translate, compile for each width, and link. */
#ifndef GOOSE_DRIVER_H
#define GOOSE_DRIVER_H

#include "goose/arguments.h"

bool driver_build(const Arguments *arguments, GError **error);

#endif
