# A project of its own, for clang and libFuzzer: only the parsers and what they call. See `./dev fuzz`.
cmake_minimum_required(VERSION 3.25)
project(AstarScopeFuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${root}/core/cmake/Json.cmake)
include(${root}/core/cmake/FormatLibraries.cmake)

set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
    -fsanitize=fuzzer-no-link,${sanitizers})
add_link_options(-fsanitize=fuzzer,${sanitizers})

file(GLOB_RECURSE parser_sources CONFIGURE_DEPENDS ${root}/core/base/*.cpp ${root}/core/formats/*.cpp
    ${root}/core/maps/*.cpp ${root}/core/records/*.cpp ${root}/core/profiler/*.cpp
    ${root}/core/storage/*.cpp ${root}/core/settings/*.cpp
    ${root}/core/networks/encoders/*.cpp ${root}/core/networks/graph*.cpp)
add_library(parsers STATIC
    ${parser_sources}
    ${root}/core/memory/memory_stats.cpp
    ${root}/core/memory/out_of_memory.cpp
    ${root}/core/memory/workspace.cpp
    ${root}/core/networks/model.cpp
    ${root}/core/planners/search_rules.cpp
    ${root}/core/search/search_settings.cpp
    ${root}/core/search/trace.cpp
    ${root}/core/search/validation.cpp
    harness.cpp
)
target_include_directories(parsers PUBLIC ${root})
target_link_libraries(parsers PRIVATE format_libraries)

foreach(kind IN ITEMS maps models runs snapshots)
    add_executable(fuzz_${kind} ${kind}.cpp mutator.cpp)
    target_link_libraries(fuzz_${kind} PRIVATE parsers)
endforeach()
