# It needs no library but CUDA. Writing run files takes nlohmann/json, which `./dev gpu-pack` gathers.
add_library(gpu_checks OBJECT)
add_sources_in(gpu_checks gpu_check)
target_link_libraries(gpu_checks PUBLIC astarscope_diagnostics astarscope_jobs)
if(TARGET astarscope_records)
    target_compile_definitions(gpu_checks PRIVATE ASTARSCOPE_WRITES_RUNS)
    target_link_libraries(gpu_checks PUBLIC astarscope_records)
endif()
add_executable(gpu_check)
target_link_libraries(gpu_check PRIVATE gpu_checks)
if(ASTARSCOPE_ENGINE_ONLY)
    return()
endif()

find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(ZLIB REQUIRED)
set_source_files_properties(benchmarks/baselines.cpp benchmarks/guide_benchmarks.cpp benchmarks/overhead_benchmarks.cpp
    support/fixtures.cpp PROPERTIES
    COMPILE_DEFINITIONS ASTARSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
)

add_executable(benchmarks)
add_sources_in(benchmarks benchmarks)
target_link_libraries(benchmarks PRIVATE astarscope_diagnostics astarscope_ui Qt6::Test)
target_compile_definitions(benchmarks PRIVATE ASTARSCOPE_EXECUTABLE="$<TARGET_FILE:astarscope>")

add_subdirectory(standin)

add_executable(standin_gpu_check)
target_link_libraries(standin_gpu_check PRIVATE gpu_checks standin)
foreach(part IN ITEMS runs searches encoders)
    add_test(NAME standin/gpu_check/${part} COMMAND standin_gpu_check ${part} ${CMAKE_CURRENT_BINARY_DIR} --rehearse)
endforeach()

# Never built here: this only tells clang-tidy and editors how to read two projects of their own.
add_library(built_elsewhere OBJECT EXCLUDE_FROM_ALL)
add_sources_in(built_elsewhere fuzz install)
target_link_libraries(built_elsewhere PRIVATE astarscope_profiler)

# Optimising the suites would cost more time than it saves, except for the two that do real work.
add_compile_options(-O0 -ffp-contract=off)
set_source_files_properties(memory/allocator_test.cpp search/reference.cpp PROPERTIES
    COMPILE_OPTIONS -O1
    SKIP_PRECOMPILE_HEADERS ON
)
add_compile_options(-fPIC) # As the libraries are, so that all can share one precompiled header.
set(CMAKE_AUTOMOC ON)

add_library(test_support STATIC support/fixtures.cpp support/suite.cpp)
target_precompile_headers(test_support PRIVATE <QTemporaryDir> <QTest> <deque> <filesystem> <map> <random> <span> <stop_token>)
target_link_libraries(test_support PUBLIC astarscope_diagnostics astarscope_formats astarscope_profiler Qt6::Test)

# Every source file belongs to one of four groups, so a new suite runs without being listed.
set(device_sources # They run on whichever device ASTARSCOPE_TEST_DEVICE names.
    jobs/search_job_test.cpp
    memory/allocator_test.cpp
    networks/encoder_test.cpp
    networks/graph_test.cpp
    search/gradient_test.cpp
    search/oracle_test.cpp
    search/reference.cpp
    search/search_test.cpp
)
file(GLOB standin_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS standin/*_test.cpp */cuda_*_test.cpp)
file(GLOB_RECURSE ui_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ui/*.cpp)
file(GLOB_RECURSE core_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER core_sources EXCLUDE REGEX "^(benchmarks|fuzz|gpu_check|install|standin|support|ui)/")
list(REMOVE_ITEM core_sources ${device_sources} ${standin_sources})

function(add_suites prefix executable device)
    list(FILTER ARGN INCLUDE REGEX "_test\\.cpp$")
    foreach(source IN LISTS ARGN)
        file(STRINGS ${source} suite REGEX "registerSuite<")
        string(REGEX REPLACE ".*registerSuite<([A-Za-z0-9]+)>.*" "\\1" suite "${suite}")
        if(NOT suite)
            message(FATAL_ERROR "tests/${source} registers no suite")
        endif()
        add_test(NAME ${prefix}/${suite} COMMAND ${executable} ${suite})
        set_tests_properties(${prefix}/${suite} PROPERTIES
            # Suites run side by side, and a thread that spins would hold up the others.
            ENVIRONMENT "ASTARSCOPE_TEST_DEVICE=${device};OMP_WAIT_POLICY=passive"
            SKIP_REGULAR_EXPRESSION "Totals: [0-2] passed, 0 failed, 1 skipped"
            TIMEOUT 900
        )
    endforeach()
endfunction()

add_library(device_suites OBJECT ${device_sources} support/core_main.cpp)
target_link_libraries(device_suites PUBLIC test_support)

add_library(standin_suites OBJECT ${standin_sources})
target_link_libraries(standin_suites PUBLIC test_support standin_headers)

add_executable(core_tests ${core_sources})
target_link_libraries(core_tests PRIVATE device_suites OpenCV::imgcodecs ZLIB::ZLIB)
set_source_files_properties(app/program.cpp PROPERTIES
    COMPILE_DEFINITIONS "ASTARSCOPE_EXECUTABLE=\"$<TARGET_FILE:astarscope>\";FAULT_SHIM=\"$<TARGET_FILE:fault_shim>\""
)
add_library(fault_shim MODULE support/fault_shim.cpp)
add_dependencies(core_tests astarscope fault_shim)
add_suites(cpu core_tests cpu ${device_sources} ${core_sources})

foreach(suites IN ITEMS core_tests device_suites standin_suites)
    target_precompile_headers(${suites} REUSE_FROM test_support)
endforeach()

# A stand-in's objects define all that the engine's CUDA files do, so the linker leaves those in the archive.
foreach(standin IN ITEMS standin standin_asan)
    if(TARGET ${standin})
        add_executable(${standin}_tests)
        target_link_libraries(${standin}_tests PRIVATE device_suites standin_suites ${standin})
        add_suites(${standin} ${standin}_tests cuda ${device_sources} ${standin_sources})
    endif()
endforeach()

add_executable(ui_tests ${ui_sources} app/program.cpp support/ui_main.cpp)
add_dependencies(ui_tests astarscope)
target_link_libraries(ui_tests PRIVATE astarscope_ui standin test_support)
target_precompile_headers(ui_tests PRIVATE <QMainWindow> <QTest> <QTreeWidget> <filesystem>)
add_suites(ui ui_tests cpu ${ui_sources})

if(NOT ASTARSCOPE_SANITIZE) # An outside project is built without the sanitizers' runtime.
    add_test(NAME install COMMAND ${CMAKE_COMMAND} -Dbuild=${PROJECT_BINARY_DIR} -Dfolder=${CMAKE_CURRENT_BINARY_DIR}/installed
        -Dgenerator=${CMAKE_GENERATOR} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/check.cmake)
endif()
