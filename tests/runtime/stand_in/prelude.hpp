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
// swapcontext makes a system call each time, so contexts only start the fibers.
typedef void *Place[5];
static Place scheduler, fibers[MAX_ITEMS];
static char stacks[MAX_ITEMS][STACK_BYTES];
static void (*body)(void **);
static void **arguments;
static unsigned waiting;

static void enter()
{
    body(arguments);
}

__attribute__((noinline)) static void jump(Place to)
{
    __builtin_longjmp(to, 1);
}

// Without a place to go to, it starts the context.
__attribute__((noinline)) static void leave(Place from, Place to, ucontext_t *start = nullptr)
{
    if (__builtin_setjmp(from))
        return;
    if (start)
        setcontext(start);
    jump(to);
}

static void serve()
{
    for (;; leave(fibers[threadIdx.x], scheduler))
        enter();
}

static void resume(unsigned item)
{
    ucontext_t start;

    threadIdx.x = item;
    if (fibers[item][1])
        return leave(scheduler, fibers[item]);
    getcontext(&start);
    start.uc_stack = {stacks[item], 0, STACK_BYTES};
    makecontext(&start, serve, 0);
    leave(scheduler, nullptr, &start);
}

// Work items run backwards, so that code which relies on their order fails.
static void run_group(bool has_barriers)
{
    for (unsigned item = blockDim.x; !has_barriers && item-- > 0; enter())
        threadIdx.x = item;
    for (bool fresh = true; has_barriers && (fresh || waiting > 0); fresh = false) {
        waiting = 0;
        for (unsigned item = blockDim.x; item-- > 0;)
            resume(item);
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
    stand_in::leave(stand_in::fibers[threadIdx.x], stand_in::scheduler);
}

#define STAND_IN_ENTRY(kernel, has_barriers)                                                       \
    extern "C" void launch_##kernel(void **values, unsigned groups, unsigned items)                \
    {                                                                                              \
        stand_in::launch([](void **v) { stand_in::call(kernel, v); }, values, groups, items,       \
                         has_barriers);                                                            \
    }
