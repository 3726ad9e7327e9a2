"""The solvers' kernels compile as CUDA and as OpenCL C, where those compilers are installed."""

import ctypes
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p
from ctypes.util import find_library

import pytest
from commands import ROOT

HEADERS = ["ising/kernels/evaluate.h", "transport/kernels/device.h"]
INCLUDES = [f"-I{ROOT}", f"-I{ROOT}/runtime/include"]


def load(name):
    path = find_library(name)
    if not path:
        pytest.skip(f"lib{name} is not installed")
    return ctypes.CDLL(path)


@pytest.mark.parametrize("header", HEADERS)
def test_nvrtc_compiles_for_sm_90(header):
    nvrtc, program = load("nvrtc"), c_void_p()
    source = f'#include "{header}"'.encode()
    assert nvrtc.nvrtcCreateProgram(byref(program), source, b"kernel.cu", 0, None, None) == 0
    options = [option.encode() for option in ["-arch=sm_90", *INCLUDES]]
    status = nvrtc.nvrtcCompileProgram(program, len(options), (c_char_p * len(options))(*options))
    log, size = ctypes.create_string_buffer(1 << 20), c_size_t()
    nvrtc.nvrtcGetProgramLog(program, log)
    assert status == 0, log.value.decode()
    assert nvrtc.nvrtcGetCUBINSize(program, byref(size)) == 0
    assert size.value > 10000


@pytest.mark.parametrize("header", HEADERS)
def test_opencl_compiles(header):
    cl, platform, device = load("OpenCL"), c_void_p(), c_void_p()
    if cl.clGetPlatformIDs(1, byref(platform), None) != 0:
        pytest.skip("there is no OpenCL platform")
    assert cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None) == 0
    cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    source = c_char_p(f'#include "{header}"'.encode())
    program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(source), None, None))
    status = cl.clBuildProgram(program, 0, None, " ".join(INCLUDES).encode(), None, None)
    log, build_log = ctypes.create_string_buffer(1 << 20), 0x1183
    cl.clGetProgramBuildInfo(program, device, build_log, c_size_t(len(log)), log, None)
    assert status == 0, log.value.decode()
