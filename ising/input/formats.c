#include "ising/input/formats.h"

static void add_entry(Listing *listing, int i, int j, const TextRow *row, int column)
{
    g_array_append_vals(listing->entries, &(Entry){{MIN(i, j), MAX(i, j), 0}, row, column, 0}, 1);
}

static bool is_zero(const char *word)
{
    Decimal number;

    return decimal_parse(&number, word) && number.is_exact && number.digits == 0;
}

static bool list_edges(Listing *listing, const TextRow *rows, int count, int last, GError **error)
{
    int first = listing->first_site;

    for (const TextRow *row = rows; row < rows + count; row++) {
        int i, j;

        if (row->count != 3)
            return fail_at(error, row, "the line has %d values; it must have three, 'i j J'",
                           row->count);
        if (!read_integer(&i, row, 0, "site", first, last, error) ||
            !read_integer(&j, row, 1, "site", first, last, error))
            return false;
        add_entry(listing, i - first, j - first, row, 2);
        listing->spins = MAX(listing->spins, MAX(i, j) - first + 1);
    }
    return true;
}

static bool read_edges(Listing *listing, const Text *text, IsingReading reading, GError **error)
{
    const Entry *lowest = NULL;

    listing->first_site = reading.first_site == ISING_FIRST_1;
    if (!list_edges(listing, text->rows, text->count, ISING_MAX_SPINS - 1 + listing->first_site,
                    error))
        return false;
    for (guint e = 0; e < listing->entries->len; e++)
        if (!lowest || g_array_index(listing->entries, Entry, e).term.i < lowest->term.i)
            lowest = &g_array_index(listing->entries, Entry, e);
    if (lowest && lowest->term.i > 0 && reading.first_site == ISING_FIRST_UNSTATED)
        return fail_at(
            error, lowest->row,
            "the lowest site is %d, not 0; give --first-site 1 if sites count from 1, or "
            "--first-site 0 if site 0 is a free spin",
            lowest->term.i);
    return true;
}

/* "sites bonds", and then an edge list that counts from 1. */
static bool read_rudy(Listing *listing, const Text *text, IsingReading reading, GError **error)
{
    const TextRow *head = text->rows;
    int bonds;

    if (head->count != 2)
        return fail_at(error, head, "the line has %d values; it must have two, 'sites bonds'",
                       head->count);
    if (!read_integer(&listing->spins, head, 0, "number of sites", 1, ISING_MAX_SPINS, error) ||
        !read_integer(&bonds, head, 1, "number of bonds", 0, INT32_MAX, error))
        return false;
    if (bonds != text->count - 1)
        return fail_at(error, head, "the line announces %d bonds, but %d follow", bonds,
                       text->count - 1);
    listing->first_site = reading.first_site != ISING_FIRST_0;
    for (const TextRow *row = head + 1; row <= head + bonds && !reading.first_site; row++)
        if (row->count == 3 && (is_zero(row->words[0]) || is_zero(row->words[1])))
            return fail_at(error, row,
                           "this format counts sites from 1; give --first-site 0 if the "
                           "file counts from 0");
    return list_edges(listing, head + 1, bonds, listing->spins - 1 + listing->first_site, error);
}

static bool check_width(const TextRow *row, int count, GError **error)
{
    return row->count == count ||
           fail_at(error, row, "the line has %d values; it must have %d", row->count, count);
}

static bool check_spins(Listing *listing, int64_t spins, const TextRow *row, GError **error)
{
    listing->spins = (int)spins;
    return spins <= ISING_MAX_SPINS ||
           fail_at(error, row, "the file has %" G_GINT64_FORMAT " spins; the limit is %d", spins,
                   ISING_MAX_SPINS);
}

/* As a data frame writes it: the numbers of the columns on top, and perhaps of the rows beside. */
static bool has_numbered_columns(const Text *text)
{
    int first = !is_zero(text->rows->words[0]), number;

    for (int c = 0; c < text->rows->count; c++)
        if (!read_integer(&number, text->rows, c, "", first + c, first + c, NULL))
            return false;
    return text->count == text->rows->count + 1;
}

static bool read_matrix(Listing *listing, const Text *text, GError **error)
{
    const TextRow *rows = text->rows + has_numbered_columns(text);
    int size = text->count - (int)(rows - text->rows);
    int labels = rows != text->rows && rows->count == size + 1;
    guint above = 0, below = 0;

    if (rows->count != size + labels)
        return fail_at(error, rows,
                       "the line has %d values, but an edge list has three, 'i j J', and a matrix "
                       "of %d rows has %d",
                       rows->count, size, size);
    if (!check_spins(listing, size, rows, error))
        return false;
    for (int i = 0; i < size; i++) {
        if (!check_width(&rows[i], size + labels, error))
            return false;
        for (int j = 0; j < size; j++) {
            above += j > i && !is_zero(rows[i].words[labels + j]);
            below += j < i && !is_zero(rows[i].words[labels + j]);
        }
    }
    /* Unless it is a triangle, a zero must match its mirror image too. */
    listing->is_symmetric = above > 0 && below > 0;
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            if (!is_zero(rows[i].words[labels + j]) ||
                (listing->is_symmetric && !is_zero(rows[j].words[labels + i])))
                add_entry(listing, i, j, &rows[i], labels + j);
    return true;
}

/* Each bond leads right or down from the site at its place. A matrix that is as large as the
 * lattice wraps around. */
static bool list_bonds(Listing *listing, const TextRow *right, int rows, const TextRow *down,
                       int down_rows, GError **error)
{
    int columns = down->count;

    if (right->count != columns - 1 && right->count != columns)
        return fail_at(
            error, right,
            "the line has %d horizontal bonds; with %d columns it must have %d, or %d to "
            "wrap around",
            right->count, columns, columns - 1, columns);
    if (down_rows != rows - 1 && down_rows != rows)
        return fail_at(error, down,
                       "there are %d lines of vertical bonds; with %d rows there must be %d, or %d "
                       "to wrap around",
                       down_rows, rows, rows - 1, rows);
    if (!check_spins(listing, (int64_t)rows * columns, down, error))
        return false;
    for (int r = 0; r < rows + down_rows; r++) {
        const TextRow *row = r < rows ? &right[r] : &down[r - rows];

        if (!check_width(row, r < rows ? right->count : columns, error))
            return false;
        for (int c = 0; c < row->count; c++) {
            int site = r % rows * columns + c;
            int other =
                r < rows ? r * columns + (c + 1) % columns : (site + columns) % listing->spins;

            if (is_zero(row->words[c]))
                continue;
            if (other == site)
                return fail_word(error, row, c, "bond", "joins a site to itself");
            add_entry(listing, site, other, row, c);
        }
    }
    return true;
}

/* The lines before a title or a change of width. */
static int first_block(const Text *text)
{
    int count = 1;

    while (count < text->count && text->rows[count].count == text->rows->count &&
           !is_title(&text->rows[count]))
        count++;
    return count;
}

static bool read_bonds(Listing *listing, const Text *text, GError **error)
{
    int rows = first_block(text) < text->count ? first_block(text) : (text->count + 1) / 2;
    const TextRow *down = text->rows + rows, *end = text->rows + text->count;

    while (down < end && is_title(down))
        down++;
    if (down == end)
        return fail_at(error, end - 1, "no vertical bonds follow; give their file with --vertical");
    return list_bonds(listing, text->rows, rows, down, (int)(end - down), error);
}

static bool looks_like_bonds(const Text *text)
{
    int rows = first_block(text), down = rows;

    while (down < text->count && is_title(&text->rows[down]))
        down++;
    for (int r = down; r < text->count; r++)
        if (text->rows[r].count != text->rows->count + 1)
            return false;
    /* A short edge list with one faulty line must not pass for them. */
    return rows > 1 && text->count - down == rows - 1 && (text->rows->count > 3 || rows > 2);
}

bool list_entries(Listing *listing, const Text *text, const Text *vertical, IsingReading reading,
                  GError **error)
{
    int width = text->rows->count;

    if (vertical->count > 0)
        return list_bonds(listing, text->rows, text->count, vertical->rows, vertical->count, error);
    if (reading.format == ISING_ANY_FORMAT)
        reading.format = looks_like_bonds(text)                                      ? ISING_BONDS
                         : width == 3 || width == 1                                  ? ISING_EDGES
                         : width == 2 && text->count > 1 && text->rows[1].count == 3 ? ISING_RUDY
                                                                                     : ISING_MATRIX;
    switch (reading.format) {
    case ISING_MATRIX: return read_matrix(listing, text, error);
    case ISING_BONDS: return read_bonds(listing, text, error);
    case ISING_RUDY: return read_rudy(listing, text, reading, error);
    default: return read_edges(listing, text, reading, error);
    }
}
