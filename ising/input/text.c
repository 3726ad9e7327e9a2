#include "ising/input/text.h"

#include <string.h>

static void split_line(Text *text, char *line, int number)
{
    static const char separators[] = " \t,;|\"[]()";
    char *comment = strchr(line, '#'), *rest;
    TextRow row = {text->path, number, 0, NULL};

    if (comment) {
        *comment = '\0';
        g_ptr_array_add(text->comments, comment + 1);
    }
    /* Where semicolons or tabs separate, a comma among digits is the decimal point. */
    const char *mark = strpbrk(g_strstrip(line), ";\t");

    for (char *at = line; mark && mark[1] && (at = strchr(at, ',')); at++)
        if (at > line && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]))
            *at = '.';
    /* Brackets around one number are a spreadsheet's minus sign. */
    for (char *at = line; (at = strchr(at, '(')); at++)
        if (at[1 + strspn(at + 1, "0123456789.")] == ')')
            *at = '-';
    for (char *word = strtok_r(line, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest), row.count++)
        g_ptr_array_add(text->words, word);
    if (row.count > 0)
        g_array_append_val(text->all, row);
}

static bool is_number(const char *word)
{
    char *end;

    g_ascii_strtod(word, &end);
    return end != word && !*end;
}

/* "O 1 -1" is a mistyped bond, and "+-" a row of spins. */
bool is_title(const TextRow *row)
{
    if (is_number(row->words[0]) || strchr("+-", row->words[0][0]))
        return false;
    return row->count != 3 || !is_number(row->words[1]) || !is_number(row->words[2]);
}

bool text_init(Text *text, const char *path, const char *wanted, GError **error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    gsize size;

    *text = (Text){.path = path,
                   .words = g_ptr_array_new(),
                   .comments = g_ptr_array_new(),
                   .all = g_array_sized_new(FALSE, FALSE, sizeof(TextRow), 1)};
    if (!g_file_get_contents(path, &text->contents, &size, error))
        return false;
    if (strlen(text->contents) != size)
        return fail(error, "%s: the file is binary or UTF-16; save it as UTF-8 text", path);

    char *at = text->contents;

    if (g_str_has_prefix(at, byte_order_mark))
        at += strlen(byte_order_mark);
    for (int line = 1; *at; line++) {
        char *end = at + strcspn(at, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');

        *end = '\0';
        split_line(text, at, line);
        at = next;
    }
    text->rows = (TextRow *)text->all->data;
    text->count = (int)text->all->len;
    for (int r = 0, first = 0; r < text->count; first += text->rows[r++].count)
        text->rows[r].words = (char **)text->words->pdata + first;
    for (; text->count > 0 && is_title(text->rows); text->count--, text->titles++)
        text->rows++;
    return text->count > 0 || fail(error, "%s: the file has no %s", path, wanted);
}

static int find_column(const TextRow *header, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);

    for (int c = 0; c < header->count; c++)
        if (g_regex_match_simple(whole, header->words[c], G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return c;
    return -1;
}

bool text_select_columns(Text *text, const char *first, const char *second, const char *third)
{
    const char *patterns[] = {first, second, third};
    int columns[3], count = third ? 3 : 2;

    if (text->titles == 0)
        return false;
    /* A data frame leaves the column of row numbers without a name. */
    int width = text->rows->count, unnamed = width - text->rows[-1].count;

    for (int c = 0; c < count; c++)
        if ((columns[c] = find_column(text->rows - 1, patterns[c])) < 0)
            return false;
    for (int r = 0; r < text->count; r++)
        if (text->rows[r].count != width || unnamed < 0 || unnamed > 1)
            return true;
    for (TextRow *row = text->rows; row < text->rows + text->count; row++) {
        char *words[3];

        for (int c = 0; c < count; c++)
            words[c] = row->words[unnamed + columns[c]];
        memcpy(row->words, words, count * sizeof *words);
        row->count = count;
    }
    return true;
}

void text_clear(Text *text)
{
    g_free(text->contents);
    g_clear_pointer(&text->words, g_ptr_array_unref);
    g_clear_pointer(&text->comments, g_ptr_array_unref);
    g_clear_pointer(&text->all, g_array_unref);
}

bool fail_word(GError **error, const TextRow *row, int column, const char *what,
               const char *complaint)
{
    const char *word = row->words[column];
    g_autofree char *shown = g_utf8_make_valid(word, MIN((gssize)strlen(word), 40));

    return fail_at(error, row, "the %s '%s' %s", what, shown, complaint);
}

bool read_decimal(Decimal *number, const TextRow *row, int column, const char *what, GError **error)
{
    return decimal_parse(number, row->words[column]) ||
           fail_word(error, row, column, what, "is not a finite number");
}

bool read_integer(int *integer, const TextRow *row, int column, const char *what, int low, int high,
                  GError **error)
{
    Decimal number;

    *integer = 0;
    if (!decimal_parse(&number, row->words[column]) || number.decimals > 0 ||
        (!number.is_exact && number.value >= low && number.value <= high))
        return fail_word(error, row, column, what, "is not an integer");
    if (number.value < low || number.value > high)
        return fail_at(error, row, "the %s %.40s is out of range; it must be %d to %d", what,
                       row->words[column], low, high);
    *integer = (int)number.value;
    return true;
}
