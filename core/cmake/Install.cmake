# All of core/ as one shared library for other projects. It keeps the libraries that it uses to itself, so
# that a user of the installed package needs none of their headers, and no CUDA toolkit.
include(CMakePackageConfigHelpers)

set(parts engine networks maps diagnostics formats records profiler scoring planners training jobs)
list(TRANSFORM parts PREPEND astarscope_)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(astarscope_core SHARED ${objects})
add_library(AstarScope::core ALIAS astarscope_core)
target_link_libraries(astarscope_core PRIVATE ${parts})
target_link_options(astarscope_core PRIVATE LINKER:--exclude-libs,libcudart_static.a)
target_compile_features(astarscope_core INTERFACE cxx_std_20)
target_include_directories(astarscope_core INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/astarscope>
)
# Releases keep the source interface, but not the binary one.
set_target_properties(astarscope_core PROPERTIES OUTPUT_NAME astarscope EXPORT_NAME core SOVERSION ${PROJECT_VERSION})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/AstarScope)
install(TARGETS astarscope_core EXPORT AstarScope)
install(EXPORT AstarScope NAMESPACE AstarScope:: FILE AstarScopeConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(AstarScopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/AstarScopeConfigVersion.cmake DESTINATION ${package_folder})

# The headers that the manual and its example include, and those that they include in turn.
set(pending
    core/device/devices.h core/memory/buffer.h core/memory/caching_allocator.h core/search/backward_pass.h
    core/formats/map_file.h core/jobs/search_job.h core/maps/endpoints.h
)
while(pending)
    list(POP_FRONT pending header)
    list(APPEND installed ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${PROJECT_SOURCE_DIR}/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/astarscope/${folder})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${header} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "#include \"([^\"]+)\".*" "\\1")
    list(APPEND pending ${includes})
    list(REMOVE_ITEM pending ${installed})
endwhile()
