/* Looks for a witness of a dependence: it works out the addresses of the first and last few
 * iterations, with every unknown size taken to be large and unlike the others. */
#include "goose/passes/passes.h"

#include "goose/ir/build.h"

enum { FIRST_ITERATIONS = 8, LAST_ITERATIONS = 2, WITH_SECOND_TRIP = 2, MAX_STEPS = 2000 };

typedef struct {
    bool known;
    int64_t value;
} Number;

typedef struct {
    int64_t iteration, inner_trip; /* of every inner loop */
    GHashTable *guesses;           /* from the address of an unknown to its rank */
    int steps;
} Sample;

static const Number UNKNOWN = {false, 0};

static Number evaluate(Sample *sample, const Value *value);

static int64_t trip_of(const Sample *sample, int depth)
{
    return depth == 0 ? sample->iteration : sample->inner_trip;
}

static Number address_of(Sample *sample, const Place *place)
{
    Number address = evaluate(sample, place->base), index = {true, 0};

    if (place->index)
        index = evaluate(sample, place->index);
    address = (Number){address.known && index.known,
                       (int64_t)((uint64_t)address.value + index.value + place->offset)};
    for (int d = 0; d < SKEIN_MAX_NESTING; d++) {
        Number stride = place->stride[d] ? evaluate(sample, place->stride[d]) : (Number){true, 0};

        address.known &= stride.known;
        address.value =
            (int64_t)((uint64_t)address.value + (uint64_t)stride.value * trip_of(sample, d));
    }
    return address;
}

/* Only sizes and pointers are guessed at, not the data. */
static Number guess(Sample *sample, const Place *place)
{
    Number address = address_of(sample, place);
    void *key = (void *)address.value;

    if (!address.known || (place->scope && !place->storage.is_pointer))
        return UNKNOWN;
    if (!g_hash_table_contains(sample->guesses, key))
        g_hash_table_insert(sample->guesses, key,
                            GUINT_TO_POINTER(g_hash_table_size(sample->guesses)));
    int64_t rank = GPOINTER_TO_UINT(g_hash_table_lookup(sample->guesses, key));

    return (Number){true, place->storage.is_pointer ? -(rank + 1) * ((int64_t)1 << 40)
                                                    : 10007 + 1009 * rank * rank};
}

static Number evaluate_binary(Sample *sample, const Value *value)
{
    Number a = evaluate(sample, value->args[0]), b = evaluate(sample, value->args[1]);
    bool decisive = value->op == OP_OR;

    if (value->type == TYPE_BOOL && !op_facts[value->op].compares &&
        ((a.known && a.value == decisive) || (b.known && b.value == decisive)))
        return (Number){true, decisive};
    if (!a.known || !b.known)
        return UNKNOWN;
    return (Number){true,
                    (int64_t)fold_integers(value->op, type_facts[value->args[0]->type].is_signed,
                                           a.value, b.value)};
}

static Number evaluate_operation(Sample *sample, const Value *value)
{
    if (value->op >= OP_ADD)
        return evaluate_binary(sample, value);
    if (value->op == OP_CONSTANT || value->op == OP_ADDRESS)
        return (Number){true,
                        value->op == OP_CONSTANT ? value->integer : (value->integer + 1) << 40};
    if (value->op == OP_LOAD)
        return guess(sample, value->place);
    if (value->op == OP_PHI || value->op == OP_READ || !value->args[0])
        return UNKNOWN;

    Number first = evaluate(sample, value->args[0]);

    if (!first.known)
        return UNKNOWN;
    switch (value->op) {
    case OP_COUNTER:
        return (Number){true, first.value + evaluate(sample, value->args[1]).value *
                                                trip_of(sample, value->loop->depth)};
    case OP_WITHIN: return (Number){true, sample->inner_trip < first.value};
    case OP_NOT: return (Number){true, !first.value};
    case OP_SELECT: return evaluate(sample, value->args[first.value ? 1 : 2]);
    default: return value->op == OP_CONVERT ? first : UNKNOWN;
    }
}

static Number evaluate(Sample *sample, const Value *value)
{
    if (is_real(value) || ++sample->steps > MAX_STEPS)
        return UNKNOWN;
    Number number = evaluate_operation(sample, value);

    if (type_facts[value->type].size == 4)
        number.value =
            value->type == TYPE_I32 ? (int32_t)number.value : (int64_t)(uint32_t)number.value;
    return number;
}

static bool may_happen(Sample *sample, const Use *use)
{
    Number mask = evaluate(sample, use->mask);

    for (const Loop *loop = use->place->scope; loop; loop = loop->parent) {
        Number trips = loop->trips ? evaluate(sample, loop->trips) : UNKNOWN;

        /* A guess may leave the marked loop with no iterations. */
        if (trips.known && trip_of(sample, loop->depth) >= trips.value &&
            (loop->depth > 0 || loop->trips->op == OP_CONSTANT))
            return false;
    }
    return !mask.known || mask.value;
}

typedef struct {
    int64_t address, iteration;
    const Use *use;
} Hit;

static void add_hits(GArray *hits, Sample *sample, const GArray *uses, int64_t iteration)
{
    sample->iteration = iteration;
    for (int trip = 0; trip <= (iteration < WITH_SECOND_TRIP); trip++) {
        sample->inner_trip = trip;
        EACH (const Use, use, uses) {
            sample->steps = 0;

            Number address = address_of(sample, use->place);

            if (address.known && may_happen(sample, use) && sample->steps <= MAX_STEPS)
                APPEND(hits, Hit, address.value, iteration, use);
        }
    }
}

static int compare_hits(const void *left, const void *right)
{
    const Hit *a = left, *b = right;

    return (a->address > b->address) - (a->address < b->address);
}

static bool conflict(const Hit *write, const Hit *other)
{
    const Place *a = write->use->place, *b = other->use->place;

    return write->use->written && write->iteration != other->iteration &&
           a->lineage == b->lineage && !(a->mode == ACCESS_SUMMED && b->mode == ACCESS_SUMMED) &&
           !(a->mode == ACCESS_SHARED && a == b);
}

static bool refuse_conflict(const Use *write, const Use *other, GError **error)
{
    const Place *place = write->place;

    if (other->place == place)
        return refuse_at(error, place->location,
                         "different iterations write the same element as '%s', so they cannot run "
                         "in parallel; give each its own elements, or only add to them",
                         place->text);
    return refuse_at(error, other->place->location,
                     "'%s' may be the element that another iteration writes as '%s' on line %u, so "
                     "they cannot run in parallel; write to another array",
                     other->place->text, place->text, place->location.line);
}

static bool check_hits(GArray *hits, GError **error)
{
    const Hit *end = (const Hit *)hits->data + hits->len;

    g_array_sort(hits, compare_hits);
    EACH (const Hit, a, hits) {
        for (const Hit *b = a + 1;
             b < end && (uint64_t)b->address - a->address < (uint64_t)a->use->place->storage.size;
             b++) {
            if (conflict(a, b))
                return refuse_conflict(a->use, b->use, error);
            if (conflict(b, a))
                return refuse_conflict(b->use, a->use, error);
        }
    }
    return true;
}

/* A variable of the loop's own exists only as values, so nothing may need its address. */
static bool check_no_local_address(const Kernel *kernel, GError **error)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);

    EACH_POINTER (const Value, value, live)
        if (value->op == OP_LOCAL)
            return refuse_at(error, kernel->location,
                             "the address of a variable declared in this loop is stored, compared "
                             "or chosen at run time; use the variable itself, or an index into it");
    return true;
}

bool kernel_check_dependences(const Kernel *kernel, GError **error)
{
    g_autoptr(GHashTable) guesses = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) uses = kernel_uses(kernel), hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    Sample sample = {.guesses = guesses};
    Number trips = evaluate(&sample, kernel->loop->trips);

    EACH (const Shared, variable, kernel->shared)
        APPEND(uses, Use, variable->place, kernel->loop->mask, variable->value, NULL, kernel->loop);
    for (int n = 0; n < FIRST_ITERATIONS; n++)
        add_hits(hits, &sample, uses, n);
    for (int n = 1; n <= LAST_ITERATIONS && trips.value - n >= FIRST_ITERATIONS; n++)
        add_hits(hits, &sample, uses, trips.value - n);
    return check_hits(hits, error) && check_no_local_address(kernel, error);
}
