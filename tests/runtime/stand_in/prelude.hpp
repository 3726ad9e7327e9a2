// CUDA's built-in words for a host C++ compiler. A group's work items are fibers that take turns
// from barrier to barrier, and groups run one after another.
#include <cstdlib>
#include <math.h>
#include <ucontext.h>
#include <utility>

#define __CUDACC_RTC__ 1
#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(items)

static struct {
    unsigned x;
} threadIdx, blockIdx, blockDim;

static double rsqrt(double x)
{
    return 1 / sqrt(x);
}

static float rsqrt(float x)
{
    return 1 / sqrtf(x);
}

static unsigned long long __umul64hi(unsigned long long a, unsigned long long b)
{
    return (unsigned __int128)a * b >> 64;
}

template <class T> static T atomicAdd(T *sum, T amount)
{
    return std::exchange(*sum, *sum + amount);
}

namespace stand_in
{
enum { MAX_ITEMS = 1024, STACK_BYTES = 1 << 16 };
static ucontext_t scheduler, fibers[MAX_ITEMS];
static char stacks[MAX_ITEMS][STACK_BYTES];
static void (*body)(void **);
static void **arguments;
static unsigned waiting;

static void enter()
{
    body(arguments);
}

static void resume(unsigned item, bool fresh)
{
    if (fresh) {
        getcontext(&fibers[item]);
        fibers[item].uc_stack = {stacks[item], 0, STACK_BYTES};
        fibers[item].uc_link = &scheduler;
        makecontext(&fibers[item], enter, 0);
    }
    threadIdx.x = item;
    swapcontext(&scheduler, &fibers[item]);
}

// Work items run backwards, so that code which relies on their order fails.
static void run_group(bool has_barriers)
{
    for (unsigned item = blockDim.x; !has_barriers && item-- > 0; enter())
        threadIdx.x = item;
    for (bool fresh = true; has_barriers && (fresh || waiting > 0); fresh = false) {
        waiting = 0;
        for (unsigned item = blockDim.x; item-- > 0;)
            resume(item, fresh);
        // A barrier that only some work items reach.
        if (waiting != 0 && waiting != blockDim.x)
            abort();
    }
}

static void launch(void (*kernel)(void **), void **values, unsigned groups, unsigned items,
                   bool has_barriers)
{
    body = kernel;
    arguments = values;
    blockDim.x = items;
    for (blockIdx.x = groups; blockIdx.x-- > 0;)
        run_group(has_barriers);
}

template <class... Types, size_t... Numbers>
static void unpack(void (*kernel)(Types...), void **values, std::index_sequence<Numbers...>)
{
    kernel(*static_cast<Types *>(values[Numbers])...);
}

template <class... Types> static void call(void (*kernel)(Types...), void **values)
{
    unpack(kernel, values, std::index_sequence_for<Types...>());
}
} // namespace stand_in

static void __syncthreads()
{
    stand_in::waiting++;
    swapcontext(&stand_in::fibers[threadIdx.x], &stand_in::scheduler);
}

#define STAND_IN_ENTRY(kernel, has_barriers)                                                       \
    extern "C" void launch_##kernel(void **values, unsigned groups, unsigned items)                \
    {                                                                                              \
        stand_in::launch([](void **v) { stand_in::call(kernel, v); }, values, groups, items,       \
                         has_barriers);                                                            \
    }
