# Defines format_libraries, all that core/formats links.
include(${CMAKE_CURRENT_LIST_DIR}/OpenCV.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip) # Debian's CMake package for it needs its tools.
pkg_check_modules(yaml_cpp REQUIRED IMPORTED_TARGET yaml-cpp) # Its CMake target changed name in 0.8.
find_package(Iconv REQUIRED) # Part of glibc, but a library of its own in a conda environment.
find_package(JPEG REQUIRED)
find_package(TIFF 4.1 REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)

add_library(format_libraries INTERFACE IMPORTED)
target_link_libraries(format_libraries INTERFACE
    Iconv::Iconv JPEG::JPEG OpenCV::imgcodecs PkgConfig::libzip PkgConfig::yaml_cpp TIFF::TIFF TIFF::CXX ZLIB::ZLIB
    nlohmann_json)
