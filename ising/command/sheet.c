#include "ising/command/sheet.h"

#include "ising/decimal.h"

#include <math.h>
#include <string.h>

void sheet_init(Sheet *sheet, bool is_json)
{
    *sheet = (Sheet){g_string_new(is_json ? "{" : ""), is_json,
                     g_ptr_array_new_with_free_func(g_free), 0};
}

void sheet_clear(Sheet *sheet)
{
    g_string_free(sheet->text, TRUE);
    g_ptr_array_unref(sheet->columns);
}

static void append_real(Sheet *sheet, double value)
{
    if (sheet->is_json && !isfinite(value))
        g_string_append(sheet->text, "null");
    else if (!isnan(value))
        g_string_append_printf(sheet->text, "%.13g", value + 0.0);
}

void sheet_fact(Sheet *sheet, const char *name, double value)
{
    if (!sheet->is_json)
        return;
    g_string_append_printf(sheet->text, "\"%s\": ", name);
    append_real(sheet, value);
    g_string_append(sheet->text, ", ");
}

void sheet_columns(Sheet *sheet, const char *names)
{
    g_autofree char **parts = g_strsplit(names, ",", 0);

    if (!sheet->is_json)
        g_string_append_printf(sheet->text, sheet->columns->len ? ",%s" : "%s", names);
    else if (sheet->columns->len == 0)
        g_string_append(sheet->text, "\"rows\": [");
    for (char **part = parts; *part; part++)
        g_ptr_array_add(sheet->columns, *part);
}

static void begin_cell(Sheet *sheet)
{
    size_t column = sheet->cells++ % sheet->columns->len;

    if (!sheet->is_json) {
        g_string_append_c(sheet->text, column ? ',' : '\n');
        return;
    }
    g_string_append(sheet->text, column ? ", \"" : sheet->cells > 1 ? "},\n{\"" : "\n{\"");
    g_string_append(sheet->text, sheet->columns->pdata[column]);
    g_string_append(sheet->text, "\": ");
}

void sheet_real(Sheet *sheet, double value)
{
    begin_cell(sheet);
    append_real(sheet, value);
}

void sheet_decimal(Sheet *sheet, int64_t integer, int decimals)
{
    begin_cell(sheet);
    g_string_append(sheet->text, decimal_text(integer, decimals).text);
}

void sheet_word(Sheet *sheet, const char *word)
{
    const char *quote = sheet->is_json ? "\"" : "";

    begin_cell(sheet);
    g_string_append(sheet->text, quote);
    g_string_append(sheet->text, word);
    g_string_append(sheet->text, quote);
}

void sheet_count(Sheet *sheet, const mpz_t count)
{
    char digits[ISING_MAX_SPINS / 3 + 2];

    sheet_word(sheet, mpz_get_str(digits, 10, count));
}

void sheet_finish(Sheet *sheet)
{
    if (sheet->columns->len > 0)
        g_string_append(sheet->text, !sheet->is_json ? "\n" : sheet->cells ? "}\n]}\n" : "]}\n");
}
