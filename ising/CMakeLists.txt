# FLINT 2.9 has no pkg-config file.
find_path(FLINT_INCLUDE_DIR flint/nmod_poly.h REQUIRED)
find_library(FLINT_LIBRARY flint REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

add_library(skein_ising STATIC
  dos.c enumerate.c evaluate.c evaluate_gpu.c field.c grid.c instance.c order.c program.c reconstruct.c sweep.c
  table.c)
skein_embed_kernels(skein_ising ising_kernel_text
  kernels/program.h kernels/residue.h kernels/evaluate.h kernels/device.h)
skein_add_vector_source(skein_ising evaluate_lanes.c)
target_include_directories(skein_ising SYSTEM PUBLIC ${FLINT_INCLUDE_DIR})
target_link_libraries(skein_ising PUBLIC skein_common ${FLINT_LIBRARY} ${GMP_LIBRARY})

add_executable(skein-ising main.c)
target_link_libraries(skein-ising PRIVATE skein_ising)
