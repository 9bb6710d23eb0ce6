# Fails if a source includes a layer above its own, belongs to none, or repeats the name of a type.
# The build runs it: cmake -P CheckLayers.cmake
cmake_minimum_required(VERSION 3.25)

# Lowest first. A file belongs to the longest entry that its path starts with.
set(layers
    core/base/ core/settings/ core/storage/ core/device/ core/memory/ core/device/cuda/ core/search/ core/planners/guide/ core/without_cuda
    core/maps/ core/records/ core/profiler/ core/planners/solving/ core/planners/scores/ core/planners/comparison/
    core/networks/ core/diagnostics/ core/planners/ core/training/ core/jobs/ core/formats/
    ui/common/ ui/model/settings/ ui/model/inputs/ ui/model/runs/ ui/model/jobs/ ui/model/
    ui/widgets/ ui/settings/ ui/map/ ui/plot/ ui/memory/ ui/runs/ ui/compare/ ui/export/ ui/window/ app/
)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)
file(GLOB_RECURSE sources RELATIVE ${root} ${root}/app/* ${root}/core/* ${root}/ui/*)
list(FILTER sources INCLUDE REGEX "\\.(h|cpp|cu|cuh)$")

# A path that extends another sorts after it, so the longest one that fits has the last word.
set(by_length ${layers})
list(SORT by_length)
foreach(layer IN LISTS by_length)
    list(FIND layers ${layer} level)
    set(members ${sources})
    list(FILTER members INCLUDE REGEX "^${layer}")
    foreach(source IN LISTS members)
        set(level_of_${source} ${level})
    endforeach()
endforeach()

foreach(source IN LISTS sources)
    if(NOT DEFINED level_of_${source})
        message(SEND_ERROR "${source} is in no layer; add its folder to core/cmake/CheckLayers.cmake")
    endif()
    file(STRINGS ${root}/${source} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "#include \"([^\"]+)\".*" "\\1")
    foreach(header IN LISTS includes)
        if(level_of_${header} GREATER level_of_${source} OR header MATCHES "^tests/")
            message(SEND_ERROR "${source} includes ${header}, which is in a higher layer")
        endif()
    endforeach()
endforeach()

# All of core shares one namespace, and the linker would silently give two types of one name the same destructor.
list(FILTER sources INCLUDE REGEX "^core/.*\\.h$")
foreach(header IN LISTS sources)
    file(STRINGS ${root}/${header} types REGEX "^(class|struct) [A-Za-z0-9]+ [^;]*{$")
    list(TRANSFORM types REPLACE "^[a-z]+ ([A-Za-z0-9]+).*" "\\1")
    foreach(type IN LISTS types)
        if(DEFINED home_of_${type})
            message(SEND_ERROR "${header} and ${home_of_${type}} both define ${type}")
        endif()
        set(home_of_${type} ${header})
    endforeach()
endforeach()
