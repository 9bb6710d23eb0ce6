include(cmake/AddCudaHalf.cmake)
find_package(Threads REQUIRED)

# Devices, memory, search and safe writing. Depends on nothing but CUDA.
add_library(astarscope_engine STATIC)
add_sources_in(astarscope_engine base device memory search planners/guide settings storage)
add_library(AstarScope::engine ALIAS astarscope_engine)
target_include_directories(astarscope_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(astarscope_engine PUBLIC cxx_std_20)
target_link_libraries(astarscope_engine PRIVATE Threads::Threads)

# Without fused multiply-add, every device rounds f alike and so breaks ties alike.
set(exact_arithmetic -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
target_compile_options(astarscope_engine PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${exact_arithmetic}>")
# Position-independent code would otherwise inline no public function.
target_compile_options(astarscope_engine PRIVATE -fno-semantic-interposition)

# Reading these takes a quarter of a file's build. Libraries with the same options share them.
set(standard_headers
    <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <span> <sstream>
    <stop_token> <variant> <vector>
)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # <string> silences these false alarms by pragmas, which are lost when it is precompiled.
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Wno-array-bounds -Wno-stringop-overflow")
endif()
target_precompile_headers(astarscope_engine PRIVATE ${standard_headers})

add_cuda_half(astarscope_engine
    LAUNCH device/cuda/cuda_device.cpp device/cuda/cuda_error.cpp search/cuda/cuda_kernels.cpp
    KERNELS device/cuda/probe.cu search/cuda/dense.cu search/cuda/maps.cu search/cuda/sparse.cu
    OTHERWISE without_cuda.cpp
)

add_subdirectory(networks)

# Maps in memory, and the checks of a device that are made from them.
add_library(astarscope_maps STATIC)
add_sources_in(astarscope_maps maps)
target_link_libraries(astarscope_maps PUBLIC astarscope_engine)
target_precompile_headers(astarscope_maps PRIVATE ${standard_headers})

add_library(astarscope_diagnostics STATIC)
add_sources_in(astarscope_diagnostics diagnostics)
target_link_libraries(astarscope_diagnostics PUBLIC astarscope_maps astarscope_networks)
target_precompile_headers(astarscope_diagnostics REUSE_FROM astarscope_maps)

# Solving problems with any planner, and scoring the answers. It needs no network, and so serves Python too.
add_library(astarscope_scoring STATIC)
add_sources_in(astarscope_scoring planners/solving planners/scores planners/comparison)
target_link_libraries(astarscope_scoring PUBLIC astarscope_maps $<TARGET_NAME_IF_EXISTS:astarscope_records>)
target_precompile_headers(astarscope_scoring REUSE_FROM astarscope_maps)

file(GLOB planners CONFIGURE_DEPENDS planners/*.cpp)
add_library(astarscope_planners STATIC ${planners})
target_link_libraries(astarscope_planners PUBLIC astarscope_scoring astarscope_networks)
target_precompile_headers(astarscope_planners REUSE_FROM astarscope_maps)

add_library(astarscope_training STATIC)
add_sources_in(astarscope_training training)
target_link_libraries(astarscope_training PUBLIC astarscope_planners)
target_precompile_headers(astarscope_training REUSE_FROM astarscope_maps)

# Jobs only make records, which takes records/records.h and no library.
add_library(astarscope_jobs STATIC)
add_sources_in(astarscope_jobs jobs)
target_link_libraries(astarscope_jobs PUBLIC astarscope_training)
target_precompile_headers(astarscope_jobs REUSE_FROM astarscope_maps)

# The check of a GPU must build on a machine that has no libraries at all.
include(cmake/Json.cmake)
if(TARGET nlohmann_json)
    add_subdirectory(records)
    add_subdirectory(profiler)
elseif(ASTARSCOPE_PYTHON OR NOT ASTARSCOPE_ENGINE_ONLY)
    message(FATAL_ERROR "nlohmann/json.hpp was not found")
endif()

if(ASTARSCOPE_ENGINE_ONLY)
    return()
endif()

include(cmake/FormatLibraries.cmake)

add_library(astarscope_formats STATIC)
add_sources_in(astarscope_formats formats)
target_link_libraries(astarscope_formats
    PUBLIC astarscope_jobs astarscope_records
    PRIVATE format_libraries
)
target_precompile_headers(astarscope_formats REUSE_FROM astarscope_maps)

include(cmake/Install.cmake)
