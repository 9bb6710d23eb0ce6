add_custom_target(astarscope_kernels)

# Gives a library its CUDA code, or else the source that takes that code's place.
# The tests compile the LAUNCH and KERNELS sources again, against their stand-in for the CUDA runtime.
function(add_cuda_half library)
    cmake_parse_arguments(PARSE_ARGV 1 sources "" OTHERWISE "LAUNCH;KERNELS")
    foreach(kind IN ITEMS LAUNCH KERNELS)
        list(TRANSFORM sources_${kind} PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
        set_property(GLOBAL APPEND PROPERTY ASTARSCOPE_${kind} ${sources_${kind}})
    endforeach()
    if(NOT ASTARSCOPE_HAS_CUDA)
        target_sources(${library} PRIVATE ${sources_OTHERWISE})
        return()
    endif()

    add_library(${library}_cuda OBJECT ${sources_LAUNCH} ${sources_KERNELS})
    target_include_directories(${library}_cuda PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${library}_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-lineinfo;-Wno-deprecated-gpu-targets>")
    target_link_libraries(${library}_cuda PRIVATE CUDA::cudart_static)
    set(check_kernels ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckKernels.cmake)
    set_target_properties(${library}_cuda PROPERTIES
        CUDA_COMPILER_LAUNCHER "${CMAKE_COMMAND};-Dspills_are_fatal=${ASTARSCOPE_ALL_GPUS};-P;${check_kernels};--"
        EXPORT_COMPILE_COMMANDS OFF # clang-tidy reads these files through the stand-in's build of them.
    )
    add_dependencies(astarscope_kernels ${library}_cuda)

    # The static runtime lets the program start where there is no driver and no CUDA library.
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_cuda>)
    target_link_libraries(${library} PRIVATE CUDA::cudart_static)

    # Keeps the unused source compiling, and in view of clang-tidy.
    add_library(${library}_without_cuda OBJECT ${sources_OTHERWISE})
    target_include_directories(${library}_without_cuda PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()
