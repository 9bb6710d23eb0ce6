# The records of a run, and the files that hold them.
add_library(astarscope_records STATIC)
add_sources_in(astarscope_records .)
target_link_libraries(astarscope_records PUBLIC astarscope_maps PRIVATE nlohmann_json)
target_compile_options(astarscope_records PRIVATE -ffp-contract=off) # It works out f again, to the last bit.
target_precompile_headers(astarscope_records PRIVATE ${standard_headers})
