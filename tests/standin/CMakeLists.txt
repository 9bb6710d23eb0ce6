# The project's own kernels and launch code, compiled for the host against the stand-in.

find_package(Boost 1.70 CONFIG REQUIRED COMPONENTS context)

add_library(standin_headers INTERFACE)
target_include_directories(standin_headers INTERFACE include)

set_source_files_properties(${ASTARSCOPE_KERNEL_SOURCES} PROPERTIES LANGUAGE CXX)

function(add_standin name)
    add_library(${name} OBJECT
        cublas.cpp
        device_memory.cpp
        fiber.cpp
        runtime.cpp
        scheduler.cpp
        ${ASTARSCOPE_KERNEL_SOURCES}
        ${ASTARSCOPE_LAUNCH_SOURCES}
    )
    target_compile_options(${name} PRIVATE -O2 -ffp-contract=off)
    target_link_libraries(${name} PUBLIC astarscope_engine standin_headers Boost::context)
endfunction()

add_standin(standin)

if(NOT ASTARSCOPE_SANITIZE)
    add_standin(standin_asan)
    target_compile_options(standin_asan PRIVATE -O1 -g1 -fsanitize=address,alignment -fno-sanitize-recover=all)
    target_link_options(standin_asan PUBLIC -fsanitize=address,alignment)
    set_target_properties(standin_asan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
