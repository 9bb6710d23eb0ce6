find_package(CLI11 2 REQUIRED)

add_executable(astarscope)
add_sources_in(astarscope cli desktop)
target_link_libraries(astarscope PRIVATE astarscope_diagnostics astarscope_ui CLI11::CLI11)
set_target_properties(astarscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The work is done in the libraries, so more optimising here would only slow the build.
target_compile_options(astarscope PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(astarscope PRIVATE <filesystem> <functional> <iostream> <map> <span> <stop_token> <variant>)
# Optimising the argument parser would double its build time for nothing.
set_source_files_properties(cli/command_line.cpp PROPERTIES
    COMPILE_DEFINITIONS ASTARSCOPE_VERSION="${PROJECT_VERSION}"
    COMPILE_OPTIONS -O0
    SKIP_PRECOMPILE_HEADERS ON
)
