# The diagnosis of run files and snapshots, for the program and the Python package alike.
add_library(astarscope_profiler STATIC)
add_sources_in(astarscope_profiler .)
target_link_libraries(astarscope_profiler PUBLIC astarscope_records)
target_precompile_headers(astarscope_profiler REUSE_FROM astarscope_maps)
