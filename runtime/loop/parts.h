/* What the files that run goosecc's loops share. */
#ifndef RUNTIME_LOOP_PARTS_H
#define RUNTIME_LOOP_PARTS_H

#include <skein/gpu.h>
#include <skein/loop.h>

typedef __int128 Wide; /* holds any address plus any stride times any count */

/* The bytes [low, high). */
typedef struct {
    Wide low, high;
} Range;

/* Some consecutive iterations of a loop, and footprints that bound what they touch. */
typedef struct {
    const SkeinLoop *loop;
    const SkeinDevice *device;
    int64_t first, count;
    SkeinFootprint *footprints;
    bool inspected;
} Survey;

static inline int64_t divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline int64_t least_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int lanes_of(const SkeinLoop *loop, const SkeinDevice *device)
{
    return (16 << least_of(device->width, SKEIN_AVX512)) / loop->lane_bytes;
}

static inline void merge_partials(const SkeinLoop *loop, SkeinPartial *totals,
                                  const SkeinPartial *next)
{
    for (int r = 0; r < loop->result_count; r++)
        skein_merge(&totals[r], next[r], loop->results[r].rule);
}

static inline void empty_spans(SkeinSpan *spans, int count)
{
    for (int f = 0; f < count; f++)
        spans[f] = SKEIN_EMPTY_SPAN;
}

/* footprint.c */
Range skein_footprint_range(const SkeinFootprint *f);
/* Divides every distance between its elements. */
uint64_t skein_footprint_period(const SkeinFootprint *f);
/* Shows the visitor every element of a regular footprint. */
bool skein_footprint_visit(const SkeinFootprint *f, int index, SkeinVisitor *visit, void *context);

/* survey.c */
/* Fills the footprints from the loop's. Irregular ones stay as the declared arrays bound them. */
void skein_survey_begin(Survey *survey);
/* Whether every irregular footprint, or every summed one, lies in a small declared array. */
bool skein_survey_is_tight(const Survey *survey, bool only_summed);
/* Bounds the irregular footprints by running the inspector. */
void skein_survey_inspect(Survey *survey);
/* Shows the visitor the runs of all irregular footprints. */
bool skein_survey_visit(const Survey *survey, SkeinVisitor *visit, void *context);

/* independence.c */
typedef enum {
    LOOP_DEPENDENT,
    LOOP_INDEPENDENT,
    LOOP_CONTESTED /* independent, but iterations may add to the same element */
} Verdict;

Verdict skein_judge(Survey *survey);

/* shadow.c: judges the suspect footprints element by element. */
Verdict skein_judge_exactly(const Survey *survey, const bool *suspect);

/* pages.c: a hash table from the number of a page to a record, which starts as zeros. */
enum { PAGE_BYTES = 4096 };

typedef struct {
    struct PageEntry {
        int64_t page;
        void *record;
    } *entries; /* with gaps, whose record is NULL */
    size_t room, count, record_bytes;
} PageTable;

/* NULL if there is no memory for it. */
void *skein_page_record(PageTable *table, int64_t page);
void skein_page_table_clear(PageTable *table);

/* pieces.c */
typedef struct {
    Range range;
    bool read, written, guarded;
    int64_t shift; /* from these addresses to those of a copy */
} Piece;

Piece skein_piece_of(const SkeinFootprint *f);
/* Sorts the pieces, drops empty ones and joins those that overlap. Returns how many are left. */
size_t skein_pieces_join(Piece *pieces, size_t count);
/* Lays the written pieces, or the others, end to end from `offset` on, keeping their alignment.
 * Returns where they end. */
double skein_pieces_lay_out(Piece *pieces, size_t count, bool written, double offset);
/* Of the piece that holds the footprint. */
int64_t skein_pieces_shift(const Piece *pieces, size_t count, const SkeinFootprint *f);

/* pairs/ */
typedef struct {
    char *cells;         /* a table for `finish`, or NULL */
    struct Job *listing; /* or NULL */
    int threads;
    bool were_mutual, were_culled;
} PairSums;

/* False if it is no pair loop, or too small for tables. */
bool skein_pairs_may_pay(const SkeinLoop *loop);
/* Takes the inner loop's sums beforehand, if it is a pair loop and that pays. With a GPU, one
 * thread at a time. */
PairSums skein_pairs_sum(const SkeinLoop *loop, const SkeinDevice *device);
void skein_pairs_clear(PairSums *sums);
/* Runs some entries of the sorted rows, if they are among the first `rows`, and merges their
 * results. */
void skein_pairs_run_listed(struct Job *job, SkeinStretch entries, int64_t rows,
                            SkeinPartial *totals, const int64_t *shifts);
/* The first row in [first, end) for which it is not so that its sums are finite, or are not. */
int64_t skein_pairs_next_change(const SkeinLoop *loop, const char *cells, int64_t first,
                                int64_t end, bool is_finite);

/* cpu.c */
enum { CHUNK_OPERATIONS = 100000 }; /* less than this does not pay for waking a thread */

/* Iterations for each chunk. */
int64_t skein_chunk_size(const SkeinLoop *loop, int64_t iterations, int threads);
/* Makes the loop's stores, and merges its results into `totals`. Returns the number of threads that
 * it used, or 0 if there was no memory for it. */
int skein_loop_run_on_cpu(SkeinPartial *totals, Survey *survey, Verdict verdict,
                          const PairSums *sums);

/* split.c */
/* Gives each chunk the iterations that fill its vectors best. */
SkeinSplit skein_split_iterations(const SkeinLoop *loop, const SkeinDevice *device);
/* As a SkeinChunk. */
void skein_split_run(const SkeinSplit *split, void *const *captured, int64_t first, int64_t end,
                     SkeinPartial *partials, const SkeinResult *results, int result_count,
                     const int64_t *shifts);

/* mirror.c: a copy on the GPU of the memory that some iterations touch. */
typedef struct {
    Piece *pieces; /* NULL if the host has no memory for them */
    size_t count;
    double bytes, written_bytes; /* what is written comes first */
} Mirror;

/* Works out the footprints of the survey's iterations, and from them the pieces. */
void skein_mirror_plan(Mirror *mirror, Survey *survey);
void skein_mirror_upload(const Mirror *mirror, SkeinGpu *gpu, SkeinMemory memory);
/* Takes the written part and its marks, and changes the marked elements on the host. */
void skein_mirror_write_back(const Mirror *mirror, const char *bytes, const char *marks);

/* gpu.c */
/* Tenths of a second on a GPU with slow doubles, and a few milliseconds on a fast one. */
constexpr double LAUNCH_OPERATIONS = 3e10;

/* Gives back what is kept between loops. */
void skein_loop_release_gpu_memory(void);
/* Whether there is room for the least that the loop needs, and enough arithmetic for each byte
 * that crosses the bus. The device's GPU may be NULL, to ask only the second. */
bool skein_loop_suits_gpu(const SkeinLoop *loop, const SkeinDevice *device);
/* As on the CPU. One thread at a time. */
void skein_loop_run_on_gpu(SkeinPartial *totals, const SkeinLoop *loop, const SkeinDevice *device);

#endif
