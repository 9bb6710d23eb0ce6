# Defines QCustomPlotQt6::QCustomPlotQt6. It comes from the folder that QCUSTOMPLOT_DIR names, or else from the
# package that belongs to this Qt, or else from its makers' archive.
set(QCUSTOMPLOT_DIR "" CACHE PATH "A folder with qcustomplot.h and qcustomplot.cpp; also read from the environment")
if(NOT QCUSTOMPLOT_DIR AND DEFINED ENV{QCUSTOMPLOT_DIR})
    set_property(CACHE QCUSTOMPLOT_DIR PROPERTY VALUE "$ENV{QCUSTOMPLOT_DIR}")
endif()

if(QCUSTOMPLOT_DIR)
    cmake_path(ABSOLUTE_PATH QCUSTOMPLOT_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE qcustomplot_SOURCE_DIR)
else()
    find_package(QCustomPlotQt6 QUIET PATHS ${Qt6_DIR}/.. NO_DEFAULT_PATH)
    if(QCustomPlotQt6_FOUND)
        return()
    endif()
    message(STATUS "Downloading QCustomPlot. With no network, set QCUSTOMPLOT_DIR to a folder that has its two files.")
    include(FetchContent)
    FetchContent_Declare(qcustomplot
        URL https://www.qcustomplot.com/release/2.1.1/QCustomPlot-source.tar.gz
        URL_HASH SHA256=5e2d22dec779db8f01f357cbdb25e54fbcf971adaee75eae8d7ad2444487182f
        TIMEOUT 60 # A lab's firewall may never answer.
    )
    FetchContent_MakeAvailable(qcustomplot)
endif()
if(NOT EXISTS ${qcustomplot_SOURCE_DIR}/qcustomplot.h OR NOT EXISTS ${qcustomplot_SOURCE_DIR}/qcustomplot.cpp)
    message(FATAL_ERROR "${qcustomplot_SOURCE_DIR} does not hold qcustomplot.h and qcustomplot.cpp")
endif()

add_library(qcustomplot STATIC ${qcustomplot_SOURCE_DIR}/qcustomplot.h ${qcustomplot_SOURCE_DIR}/qcustomplot.cpp)
add_library(QCustomPlotQt6::QCustomPlotQt6 ALIAS qcustomplot)
target_include_directories(qcustomplot SYSTEM PUBLIC ${qcustomplot_SOURCE_DIR})
target_link_libraries(qcustomplot PUBLIC Qt6::PrintSupport Qt6::Widgets)
target_compile_options(qcustomplot PRIVATE -w $<$<CONFIG:Release>:-O1>)
set_target_properties(qcustomplot PROPERTIES AUTOMOC ON EXPORT_COMPILE_COMMANDS OFF)
