cmake_minimum_required(VERSION 3.25)
project(AstarScope VERSION 0.3.0 LANGUAGES CXX)

option(ASTARSCOPE_ENGINE_ONLY "Build only what needs no library but CUDA: the engine and gpu_check" OFF)
option(ASTARSCOPE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ASTARSCOPE_PYTHON "Build the Python package's extension; pyproject.toml turns this on" OFF)
set(ASTARSCOPE_CUDA AUTO CACHE STRING "Build the CUDA code: ON, OFF, or AUTO when nvcc is found")
set(ASTARSCOPE_SANITIZE "" CACHE STRING "Sanitizers for all C++, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Designated initialisers are meant to leave the other members at their defaults.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>")
# GCC 12 sees overlaps in std::string's operators where there are none (its bug 105329).
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
if(ASTARSCOPE_SANITIZE)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${ASTARSCOPE_SANITIZE};-fno-sanitize-recover=all;-g>")
    add_link_options(-fsanitize=${ASTARSCOPE_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # With relative paths, checkouts share their objects. The sloppiness is what precompiled headers need.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
        CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

include(GNUInstallDirs)
include(core/cmake/Sources.cmake)
include(core/cmake/Cuda.cmake)
add_subdirectory(core)
add_custom_target(check_layers ALL ${CMAKE_COMMAND} -P ${PROJECT_SOURCE_DIR}/core/cmake/CheckLayers.cmake)

if(NOT ASTARSCOPE_ENGINE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS PrintSupport Svg Widgets)
    add_subdirectory(ui)
    add_subdirectory(app)
    include(resources/Package.cmake)
endif()

if(ASTARSCOPE_PYTHON)
    add_subdirectory(app/python)
endif()

if(ASTARSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
