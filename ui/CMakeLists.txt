find_package(GIF 5 REQUIRED)
find_package(QCustomPlotQt6 REQUIRED)

add_library(astarscope_ui STATIC map/map_state.h)
add_sources_in(astarscope_ui .)
set_target_properties(astarscope_ui PROPERTIES AUTOMOC ON)
target_compile_options(astarscope_ui PRIVATE $<$<CONFIG:Release>:-O1>) # Widgets wait for Qt, not for this code.
target_precompile_headers(astarscope_ui PRIVATE
    <QBoxLayout> <QComboBox> <QLabel> <QMenu> <QMouseEvent> <QPainter> <QTimer> <QTreeWidget>
    <deque> <filesystem> <map> <mutex> <span> <thread>
)
target_link_libraries(astarscope_ui
    PUBLIC astarscope_formats astarscope_jobs astarscope_runs Qt6::Widgets
    PRIVATE astarscope_diagnostics GIF::GIF QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg
)
# These have loops over every cell or sample.
set_source_files_properties(map/colour_scale.cpp map/map_raster.cpp map/shading.cpp plot/step_series.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
    SKIP_PRECOMPILE_HEADERS ON
)
file(GLOB sample_maps CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/maps/*.png)
qt_add_resources(astarscope_ui bundled
    BASE ${PROJECT_SOURCE_DIR}
    PREFIX /
    FILES
        ${sample_maps}
        ${PROJECT_SOURCE_DIR}/resources/astarscope.svg
        ${PROJECT_SOURCE_DIR}/resources/unet.safetensors
)
