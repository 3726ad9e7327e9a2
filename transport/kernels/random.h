/* Random numbers from a counter: Philox4x32-10 (Salmon et al., SC11). A particle owns a key, so
 * its history does not depend on when or where it is run. */
#ifndef TRANSPORT_KERNELS_RANDOM_H
#define TRANSPORT_KERNELS_RANDOM_H

#include "transport/kernels/model.h"

typedef struct {
    u32 word[4];
} Draw;

typedef struct {
    u64 key;
    u32 count;
} Stream;

FN Draw philox(Draw x, u64 key)
{
    u32 low = (u32)key, high = (u32)(key >> 32);

    UNROLL for (int round = 0; round < 10; round++) {
        u64 a = (u64)0xD2511F53U * x.word[0], b = (u64)0xCD9E8D57U * x.word[2];
        Draw mixed = {
            {(u32)(b >> 32) ^ x.word[1] ^ low, (u32)b, (u32)(a >> 32) ^ x.word[3] ^ high, (u32)a}};

        x = mixed;
        low += 0x9E3779B9U;
        high += 0xBB67AE85U;
    }
    return x;
}

FN Draw draw(Stream *stream)
{
    Draw counter = {{stream->count++, 0, 0, 0}};

    return philox(counter, stream->key);
}

/* Words 0 and 1 together. */
FN u64 wide_word(Draw x)
{
    return (u64)x.word[1] << 32 | x.word[0];
}

FN u64 history_key(u64 seed, u32 batch, u32 history)
{
    Draw counter = {{history, batch, 0, 1}};

    return wide_word(philox(counter, seed));
}

/* One of many that branch off a stream where it stands, and leave it as it is. */
FN Stream side_stream(const Stream *stream, u32 number)
{
    Stream side = {history_key(stream->key, stream->count, number), 0};

    return side;
}

/* In (0, 1). */
FN double uniform(u32 word)
{
    return (word + 0.5) / 4294967296.0;
}

/* Exponential with mean 1, from 53 bits so that it reaches through thick shields. */
FN double optical_depth(u64 bits)
{
    return -log((double)((i64)(bits >> 11) + 1) / 9007199254740992.0);
}

FN GLOBAL const Outcome *choose(const Model *model, Choice choice, u32 word)
{
    GLOBAL const Outcome *table = model->outcomes + choice.first;
    u64 scaled = (u64)word * (u32)choice.count;
    i32 slot = (i32)(scaled >> 32), alias = table[slot].alias;

    return table + ((u32)scaled < table[slot].threshold ? slot : alias);
}

/* The angle is one within 45 degrees of an axis that two more bits choose. The sine's series is
 * right to 1e-11 there, finer than the 30 bits of the angle. */
FN void point_on_circle(double *point, double radius, u32 word)
{
    double x = (uniform(word << 2) - 0.5) * 1.5707963267948966, x2 = x * x, x4 = x2 * x2;
    double sine =
        x * (1 - x2 * (1.0 / 6) +
             x4 * (1.0 / 120 - x2 * (1.0 / 5040) + x4 * (1.0 / 362880 - x2 * (1.0 / 39916800))));
    u32 axis = word >> 31;

    radius *= 1 - 2 * (i32)(word >> 30 & 1);
    point[axis] = radius * sqrt(1 - sine * sine);
    point[1 - axis] = radius * sine;
}

FN void isotropic_direction(double *direction, u32 polar_word, u32 azimuth_word)
{
    double mu = 2 * uniform(polar_word) - 1;

    point_on_circle(direction, sqrt(1 - mu * mu), azimuth_word);
    direction[2] = mu;
}

/* Turns a direction through the angle with this cosine, in the frame of Duff et al. (2017). */
FN void deflect(double *u, double cosine, u32 azimuth_word)
{
    double mu = cosine < -1 ? -1 : cosine > 1 ? 1 : cosine, across[2];
    double sign = copysign(1.0, u[2]);

    point_on_circle(across, sqrt(1 - mu * mu), azimuth_word);

    double along = across[0] * u[0] + across[1] * u[1], keep = mu - along / (1 + sign * u[2]);

    u[0] = keep * u[0] + across[0];
    u[1] = keep * u[1] + across[1];
    u[2] = mu * u[2] - sign * along;
}

/* Hands out a stream's words one at a time. Those left over are dropped with it. */
typedef struct {
    Stream *stream;
    Draw words;
    i32 left;
} Dice;

FN Dice dice_of(Stream *stream)
{
    Dice dice = {stream, {{0, 0, 0, 0}}, 0};

    return dice;
}

LARGE_FN void shake(Dice *dice)
{
    dice->words = draw(dice->stream);
    dice->left = 4;
}

FN u32 roll_word(Dice *dice)
{
    if (dice->left == 0)
        shake(dice);
    return dice->words.word[--dice->left];
}

FN double roll(Dice *dice)
{
    return uniform(roll_word(dice));
}

FN u64 roll_wide(Dice *dice)
{
    u64 high = roll_word(dice);

    return high << 32 | roll_word(dice);
}

/* A number in (0, 1) that is the same whenever these are. It mixes as SplitMix64 does. */
FN double fixed_lot(u32 lot, u32 purpose)
{
    u64 z = ((u64)lot << 32 | purpose) * 0x9E3779B97F4A7C15U;

    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return uniform((u32)(z >> 32));
}

#endif
