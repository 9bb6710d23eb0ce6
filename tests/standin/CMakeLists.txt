# The project's own kernels and launch code, compiled for the host against the stand-in.

find_package(Boost 1.70 CONFIG REQUIRED COMPONENTS context)

add_library(standin_headers INTERFACE)
target_include_directories(standin_headers INTERFACE include)

get_property(launch_sources GLOBAL PROPERTY ASTARSCOPE_LAUNCH)
get_property(kernel_sources GLOBAL PROPERTY ASTARSCOPE_KERNELS)
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CXX)

function(add_standin name)
    add_library(${name} OBJECT
        cublas.cpp
        device_memory.cpp
        fiber.cpp
        runtime.cpp
        scheduler.cpp
        ${kernel_sources}
        ${launch_sources}
    )
    target_compile_options(${name} PRIVATE -O2 -ffp-contract=off)
    target_link_libraries(${name} PUBLIC astarscope_engine standin_headers Boost::context)
endfunction()

add_standin(standin)
add_test(NAME standin/architectures COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake)

if(NOT ASTARSCOPE_SANITIZE)
    add_standin(standin_asan)
    target_compile_options(standin_asan PRIVATE -O1 -g1 -fsanitize=address,alignment -fno-sanitize-recover=all)
    target_link_options(standin_asan PUBLIC -fsanitize=address,alignment)
    set_target_properties(standin_asan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
