#include "goose/front/pragma.h"

#include <string.h>

typedef struct {
    const char *at, *end;
} Scanner;

static void skip_blanks(Scanner *scanner)
{
    while (scanner->at < scanner->end && g_ascii_isspace(*scanner->at))
        scanner->at++;
}

static bool accept_character(Scanner *scanner, char expected)
{
    skip_blanks(scanner);
    if (scanner->at == scanner->end || *scanner->at != expected)
        return false;
    scanner->at++;
    return true;
}

static size_t word_length(const Scanner *scanner)
{
    const char *end = scanner->at;

    while (end < scanner->end && (g_ascii_isalnum(*end) || *end == '_'))
        end++;
    return end - scanner->at;
}

static bool accept_word(Scanner *scanner, const char *word)
{
    skip_blanks(scanner);
    if (word_length(scanner) != strlen(word) || strncmp(scanner->at, word, strlen(word)) != 0)
        return false;
    scanner->at += strlen(word);
    return true;
}

static bool accept_introduction(Scanner *scanner, const char *family)
{
    return accept_character(scanner, '#') && accept_word(scanner, "pragma") &&
           accept_word(scanner, family);
}

static Scanner line_at(const char *start)
{
    return (Scanner){start, start + strcspn(start, "\n")};
}

/* Skips blanks, line markers and other pragmas. */
static const char *skip_to_code(const char *at)
{
    for (;;) {
        while (g_ascii_isspace(*at))
            at++;
        if (*at != '#')
            return at;
        at = line_at(at).end;
    }
}

GArray *pragmas_find(const char *text)
{
    GArray *pragmas = g_array_new(FALSE, FALSE, sizeof(Pragma));
    const char *code_end = text;

    for (const char *start = text; *start;) {
        Scanner line = line_at(start);

        if (accept_introduction(&line, "goose"))
            g_array_append_vals(pragmas,
                                &(Pragma){.start = start - text,
                                          .end = line.end - text,
                                          .previous = code_end - text,
                                          .next = skip_to_code(line.end) - text},
                                1);
        else if (*start != '#' && line.at < line.end)
            code_end = line.end;
        start = line.end + (*line.end != '\0');
    }
    return pragmas;
}

bool pragma_drop_openmp(const Pragma *pragma, char *text, GError **error)
{
    for (char *start = text + pragma->previous; start < text + pragma->next; start++) {
        Scanner line = line_at(start);

        if (accept_introduction(&line, "omp")) {
            if (accept_word(&line, "for"))
                return fail(error, "'#pragma omp for' shares this loop among threads that each "
                                   "would run all of it; "
                                   "mark a loop outside the parallel region");
            if (accept_word(&line, "simd") ||
                (accept_word(&line, "parallel") && accept_word(&line, "for")))
                memset(start, ' ', line.end - start);
        }
        start += line.end - start;
    }
    return true;
}

/* arguments = "(" text with balanced parentheses ")" */
static bool accept_arguments(Scanner *scanner, Scanner *inside)
{
    if (!accept_character(scanner, '('))
        return false;
    inside->at = scanner->at;
    for (int depth = 1; scanner->at < scanner->end; scanner->at++) {
        depth += (*scanner->at == '(') - (*scanner->at == ')');
        if (depth == 0) {
            inside->end = scanner->at++;
            return true;
        }
    }
    return false;
}

static bool parse_precision(Pragma *pragma, Scanner inside, GError **error)
{
    g_autofree char *name = g_strndup(inside.at, inside.end - inside.at);

    g_strstrip(g_strdelimit(name, "\"", ' '));
    if (strcmp(name, "single") == 0)
        pragma->precision = PRECISION_SINGLE;
    else if (strcmp(name, "double-single") == 0)
        pragma->precision = PRECISION_DOUBLE_SINGLE;
    else if (strcmp(name, "double") == 0)
        pragma->precision = PRECISION_DOUBLE;
    else
        return fail(error,
                    "precision \"%s\" is not supported; it must be \"single\", \"double-single\" "
                    "or \"double\"",
                    name);
    return true;
}

/* clause = word arguments */
static bool parse_clause(Pragma *pragma, Scanner *scanner, GError **error)
{
    /* These state what goosecc works out from the code, or are hints for other hardware. */
    static const char *const advisory[] = {"loopcounter", "result",   "ivar",      "ip",
                                           "jvar",        "jp",       "cvar",      "shared_ro",
                                           "private",     "nip_pack", "njp_write", NULL};
    g_autofree char *name = g_strndup(scanner->at, MAX(word_length(scanner), 1));
    bool is_precision = strcmp(name, "precision") == 0;
    Scanner inside;

    if (!is_precision && !g_strv_contains(advisory, name)) {
        g_autofree char *known = g_strjoinv(", ", (char **)advisory);

        return fail(error, "the clause '%s' is not supported; the clauses are precision, %s", name,
                    known);
    }
    scanner->at += strlen(name);
    if (!accept_arguments(scanner, &inside))
        return fail(error, "the clause '%s' needs its arguments in balanced parentheses", name);
    return !is_precision || parse_precision(pragma, inside, error);
}

/* pragma = "#" "pragma" "goose" ("func" | "parallel" "for" (clause ","?)*) */
bool pragma_parse(Pragma *pragma, const char *text, GError **error)
{
    Scanner scanner = {text + pragma->start, text + pragma->end};

    accept_introduction(&scanner, "goose");
    if (accept_word(&scanner, "func")) {
        skip_blanks(&scanner);
        return scanner.at == scanner.end || fail(error, "'#pragma goose func' takes no clauses");
    }
    if (!accept_word(&scanner, "parallel") || !accept_word(&scanner, "for"))
        return fail(error, "expected '#pragma goose parallel for' or '#pragma goose func'");
    pragma->marks_loop = true;
    for (skip_blanks(&scanner); scanner.at < scanner.end; skip_blanks(&scanner)) {
        if (!parse_clause(pragma, &scanner, error))
            return false;
        accept_character(&scanner, ',');
    }
    return true;
}
