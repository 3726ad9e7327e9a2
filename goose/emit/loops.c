/* Inner loops. A loop is written when one of its phis is first asked for, and values that turn out
 * not to depend on it land in outer text before the loop itself does. */
#include "goose/emit/emitter.h"

typedef enum { PHI_START, PHI_PREPARE, PHI_ADVANCE } PhiStage;

/* NULL unless the trips of the phi's loop are lanes. */
static const Carry *carry_of(const Emitter *emitter, const Value *phi)
{
    if (loop_has_lanes(emitter, phi->loop))
        EACH (const Carry, carry, emitter->carries)
            if (carry->phi == phi)
                return carry;
    return NULL;
}

/* Each lane folds its own trips. A last value keeps the last vector that had any, and its mask. */
static void advance_carry(Emitter *emitter, const Carry *carry, const char *name, const char *next)
{
    const Value *phi = carry->phi;

    if (carry->rule != SKEIN_LAST) {
        emit_line(emitter, phi->loop, "%s = %s;", name,
                  select_text(emitter, phi->type, true, "lanes", next, name));
        return;
    }
    emit_line(emitter, phi->loop, "if (vmask_any(%s_takes)) %s = %s, %s_taken = %s_takes;", name,
              name, next, name, name);
}

static void emit_phi(Emitter *emitter, const Value *phi, PhiStage stage, int copy)
{
    const Carry *carry = carry_of(emitter, phi);
    bool wide = is_wide(emitter, phi), is_last = carry && carry->rule == SKEIN_LAST;
    const char *type = type_name(phi->type, wide), *name = emit_value(emitter, phi, copy);
    const char *next = text(emitter, "%s_next", name);
    const Loop *loop = phi->loop;

    if (stage == PHI_START) {
        emit_line(emitter, loop->parent, "%s %s = %s;", type, name,
                  emit_as(emitter, carry ? carry->identity : phi->args[0], copy, wide));
        if (is_last)
            emit_line(emitter, loop->parent, "vmask %s_taken = vmask_splat(false);", name);
    } else if (stage == PHI_PREPARE) {
        emit_line(emitter, loop, "const %s %s = %s;", type, next,
                  emit_as(emitter, phi->args[1], copy, wide));
        if (is_last)
            emit_line(emitter, loop, "const vmask %s_takes = %s;", name,
                      emit_active(emitter, carry->assigned, loop, copy));
    } else if (carry) {
        advance_carry(emitter, carry, name, next);
    } else {
        emit_line(emitter, loop, "%s = %s;", name, next);
    }
}

/* A phi's next value may be another phi, so all are read before any is changed. */
static void emit_phis(Emitter *emitter, const Loop *loop, PhiStage stage)
{
    EACH_POINTER (Value, phi, emitter->live) {
        if (phi->op != OP_PHI || phi->loop != loop)
            continue;
        if (phi->type == TYPE_ORDER && stage != PHI_ADVANCE)
            emit_scalar(emitter, phi->args[stage == PHI_PREPARE]);
        for (int copy = 0; phi->type != TYPE_ORDER && copy < emitter->copies; copy++)
            emit_phi(emitter, phi, stage, copy);
    }
}

static const char *outcome_text(Emitter *emitter, const Value *phi)
{
    const Outcome *outcome = (const Outcome *)emitter->finished->outcomes->data;

    while (outcome->phi != phi)
        outcome++;
    if (outcome->sum < 0)
        return emit_scalar(emitter, outcome->value);
    return text(emitter, "%s + SKEIN_CELL(%s, sums, SUMS, %d, n0)",
                emit_scalar(emitter, outcome->value), type_name(phi->type, false), outcome->sum);
}

const char *emit_exit(Emitter *emitter, const Value *exit, int copy)
{
    const Value *phi = exit->args[0];

    if (emitter->finished)
        return outcome_text(emitter, phi);

    const char *name = emit_value(emitter, phi, copy);
    const Carry *carry = carry_of(emitter, phi);

    if (!carry)
        return name;
    const char *first = emit_value(emitter, phi->args[0], copy);

    if (carry->rule == SKEIN_LAST)
        return select_text(
            emitter, phi->type, false, text(emitter, "vmask_any(%s_taken)", name),
            lane_text(emitter, phi->type, name, text(emitter, "vmask_last(%s_taken)", name)),
            first);
    if (phi->type == TYPE_BOOL)
        return text(emitter,
                    carry->rule == SKEIN_OR ? "%s | vmask_any(%s)" : "%s & !vmask_any(~%s)", first,
                    name);
    emit_lane_fold(emitter, emitter_body(emitter, exit->scope), carry->rule, phi->type, name);
    return fold_text(emitter, carry->rule, phi->type, false, first,
                     lane_text(emitter, phi->type, name, "0"));
}

void emit_stores(Emitter *emitter, const Loop *loop)
{
    const Store *end = loop->stores + loop->store_count;

    for (const Store *store = loop->stores; store < end; store++) {
        emit_scalar(emitter, store->value);
        emit_scalar(emitter, store->mask);
        if (store->place->index)
            emit_scalar(emitter, store->place->index);
    }
    for (int copy = 0; copy < emitter->copies; copy++)
        for (const Store *store = loop->stores; store < end; store++)
            emit_store(emitter, loop, store, copy);
}

/* Whole vectors get a copy of the body without masks. The last one reaches back over trips that are
 * done, if there are any, so that its loads need no mask either. */
static void write_lane_loop(Emitter *emitter, const Loop *loop, const char *trips, const char *body)
{
    int d = loop->depth;

    emit_line(emitter, loop->parent, "for (i64 n%d = 0, trips = %s; n%d < trips; n%d = trips) {", d,
              trips, d, d);
    emit_line(emitter, loop->parent, "for (; trips - n%d >= LANES; n%d += LANES) {", d, d);
    emit_line(emitter, loop->parent,
              "const vmask lanes = vmask_splat(true), loaded = lanes;\n%s        }", body);
    emit_line(emitter, loop->parent, "if (n%d == trips) break;", d);
    emit_line(emitter, loop->parent,
              "const int left = trips - n%d, again = n%d ? LANES - left : 0;", d, d);
    emit_line(
        emitter, loop->parent,
        "const vmask loaded = vmask_first(again + left), lanes = loaded & ~vmask_first(again);");
    emit_line(emitter, loop->parent, "n%d -= again;\n%s        }", d, body);
}

static void write_loop(Emitter *emitter, const Loop *loop, const char *body)
{
    bool has_lanes = loop_has_lanes(emitter, loop);
    int d = loop->depth;

    if (!loop->trips || (loop->trips->varying && !has_lanes)) {
        emit_line(emitter, loop->parent, "for (i64 n%d = 0;; n%d++) {\n%s        }", d, d, body);
        return;
    }
    const char *trips = text(emitter, "%s ? %s : 0", emit_any_active(emitter, loop->mask),
                             emit_scalar(emitter, loop->trips));

    if (has_lanes)
        write_lane_loop(emitter, loop, trips, body);
    else
        emit_line(emitter, loop->parent,
                  "for (i64 n%d = 0, trips = %s; n%d < trips; n%d++) {\n%s        }", d, trips, d,
                  d, body);
}

void emit_inner_loop(Emitter *emitter, const Loop *loop)
{
    if (!g_hash_table_add(emitter->done, (Loop *)loop))
        return;
    emit_phis(emitter, loop, PHI_START);
    if (loop->running && !loop_has_lanes(emitter, loop))
        emit_line(emitter, loop, "if (!%s) break;", emit_any_active(emitter, loop->running));
    if (loop->busy && loop_has_lanes(emitter, loop))
        emit_line(emitter, loop, "if (!vmask_any(%s)) continue;",
                  emit_active(emitter, loop->busy, loop, 0));
    if (emitter->begin_trip)
        emitter->begin_trip(emitter, loop);
    emit_phis(emitter, loop, PHI_PREPARE);
    if (!emitter->begin_trip)
        emit_stores(emitter, loop);
    emit_phis(emitter, loop, PHI_ADVANCE);

    const char *body = emitter_body(emitter, loop)->str;

    if (!emitter->write_loop || !emitter->write_loop(emitter, loop, body))
        write_loop(emitter, loop, body);
}
