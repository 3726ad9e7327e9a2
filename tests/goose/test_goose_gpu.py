"""What only a GPU does: stages, slices, copies of guarded arrays; and each precision's error."""

import pytest
from commands import BIN, DEVICE, EXAMPLES, ON_GPU, run

PROGRAM = r"""
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
enum { MANY = 200000, FEW = 3 };
static int x[MANY], y[MANY];
static void *few_against_many(void *output)
{
    long *sums = output, total = 0;
    int i, j;
#pragma goose parallel for
    for (i = 0; i < FEW; i++)
        for (j = 0; j < MANY / 20; j++)
            if (x[j] % 3 == i && i != 1) { sums[i] += x[j]; total++; }
    sums[FEW] = total;
    return NULL;
}
int main(void)
{
    int *short_array = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long sums[4][FEW + 1] = {{5, 6, 7}}, check = 0;
    int i, last = -1;
    pthread_t threads[4];

    for (i = 0; i < MANY; i++)
        x[i] = short_array[i % 16384] = i * 7 % 1009;
    mprotect(short_array + 16384, (1 << 20) - 65536, PROT_NONE);
#pragma goose parallel for
    for (i = 1; i < MANY; i++) {
        if (x[i] > 500) { y[i] = x[i - 1]; last = i; }
        if (i < 16384) check += short_array[i];
    }
    for (i = 0; i < MANY; i++)
        check += (long)y[i] * (i % 11);
    for (i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, few_against_many, sums[i]);
    for (i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        printf("%ld %ld %ld %ld\n", sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
    }
    printf("%ld %d\n", check, last);
}
"""


def test_large_loops_in_little_memory(tmp_path):
    (tmp_path / "in.c").write_text(PROGRAM)
    run("cc", "in.c", "-o", "reference", "-lpthread", cwd=tmp_path)
    run(BIN / "goosecc", "--goose-arch=all", "in.c", cwd=tmp_path)
    expected = run(tmp_path / "reference").stdout
    for megabytes in ("", "0.2"):
        result = run(tmp_path / "a.out", env={"SKEIN_GPU_MEMORY": megabytes, "SKEIN_TRACE": "1"})
        assert result.stdout == expected
        assert result.stderr.count(f": {DEVICE}") == 5
    if ON_GPU:
        result = run(tmp_path / "a.out", env={"SKEIN_GPU_MEMORY": "0.02"}, status=1)
        assert "too little memory" in result.stderr


@pytest.mark.parametrize(
    "precision, offset, least, most",
    [
        ("double", 0, 0, 1e-14),
        ("double-single", 0, 1e-10, 1e-6),
        ("single", 0, 1e-9, 1e-5),
        ("double", 1000, 0, 1e-14),
        ("double-single", 1000, 1e-10, 1e-6),
        ("single", 1000, 1e-5, 1e-2),
    ],
)
def test_error_of_each_precision(tmp_path, precision, offset, least, most):
    """Of gravity's accelerations, as a share of their rms, with the cloud `offset` from 0."""
    text = (EXAMPLES / "goose/gravity.c").read_text()
    text = text.replace('precision("double")', f'precision("{precision}")')
    (tmp_path / "in.c").write_text(text.replace("uniform() - 1.0", f"uniform() - 1.0 + {offset}"))
    run("cc", "-O2", "in.c", "-o", "reference", "-lm", cwd=tmp_path)
    run(BIN / "goosecc", "--goose-arch=all", "in.c", cwd=tmp_path)
    expected, found = (
        {name: float(value) for name, value in map(str.split, run(path).stdout.splitlines())}
        for path in (tmp_path / "reference", tmp_path / "a.out")
    )
    error = max(abs(found[f"a.sample{n}"] - expected[f"a.sample{n}"]) for n in range(8))
    print(f"{precision} at {offset} on {DEVICE}: {error / expected['a.rms']:.1e}")
    assert least <= error / expected["a.rms"] <= most
