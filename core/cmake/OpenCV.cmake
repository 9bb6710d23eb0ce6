# Defines OpenCV::imgcodecs. Debian ships OpenCV's own CMake package only with all its modules, a far
# larger install than the two that are needed.
find_path(OpenCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OpenCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OpenCV_IMGCODECS_LIBRARY opencv_imgcodecs REQUIRED)
# Some distributions keep this header apart, under the name of the architecture.
find_path(OpenCV_CONFIG_DIR opencv2/opencv_modules.hpp PATH_SUFFIXES opencv4 REQUIRED)

add_library(OpenCV::imgcodecs INTERFACE IMPORTED GLOBAL)
target_include_directories(OpenCV::imgcodecs INTERFACE ${OpenCV_INCLUDE_DIR} ${OpenCV_CONFIG_DIR})
target_link_libraries(OpenCV::imgcodecs INTERFACE ${OpenCV_IMGCODECS_LIBRARY} ${OpenCV_CORE_LIBRARY})
