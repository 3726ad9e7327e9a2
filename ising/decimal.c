#include "ising/decimal.h"

#include <glib.h>
#include <math.h>
#include <string.h>

bool decimal_parse(Decimal *number, const char *word)
{
    char *end;
    const char *at = word;
    int64_t zeros = 0, decimals = 0;

    *number = (Decimal){.is_exact = true, .value = g_ascii_strtod(word, &end)};
    if (end == word || *end || word[strspn(word, "0123456789+-.eE")] || !isfinite(number->value))
        return false;
    for (bool past_point = false; *at && g_ascii_tolower(*at) != 'e'; at++) {
        past_point |= *at == '.';
        if (!g_ascii_isdigit(*at))
            continue;
        decimals += past_point;
        zeros++;
        if (*at == '0')
            continue;
        for (; zeros > 0; zeros--)
            number->is_exact &= !__builtin_mul_overflow(number->digits, 10, &number->digits);
        number->is_exact &= !__builtin_add_overflow(number->digits, *at - '0', &number->digits);
    }
    double shift = (double)(decimals - zeros) - (*at ? g_ascii_strtod(at + 1, NULL) : 0);

    if (number->digits != 0)
        number->is_exact &= fabs(shift) <= MAX_DECIMALS;
    if (number->digits != 0 && number->is_exact) {
        number->decimals = (int)shift;
        number->digits *= *word == '-' ? -1 : 1;
    }
    return true;
}

bool decimal_scale(int64_t *integer, Decimal number, int decimals, int64_t limit)
{
    bool fits = number.is_exact && number.decimals <= decimals;

    *integer = number.digits;
    for (int n = number.decimals; fits && n < decimals; n++)
        fits = !__builtin_mul_overflow(*integer, 10, integer);
    return fits && ABS(*integer) <= limit;
}

double decimal_value(double integer, int decimals)
{
    return integer / pow(10, decimals);
}

DecimalText decimal_text(int64_t integer, int decimals)
{
    DecimalText result;
    char *end = result.text;

    for (; decimals > 0 && integer % 10 == 0; decimals--)
        integer /= 10;
    for (int64_t rest = ABS(integer), place = 0; rest > 0 || place <= decimals; rest /= 10) {
        *end++ = (char)('0' + rest % 10);
        if (++place == decimals)
            *end++ = '.';
    }
    if (integer < 0)
        *end++ = '-';
    *end = '\0';
    g_strreverse(result.text);
    return result;
}
