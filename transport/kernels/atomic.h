/* What photons need of an element, beyond its cross sections. Those are an Isotherm, whose rows
 * hold coherent scattering as elastic and the photoelectric effect as capture, and whose
 * scatterings are the shells that a photon can ionise. */
#ifndef TRANSPORT_KERNELS_ATOMIC_H
#define TRANSPORT_KERNELS_ATOMIC_H

#include "transport/kernels/nuclear.h"

#define ELECTRON_MASS 510998.95 /* eV */
#define FINE_STRUCTURE (1 / 137.035999084)
#define PLANCK_C 12398.4198 /* eV angstrom */

/* Each fills a vacancy from an outer Shell, and emits a photon or an electron. */
typedef struct {
    double energy;
    i32 from, ejected; /* the second is NONE for a photon */
} Transition;

typedef struct {
    double binding;
    Choice transitions;
    i32 first_transition;
} Shell;

/* The electrons that share a Compton profile. */
typedef struct {
    double binding;
    i32 profile; /* a Table of the size of their momentum along an axis, in units of mc */
    i32 shell;   /* or NONE */
} Orbital;

/* Momentum transfers are squared, in 1/angstrom^2. */
typedef struct {
    Function unbound; /* how many electrons scatter as if free, by transfer */
    i32 transfers;    /* a Table of them in coherent scattering */
    Choice orbitals;
    i32 first_orbital;
    i32 charge;
    i32 radiation; /* in `singles`: beta^2 W dsigma/dW by electron energy and by the photon's share
                    */
} Element;

enum { ELECTRON, POSITRON, CHARGES };

#endif
