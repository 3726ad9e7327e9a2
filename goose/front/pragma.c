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

const char *skip_to_code(const char *at)
{
    for (;;) {
        while (g_ascii_isspace(*at))
            at++;
        if (*at != '#')
            return at;
        at = line_at(at).end;
    }
}

void drop_macros(char *text)
{
    for (char *start = text; *start; start += *start != '\0') {
        Scanner line = line_at(start);

        if (accept_character(&line, '#') &&
            (accept_word(&line, "define") || accept_word(&line, "undef")))
            memset(start, ' ', line.end - start);
        start += line.end - start;
    }
}

bool is_called_undeclared(const char *text, const char *name)
{
    Scanner code = {text, text + strlen(text)};
    bool follows_type = false;
    int depth = 0;

    while (*(code.at = skip_to_code(code.at))) {
        size_t length = word_length(&code);
        char first = *code.at;

        if (accept_word(&code, name))
            return accept_character(&code, '(') && depth > 0 && !follows_type;
        follows_type = accept_word(&code, "double") || accept_word(&code, "float");
        depth += (first == '{') - (first == '}');
        code.at += follows_type ? 0 : MAX(length, 1);
        /* A separator of digits, as in 1'000, starts no character. */
        code.at += g_ascii_isdigit(first) && *code.at == '\'';
        while ((first == '"' || first == '\'') && code.at < code.end - 1 && *code.at++ != first)
            code.at += code.at[-1] == '\\';
    }
    return false;
}

static void pragma_clear(void *data)
{
    Pragma *pragma = data;

    if (pragma->results)
        g_ptr_array_unref(pragma->results);
    g_free(pragma->asmfile);
}

GArray *pragmas_find(const char *text)
{
    GArray *pragmas = g_array_new(FALSE, FALSE, sizeof(Pragma));
    const char *code_end = text;

    g_array_set_clear_func(pragmas, pragma_clear);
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
    bool quoted = false;

    if (!accept_character(scanner, '('))
        return false;
    inside->at = scanner->at;
    for (int depth = 1; scanner->at < scanner->end; scanner->at++) {
        quoted ^= *scanner->at == '"' && scanner->at[-1] != '\\';
        depth += quoted ? 0 : (*scanner->at == '(') - (*scanner->at == ')');
        if (depth == 0) {
            inside->end = scanner->at++;
            return true;
        }
    }
    return false;
}

/* gcc leaves the macros in a pragma as they are. Gives the last definition before it, if any. */
static bool expand_macro(Scanner *word, const char *text, const Pragma *pragma)
{
    g_autofree char *name = g_strndup(word->at, word_length(word));
    Scanner found = {NULL, NULL};

    for (const char *start = text; *name && start < text + pragma->start; start++) {
        Scanner line = line_at(start);

        if (accept_character(&line, '#') && accept_word(&line, "define") &&
            accept_word(&line, name))
            found = line;
        start = line.end;
    }
    if (found.at)
        *word = found;
    return found.at != NULL;
}

/* A string, whose quotes may be missing, or a macro for one. */
static char *read_string(Scanner inside, const char *text, const Pragma *pragma)
{
    enum { MAX_EXPANSIONS = 16 };

    skip_blanks(&inside);
    for (int n = 0; n < MAX_EXPANSIONS && expand_macro(&inside, text, pragma); n++)
        skip_blanks(&inside);

    g_autofree char *raw = g_strchomp(g_strndup(inside.at, inside.end - inside.at));
    size_t length = strlen(raw);

    if (length < 2 || raw[0] != '"' || raw[length - 1] != '"')
        return g_steal_pointer(&raw);
    raw[length - 1] = '\0';
    return g_strcompress(raw + 1);
}

static bool set_precision(Pragma *pragma, const char *name, GError **error)
{
    static const char *const names[] = {[PRECISION_SINGLE] = "single",
                                        [PRECISION_DOUBLE_SINGLE] = "double-single",
                                        [PRECISION_DOUBLE] = "double",
                                        [PRECISION_QUADRUPLE] = "quadruple"};

    for (Precision p = PRECISION_SINGLE; p < G_N_ELEMENTS(names); p++) {
        if (g_ascii_strcasecmp(name, names[p]) != 0)
            continue;
        if (pragma->precision != PRECISION_AS_DECLARED && pragma->precision != p)
            return fail(error, "the precision is given as both \"%s\" and \"%s\"; keep one",
                        names[pragma->precision], names[p]);
        pragma->precision = p;
        return true;
    }
    return fail(error,
                "precision \"%s\" is not supported; it must be \"single\", \"double-single\", "
                "\"double\" or \"quadruple\"",
                name);
}

static char *first_name(Scanner scanner)
{
    while (scanner.at < scanner.end && word_length(&scanner) == 0)
        scanner.at++;
    return g_strndup(scanner.at, word_length(&scanner));
}

static void add_results(Pragma *pragma, Scanner inside)
{
    g_ptr_array_add(pragma->results, first_name(inside));
    for (; inside.at < inside.end; inside.at++)
        if (*inside.at == ',')
            g_ptr_array_add(pragma->results, first_name(inside));
}

bool pragma_names_result(const Pragma *pragma, const char *expression)
{
    g_autofree char *name = first_name(line_at(expression));

    return g_ptr_array_find_with_equal_func(pragma->results, name, g_str_equal, NULL);
}

/* clause = word arguments */
static bool parse_clause(Pragma *pragma, Scanner *scanner, const char *text, GError **error)
{
    /* Those after the first three state what goosecc works out, or are hints for other hardware. */
    static const char *const clauses[] = {
        "precision", "asmfile", "result",    "loopcounter", "ivar",     "ip",        "jvar",
        "jp",        "cvar",    "shared_ro", "private",     "nip_pack", "njp_write", NULL};
    g_autofree char *name = g_strndup(scanner->at, MAX(word_length(scanner), 1));
    Scanner inside;

    if (!g_strv_contains(clauses, name)) {
        g_autofree char *known = g_strjoinv(", ", (char **)clauses);

        return fail(error, "the clause '%s' is not supported; the clauses are %s", name, known);
    }
    scanner->at += strlen(name);
    if (!accept_arguments(scanner, &inside))
        return fail(error, "the clause '%s' needs its arguments in balanced parentheses", name);
    if (g_str_equal(name, "result"))
        add_results(pragma, inside);
    if (g_str_equal(name, "asmfile")) {
        g_free(pragma->asmfile);
        pragma->asmfile = read_string(inside, text, pragma);
    }
    if (!g_str_equal(name, "precision"))
        return true;

    g_autofree char *precision = read_string(inside, text, pragma);

    return set_precision(pragma, g_strstrip(precision), error);
}

static bool is_finished(Scanner *scanner)
{
    while (accept_character(scanner, ',') || accept_character(scanner, ';'))
        continue;
    return scanner->at == scanner->end;
}

/* pragma = "#" "pragma" "goose" ("func" | "parallel" "for" (clause ","?)*) */
bool pragma_parse(Pragma *pragma, const char *text, GError **error)
{
    Scanner scanner = {text + pragma->start, text + pragma->end};

    accept_introduction(&scanner, "goose");
    if (accept_word(&scanner, "func"))
        return is_finished(&scanner) || fail(error, "'#pragma goose func' takes no clauses");
    if (!accept_word(&scanner, "parallel") || !accept_word(&scanner, "for"))
        return fail(error, "expected '#pragma goose parallel for' or '#pragma goose func'");
    pragma->marks_loop = true;
    pragma->results = g_ptr_array_new_with_free_func(g_free);
    while (!is_finished(&scanner))
        if (!parse_clause(pragma, &scanner, text, error))
            return false;
    return true;
}
