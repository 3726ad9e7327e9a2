#include "goose/diagnostic.h"

#include <string.h>

/* The text of a line of the user's file, or NULL. */
static char *source_line(Location location)
{
    g_autofree char *text = NULL;

    if (!g_file_test(location.file, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(location.file, &text, NULL, NULL))
        return NULL;
    const char *start = text;

    for (unsigned line = 1; start && line < location.line; line++) {
        start = strchr(start, '\n');
        start = start ? start + 1 : NULL;
    }
    return start ? g_strndup(start, strcspn(start, "\r\n")) : NULL;
}

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

/* How far the source line agrees, but for blanks, with what comes before the spot. */
static const char *match_from_start(const char *line, const char *spot)
{
    const char *from = spot, *at = skip_spaces(line);

    while (from[-1] != '\n')
        from--;
    for (from = skip_spaces(from); from < spot && *from == *at; at = skip_spaces(at + 1))
        from = skip_spaces(from + 1);
    return at;
}

/* NULL unless the line ends, but for blanks, as the text from the spot on does. */
static const char *match_from_end(const char *line, const char *spot)
{
    const char *at = line + strlen(line);

    for (const char *end = spot + strcspn(spot, "\n"); end-- > spot;) {
        while (!g_ascii_isspace(*end) && at > line && g_ascii_isspace(at[-1]))
            at--;
        if (!g_ascii_isspace(*end) && (at == line || *--at != *end))
            return NULL;
    }
    return at;
}

/* Where the preprocessed spot lies in the source line, which may have macros and comments. */
static const char *find_in_source(const char *line, const char *spot)
{
    g_autofree char *word =
        g_strndup(spot, MAX(strspn(spot, G_CSET_a_2_z G_CSET_A_2_Z "_0123456789"), 1));
    const char *agreed = match_from_start(line, spot), *tail = match_from_end(line, spot);

    if (g_str_has_prefix(agreed, word))
        return agreed;
    if (tail)
        return tail;
    return strstr(agreed, word) ? strstr(agreed, word) : agreed;
}

static void quote_source(GString *message, Location location)
{
    g_autofree char *line = source_line(location);

    if (!line)
        return;
    const char *spot = find_in_source(line, location.text);

    /* Control characters in a comment or string could drive the terminal. */
    for (char *at = line; *at; at++)
        *at = g_ascii_iscntrl(*at) && *at != '\t' ? ' ' : *at;
    g_string_append_printf(message, "\n%5u | %s\n      | ", location.line, line);
    for (const char *at = line; at < spot; at++)
        if ((*at & 0xC0) != 0x80)
            g_string_append_c(message, *at == '\t' ? '\t' : ' ');
    g_string_append_c(message, '^');
}

bool refuse_at(GError **error, Location location, const char *format, ...)
{
    g_autoptr(GString) message = g_string_new(NULL);
    va_list arguments;

    if (!error)
        return false;
    g_string_printf(message, "%s:%u: error: ", location.file, location.line);
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    quote_source(message, location);
    return fail(error, "%s", message->str);
}
