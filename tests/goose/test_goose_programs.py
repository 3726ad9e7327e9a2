"""The example programs against cc, by the rule in examples/goose/README.md."""

import pytest
from commands import BIN, DEVICE, EXAMPLES, ON_GPU, THREADS, WIDTHS, run

PROGRAMS = ["gauss", "gravity", "gravity_cutoff", "hermite", "mesh1d", "midpoint", "sph", "vdw"]


def answers(result):
    return {name: float(value) for name, value in map(str.split, result.stdout.splitlines())}


@pytest.mark.parametrize(
    "name, flags", [(name, []) for name in PROGRAMS] + [("gravity", ["-DSINGLE"])]
)
def test_answers_agree_with_cc(name, flags, tmp_path):
    source = EXAMPLES / "goose" / f"{name}.c"
    tolerance = 1e-5 if flags else 1e-12
    run("cc", "-O2", source, *flags, "-o", tmp_path / "reference", "-lm")
    run(
        BIN / "goosecc",
        "--goose-arch",
        "all" if ON_GPU else "cpu",
        source,
        *flags,
        "-o",
        tmp_path / "goose",
        "-lm",
    )
    for size in (["1"], ["7"], ["1001"], ["4096"] if ON_GPU else []):
        expected = answers(run(tmp_path / "reference", *size))
        for width in WIDTHS:
            for threads in THREADS:
                env = {"SKEIN_VECTOR": width, "OMP_NUM_THREADS": threads, "SKEIN_TRACE": "1"}
                result = run(tmp_path / "goose", *size, env=env)
                assert (f": {DEVICE}:0 (" if ON_GPU else f": cpu ({width}, ") in result.stderr
                found = answers(result)
                assert found.keys() == expected.keys()
                for key, value in expected.items():
                    scale = abs(value) + expected.get(key.split(".")[0] + ".rms", 0)
                    assert abs(found[key] - value) <= tolerance * scale, (key, size, env)
