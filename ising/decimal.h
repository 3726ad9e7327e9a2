/* Decimal numbers, held exactly. */
#ifndef ISING_DECIMAL_H
#define ISING_DECIMAL_H

#include <stdint.h>

enum { MAX_DECIMALS = 40 };

/* digits / 10^decimals, with no zero at the end of the digits. */
typedef struct {
    int64_t digits;
    int decimals;
    bool is_exact; /* otherwise it has too many digits, and only the value holds */
    double value;
} Decimal;

/* False unless the whole word is a finite number. */
bool decimal_parse(Decimal *number, const char *word);

/* In units of 10^-decimals. False if that is no integer, or is beyond the limit. */
bool decimal_scale(int64_t *integer, Decimal number, int decimals, int64_t limit);

double decimal_value(double integer, int decimals);

typedef struct {
    char text[MAX_DECIMALS + 24];
} DecimalText;

/* With no needless zeros. */
DecimalText decimal_text(int64_t integer, int decimals);

#endif
