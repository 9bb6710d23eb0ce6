# A project of its own, which uses AstarScope as it is installed.
cmake_minimum_required(VERSION 3.25)
project(Outside LANGUAGES CXX)

find_package(AstarScope 0.1 REQUIRED)
add_executable(outside outside.cpp)
target_link_libraries(outside PRIVATE AstarScope::core)

# No public header may need one that is not installed.
get_target_property(folder AstarScope::core INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${folder} ${folder}/*.h)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
file(WRITE ${CMAKE_BINARY_DIR}/all_headers.cpp ${headers})
target_sources(outside PRIVATE ${CMAKE_BINARY_DIR}/all_headers.cpp)
