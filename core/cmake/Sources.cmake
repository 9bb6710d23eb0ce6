# Gives a target every source file in some folders and below them, so that adding a file needs no edit of the
# build, and none can be forgotten. Folders named cuda are left to add_cuda_half.
function(add_sources_in target)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "(^|/)cuda/|without_cuda")
    target_sources(${target} PRIVATE ${sources})
endfunction()
