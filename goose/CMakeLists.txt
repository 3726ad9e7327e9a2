# Debian keeps each version of LLVM in a folder of its own.
file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include REQUIRED)
# Not from LLVM's own folder if there is another, since its libgomp would hide the compiler's.
string(REGEX MATCH "llvm-([0-9]+)" _ ${LIBCLANG_INCLUDE_DIR})
find_library(LIBCLANG_LIBRARY NAMES clang-${CMAKE_MATCH_1} clang
  PATHS ${LIBCLANG_INCLUDE_DIR}/../lib REQUIRED)

add_library(skein_goose STATIC
  arguments.c diagnostic.c driver.c kept_kernel.c report.c toolchain.c translate.c
  front/aggregates.c front/calls.c front/expressions.c front/fingerprint.c front/header.c
  front/library.c front/loads.c front/loops.c front/lower.c front/memory.c front/parallel.c
  front/pragma.c front/state.c front/statements.c front/types.c front/unit.c front/variables.c
  ir/address.c ir/build.c ir/ir.c ir/kernel.c ir/logic.c
  passes/chain.c passes/columns.c passes/costs.c passes/demands.c passes/dependences.c
  passes/extrema.c passes/idle.c passes/inspection.c passes/lanes.c passes/listing.c passes/pairs.c passes/plans.c
  passes/quotients.c passes/results.c passes/symmetry.c passes/trips.c passes/vanishing.c
  emit/cpu.c emit/emit.c emit/emitter.c emit/footprints.c emit/gpu.c emit/inspector.c emit/listed.c emit/long_operations.c
  emit/loops.c
  emit/memory.c emit/operators.c emit/pairs.c emit/results.c emit/spans.c emit/values.c)
target_include_directories(skein_goose SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
target_link_libraries(skein_goose PUBLIC skein_common PRIVATE ${LIBCLANG_LIBRARY})

# Users' programs link the OpenMP library that libskein was built for, whichever compiler they use.
list(JOIN OpenMP_C_LIBRARIES " " openmp_libraries)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(openmp_libraries -lgomp)
endif()
list(JOIN SKEIN_FLAGS_avx2 " " avx2_flags)
list(JOIN SKEIN_FLAGS_avx512 " " avx512_flags)
math(EXPR version_number
  "(${PROJECT_VERSION_MAJOR} << 16) + (${PROJECT_VERSION_MINOR} << 8) + ${PROJECT_VERSION_PATCH}"
  OUTPUT_FORMAT HEXADECIMAL)
target_compile_definitions(skein_goose PRIVATE
  GOOSE_FLAGS_AVX2="${avx2_flags}"
  GOOSE_FLAGS_AVX512="${avx512_flags}"
  GOOSE_RUNTIME_LIBRARIES="${openmp_libraries} -lpthread -ldl -lm"
  GOOSE_VERSION_NUMBER="${version_number}")

add_executable(goosecc main.c)
target_link_libraries(goosecc PRIVATE skein_goose)
