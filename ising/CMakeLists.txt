# FLINT 2.9 has no pkg-config file, and Arb is apart from it until version 3.
find_path(FLINT_INCLUDE_DIR flint/nmod_poly.h REQUIRED)
find_library(FLINT_LIBRARY flint REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(PLANARITY_LIBRARY planarity REQUIRED)
if(NOT EXISTS ${FLINT_INCLUDE_DIR}/flint/acb_poly.h)
  find_library(ARB_LIBRARY NAMES flint-arb arb REQUIRED)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(include)
include_directories(SYSTEM ${FLINT_INCLUDE_DIR})
add_compile_options(-fno-semantic-interposition)

add_library(ising_parts STATIC
  anneal.c decimal.c instance.c order.c resources.c sweep.c table.c
  input/formats.c input/instance_file.c input/lattices.c input/result_files.c input/text.c
  count/bounds.c count/dos.c count/elimination.c count/enumerate.c count/evaluate.c
  count/evaluate_gpu.c count/field.c count/grid.c count/modular.c count/passes.c count/plan.c
  count/planar.c count/program.c count/reconstruct.c
  analysis/average.c analysis/chain.c analysis/compare.c analysis/ground.c analysis/metropolis.c
  analysis/phase.c analysis/roots.c analysis/thermo.c analysis/zeros.c)
skein_embed_kernels(ising_parts ising_kernel_text
  kernels/program.h kernels/residue.h kernels/workspace.h kernels/pfaffian.h kernels/evaluate.h
  kernels/device.h)
skein_add_vector_source(ising_parts count/evaluate_lanes.c count/bounds_lanes.c)
target_include_directories(ising_parts PUBLIC include)
target_link_libraries(ising_parts PUBLIC
  skein_common ${ARB_LIBRARY} ${FLINT_LIBRARY} ${GMP_LIBRARY} ${PLANARITY_LIBRARY})

add_executable(skein-ising
  command/grids.c command/main.c command/request.c command/sheet.c command/states.c command/tables.c
  command/zeros.c)
target_link_libraries(skein-ising PRIVATE ising_parts)

# For users' programs. It shows only the names of skein/ising.h.
add_library(skein_ising SHARED $<TARGET_OBJECTS:ising_parts>)
target_link_libraries(skein_ising PRIVATE ising_parts)
target_link_options(skein_ising PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(skein_ising PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
configure_file(include/skein/ising.h ${PROJECT_BINARY_DIR}/include/skein/ising.h COPYONLY)
