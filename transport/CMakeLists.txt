pkg_check_modules(LIBXML REQUIRED IMPORTED_TARGET libxml-2.0)
find_package(HDF5 REQUIRED COMPONENTS C)

add_library(skein_transport STATIC
  input/box_trees.c input/catalogue.c input/data_file.c input/detectors.c input/distributions.c
  input/elements.c
  input/filters.c input/geometry.c input/grids.c input/groups.c input/ids.c input/lattices.c
  input/laws.c input/materials.c input/meshes.c input/neighbours.c input/nesting.c input/nuclides.c
  input/own_tallies.c input/periodic.c input/photon_mixtures.c input/photon_production.c
  input/problem.c input/reader.c input/region.c input/sampling_tables.c input/scores.c
  input/settings.c input/slowing.c input/source_file.c input/sources.c input/surfaces.c
  input/tallies.c input/tally_lists.c input/temperatures.c input/thermal.c input/windows.c
  input/xml.c
  run/bank.c run/entropy.c run/gpu_schedule.c run/quality.c run/results.c run/schedule.c
  run/simulation.c run/sink.c
  windows/automatic.c windows/chain.c windows/importance.c windows/magic.c windows/partition.c
  windows/pilot.c windows/worth.c
  output/files.c output/h5.c output/meshes.c output/report.c output/statepoint.c output/summary.c
  output/tally_text.c output/windows.c saved_site.c)
skein_embed_kernels(skein_transport transport_kernel_text
  kernels/nuclear.h kernels/atomic.h kernels/model.h kernels/random.h kernels/particle.h
  kernels/curved.h kernels/box_tree.h kernels/surface.h kernels/lattice.h kernels/geometry.h
  kernels/clearance.h kernels/pool.h
  kernels/device_sink.h kernels/search.h kernels/functions.h kernels/cross_sections.h kernels/laws.h
  kernels/thermal.h kernels/mt.h kernels/reactions.h kernels/distributions.h kernels/source.h
  kernels/mesh.h kernels/mesh_tally.h kernels/scores.h kernels/tally.h kernels/photon.h
  kernels/cascade.h kernels/windows.h kernels/detectors.h kernels/births.h kernels/events.h
  kernels/device.h)
# Pairing a particle's numbers in vectors stalls on the single stores that came just before.
set_source_files_properties(run/schedule.c windows/pilot.c
  PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
target_include_directories(skein_transport SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS})
target_link_libraries(skein_transport PUBLIC skein_common PkgConfig::LIBXML ${HDF5_C_LIBRARIES})

add_executable(skein-transport main.c)
target_link_libraries(skein-transport PRIVATE skein_transport)
