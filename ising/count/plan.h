/* Chooses the cheapest method for a job, and says what it will need. */
#ifndef ISING_COUNT_PLAN_H
#define ISING_COUNT_PLAN_H

#include "ising/count/grid.h"
#include "ising/count/program.h"

/* Enumeration needs only the first two. The grid is an estimate until plan_tighten. */
typedef struct {
    IsingPlan figures;
    SkeinDevice device; /* with no more threads than memory allows */
    Sweep sweep;
    Program program;
    Grid grid;
} Plan;

/* Refuses a job that cannot fit. The plan must be cleared even then. */
bool plan_init(Plan *plan, const IsingInstance *instance, IsingJob job, SkeinDevice device,
               GError **error);
void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* Fits the grid to true bounds, which takes a few percent of the job's time. */
bool plan_tighten(Plan *plan, const IsingInstance *instance, GError **error);

#endif
