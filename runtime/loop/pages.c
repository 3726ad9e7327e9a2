/* Open addressing with linear probing, kept at most half full. */
#include "parts.h"

#include <stdlib.h>

static struct PageEntry *find(const PageTable *table, int64_t page)
{
    size_t slot = ((uint64_t)page * 0x9E3779B97F4A7C15U >> 32) & (table->room - 1);

    while (table->entries[slot].record && table->entries[slot].page != page)
        slot = (slot + 1) & (table->room - 1);
    return &table->entries[slot];
}

static bool grow(PageTable *table)
{
    PageTable larger = *table;

    larger.room = table->room ? 2 * table->room : 64;
    larger.entries = calloc(larger.room, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t e = 0; e < table->room; e++)
        if (table->entries[e].record)
            *find(&larger, table->entries[e].page) = table->entries[e];
    free(table->entries);
    *table = larger;
    return true;
}

void *skein_page_record(PageTable *table, int64_t page)
{

    if (2 * table->count >= table->room && !grow(table))
        return NULL;
    struct PageEntry *entry = find(table, page);

    if (!entry->record) {
        *entry = (struct PageEntry){page, calloc(1, table->record_bytes)};
        table->count += entry->record != NULL;
    }
    return entry->record;
}

void skein_page_table_clear(PageTable *table)
{
    for (size_t e = 0; e < table->room; e++)
        free(table->entries[e].record);
    free(table->entries);
}
