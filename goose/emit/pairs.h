/* Writes the parts of a pair loop that skein/pairs.h describes. */
#ifndef GOOSE_EMIT_PAIRS_H
#define GOOSE_EMIT_PAIRS_H

#include "goose/emit/cpu.h"

/* The least LANE_BYTES that its code needs. */
int pairs_lane_bytes(const Pairs *pairs, const Kernel *kernel);

/* The SkeinPairCode of one width. */
void emit_pair_code(GString *out, const ChunkPlan *plan, const Pairs *pairs, Shape shape);
/* The functions that fill the tables and use the sums, which serve all widths. */
void emit_pair_ends(GString *out, const ChunkPlan *plan, const Pairs *pairs, int lane_bytes);
/* Appends declarations to the entry, and returns the fields of SkeinLoop that refer to them. */
const char *describe_pairs(GString *out, Emitter *entry, const Pairs *pairs, int lane_bytes,
                           bool for_gpus);

/* listed.c */
/* Defines the SkeinFinder LOOP_PART(find). */
void emit_finder(GString *out, const ChunkPlan *plan, const Pairs *pairs, const char *sizes);
/* Defines LOOP_PART(listed) and LOOP_PART(trips_of). */
void emit_listed_chunk(GString *out, const ChunkPlan *plan, const Pairs *pairs);

/* spans.c: defines the SkeinTest LOOP_PART(test). */
void emit_pair_test(GString *out, const Kernel *kernel, const Pairs *pairs, const char *sizes);

#endif
