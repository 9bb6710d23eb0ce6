# Enables CUDA if ASTARSCOPE_CUDA asks for it, picks the architectures, and sets ASTARSCOPE_HAS_CUDA.

option(ASTARSCOPE_ALL_GPUS "Build for every architecture that the toolkit supports, plus PTX" OFF)

set(ASTARSCOPE_HAS_CUDA OFF)
if(NOT ASTARSCOPE_CUDA)
    return()
endif()

find_program(ASTARSCOPE_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX} AND ASTARSCOPE_NVCC)
    # An nvcc that rejects the host compiler should not stop an automatic build for the CPU.
    set(ENV{CUDACXX} ${ASTARSCOPE_NVCC})
endif()
include(CheckLanguage)
if(DEFINED ENV{CUDACXX})
    check_language(CUDA)
endif()
if(NOT CMAKE_CUDA_COMPILER)
    if(NOT ASTARSCOPE_CUDA STREQUAL "AUTO")
        message(FATAL_ERROR "ASTARSCOPE_CUDA is on, but no working nvcc was found")
    endif()
    unset(CMAKE_CUDA_COMPILER CACHE) # Look again next time.
    message(STATUS "No working nvcc: building for the CPU only")
    return()
endif()

if(NOT DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES} AND NOT DEFINED ENV{CUDAARCHS})
    include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE toolkit_listing COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE gpu_listing ERROR_QUIET)
    choose_architectures(CMAKE_CUDA_ARCHITECTURES "${toolkit_listing}" "${gpu_listing}")
endif()

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # The engine names the static runtime itself.
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(ASTARSCOPE_HAS_CUDA ON)
message(STATUS "CUDA ${CUDAToolkit_VERSION}, for architectures ${CMAKE_CUDA_ARCHITECTURES}")
