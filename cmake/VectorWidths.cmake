# The compiler flags of each vector width. runtime/vector.c tests for the same features before it
# lets a width run, and nothing else in the build is compiled above the baseline instruction set.
set(SKEIN_WIDTHS portable)
set(SKEIN_FLAGS_portable "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND SKEIN_WIDTHS avx2 avx512 avx512ifma)
  set(SKEIN_FLAGS_avx2 -mavx2 -mfma)
  set(SKEIN_FLAGS_avx512 ${SKEIN_FLAGS_avx2} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
  set(SKEIN_FLAGS_avx512ifma ${SKEIN_FLAGS_avx512} -mavx512ifma)
endif()

# Compiles the sources into TARGET once for each width. SKEIN_WIDTH_NAME(f) tells the copies apart.
function(skein_add_vector_source target)
  foreach(width IN LISTS SKEIN_WIDTHS)
    add_library(${target}_${width} OBJECT ${ARGN})
    target_compile_options(${target}_${width} PRIVATE ${SKEIN_FLAGS_${width}})
    target_compile_definitions(${target}_${width} PRIVATE SKEIN_WIDTH=${width})
    target_link_libraries(${target}_${width} PRIVATE skein_common)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${width}>)
  endforeach()
endfunction()
