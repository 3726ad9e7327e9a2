"""CTest runs some suites again with SKEIN_DEVICE naming a GPU; without it they are skipped."""

import pytest
from commands import DEVICE, has_device


@pytest.fixture(scope="session", autouse=True)
def _device():
    if not has_device(DEVICE):
        pytest.skip(f"there is no {DEVICE} device")
