find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

add_library(skein STATIC
  device.c rsqrt.c vector.c
  loop/cpu.c loop/footprint.c loop/gpu.c loop/independence.c loop/indices.c loop/mirror.c loop/pages.c
  loop/pieces.c loop/run.c loop/shadow.c loop/split.c loop/survey.c
  loop/pairs/boxes.c loop/pairs/gpu.c loop/pairs/job.c loop/pairs/listed.c loop/pairs/order.c
  loop/pairs/sample.c loop/pairs/sum.c loop/pairs/table.c loop/pairs/threads.c
  gpu/cache.c gpu/cuda.c gpu/gpu.c gpu/opencl.c)
skein_embed_kernels(skein skein_dialect_text include/skein/dialect.h)
skein_embed_kernels(skein skein_loop_kernel_text
  include/skein/double_double.h include/skein/partial.h include/skein/loop_kernel.h)
skein_embed_kernels(skein skein_quadruple_text include/skein/double_double_math.h)
target_include_directories(skein SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_include_directories(skein PUBLIC include)
target_link_libraries(skein PRIVATE OpenMP::OpenMP_C PUBLIC m ${CMAKE_DL_LIBS})
# goosecc links it into users' programs and shared libraries, and finds it beside its own folder.
set_target_properties(skein PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/skein/*.h)
foreach(header IN LISTS headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()
