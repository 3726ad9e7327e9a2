/* Messages about a spot in the user's source. */
#ifndef GOOSE_DIAGNOSTIC_H
#define GOOSE_DIAGNOSTIC_H

#include "common/error.h"
#include "goose/ir/ir.h"

/* Sets the error to the file, line and reason, the line itself and a caret. Returns false. */
[[gnu::format(printf, 3, 4)]] bool refuse_at(GError **error, Location location, const char *format,
                                             ...);

#endif
