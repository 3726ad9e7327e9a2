pkg_check_modules(LIBXML REQUIRED IMPORTED_TARGET libxml-2.0)
find_package(HDF5 REQUIRED COMPONENTS C)

add_library(skein_transport STATIC
  input/choice.c input/geometry.c input/ids.c input/library.c input/materials.c input/neighbours.c
  input/nesting.c input/problem.c input/region.c input/settings.c input/sources.c input/spectrum.c
  input/tallies.c input/xml.c
  run/bank.c run/gpu_schedule.c run/results.c run/schedule.c run/simulation.c run/sink.c
  output/h5.c output/statepoint.c)
skein_embed_kernels(skein_transport transport_kernel_text
  kernels/model.h kernels/random.h kernels/particle.h kernels/surface.h kernels/geometry.h
  kernels/pool.h kernels/device_sink.h kernels/tally.h kernels/events.h kernels/device.h)
target_include_directories(skein_transport SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS})
target_link_libraries(skein_transport PUBLIC skein_common PkgConfig::LIBXML ${HDF5_C_LIBRARIES})

add_executable(skein-transport main.c)
target_link_libraries(skein-transport PRIVATE skein_transport)
