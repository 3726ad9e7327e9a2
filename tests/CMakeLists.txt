pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The first Python that has the modules: Debian's, unless another on the PATH has them too.
find_program(path_python python3)
foreach(candidate ${path_python} /usr/bin/python3)
  execute_process(COMMAND ${candidate} -c "import h5py, numpy, pytest"
    RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  set(test_python ${candidate})
  if(NOT missing)
    break()
  endif()
endforeach()

function(add_c_test name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE skein_common PkgConfig::CMOCKA ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Builds a test of vector code once for each width. It is skipped where that width cannot run.
function(add_width_tests name source)
  foreach(width IN LISTS SKEIN_WIDTHS)
    add_c_test(${name}_${width} width_main.c ${name}_${width}_code)
    add_library(${name}_${width}_code OBJECT ${source})
    target_link_libraries(${name}_${width}_code PRIVATE skein_common PkgConfig::CMOCKA)
    target_compile_options(${name}_${width}_code PRIVATE ${SKEIN_FLAGS_${width}} ${ARGN})
    target_compile_definitions(${name}_${width} PRIVATE TESTED_WIDTH="${width}")
  endforeach()
endfunction()

# The suites after GPUS also run on OpenCL, and on CUDA through the stand-in. Those after OPENCL would
# show the stand-in nothing new.
function(add_python_tests folder)
  cmake_parse_arguments(ON "" OPENCL_SETTING "GPUS;OPENCL" ${ARGN})
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WE)
    string(REPLACE test_ "" name ${name})
    add_python_test(${name} ${file} SKEIN_DEVICE=cpu)
    if(name IN_LIST ON_GPUS)
      add_python_test(${name}_opencl ${file} SKEIN_DEVICE=opencl)
    elseif(name IN_LIST ON_OPENCL)
      add_python_test(${name}_opencl ${file} SKEIN_DEVICE=opencl ${ON_OPENCL_SETTING})
    endif()
    if(name IN_LIST ON_GPUS AND host_cxx)
      add_python_test(${name}_cuda_stand_in ${file} SKEIN_DEVICE=cuda
        LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/cuda_driver:${CMAKE_CURRENT_BINARY_DIR}/cuda_nvrtc)
    endif()
  endforeach()
endfunction()

set(long_tests goose_control_opencl goose_guide_opencl goose_pairs_cuda_stand_in
  goose_loops_opencl goose_options_opencl goose_physics_opencl
  transport_answers_cuda_stand_in transport_detectors_opencl)

# The remaining arguments are its environment.
function(add_python_test name file)
  if(name IN_LIST long_tests AND NOT SKEIN_LONG_TESTS)
    return()
  endif()
  add_test(NAME ${name} COMMAND ${test_python} -B -m pytest ${file}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(environment SKEIN_BIN=${PROJECT_BINARY_DIR}/bin OMP_WAIT_POLICY=passive
    XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "(^|\n)[0-9]+ skipped in")
endfunction()

function(add_stand_in name library)
  add_library(cuda_${name} MODULE runtime/stand_in/${name}.c)
  target_include_directories(cuda_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(cuda_${name} PRIVATE PkgConfig::GLIB ${CMAKE_DL_LIBS})
  target_compile_definitions(cuda_${name} PRIVATE
    STAND_IN_PRELUDE="${CMAKE_CURRENT_SOURCE_DIR}/runtime/stand_in/prelude.hpp")
  set_target_properties(cuda_${name} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${library}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cuda_${name})
endfunction()

find_program(host_cxx g++)
add_stand_in(driver libcuda.so.1)
add_stand_in(nvrtc libnvrtc.so)
add_library(cuda_declarations OBJECT runtime/stand_in/declarations.c)
target_include_directories(cuda_declarations PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(cuda_declarations SYSTEM PRIVATE /usr/local/cuda/include)

add_c_test(runtime_footprints runtime/footprints.c)
# As goosecc compiles them.
add_width_tests(runtime_lanes runtime/lanes.c -ffp-contract=fast -fno-strict-aliasing)
add_width_tests(runtime_narrow_lanes runtime/lanes.c -ffp-contract=fast -fno-strict-aliasing
  -DLANE_BYTES=4)
add_python_tests(runtime)
# The longest suite starts first.
set_tests_properties(devices PROPERTIES COST 1000)

if(SKEIN_GOOSE)
  add_python_tests(goose GPUS goose_gpu goose_memory goose_pairs goose_programs goose_quadruple
    goose_random
    OPENCL goose_control goose_guide goose_loops goose_options goose_physics
    # PoCL takes seconds to optimise each of their many kernels.
    OPENCL_SETTING POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable)
endif()
if(SKEIN_ISING)
  add_c_test(ising_methods ising/methods.c ising_parts)
  add_width_tests(ising_residues ising/residues.c)
  add_python_tests(ising GPUS ising_command)
endif()
if(SKEIN_TRANSPORT)
  add_c_test(transport_sampling transport/sampling.c skein_transport)
  add_executable(transport_collide transport/collide.c)
  target_link_libraries(transport_collide PRIVATE skein_transport)
  add_python_tests(transport GPUS transport_answers transport_continuous transport_photons
    OPENCL transport_detectors transport_geometry transport_input transport_windows)
endif()
