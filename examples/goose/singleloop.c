/*
 * The sums of the first n integers and of their squares, in one loop with two scalar results.
 * Integers stay exact, so they equal n (n + 1) / 2 and n (n + 1) (2 n + 1) / 6.
 *
 * Usage: singleloop [n]
 */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    long n = argc > 1 ? atol(argv[1]) : 1000000, sum = 0, squares = 0, i;

    if (n < 1 || n > 2000000) {
        fprintf(stderr, "usage: %s [n], with n from 1 to 2000000\n", argv[0]);
        return 2;
    }

#pragma goose parallel for result(sum, squares)
    for (i = 1; i <= n; i++) {
        sum += i;
        squares += i * i;
    }

    printf("sum %ld\nsquares %ld\n", sum, squares);
    return 0;
}
