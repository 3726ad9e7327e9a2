/* Goose's built-in function, for the code outside marked loops. A program's own takes its place. */
#include <skein/loop.h>

double skein_rsqrt(double x)
{
    return 1 / sqrt(x);
}

float skein_rsqrtf(float x)
{
    return 1 / sqrtf(x);
}

double rsqrt(double x) __attribute__((weak, alias("skein_rsqrt")));
float rsqrtf(float x) __attribute__((weak, alias("skein_rsqrtf")));
