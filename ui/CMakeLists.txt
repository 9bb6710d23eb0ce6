find_package(GIF 5 REQUIRED)
include(QCustomPlot.cmake)

# What the window does, without its widgets.
add_library(astarscope_ui_model STATIC common/notices.h model/inputs/active_model.h model/mode_switch.h)
add_sources_in(astarscope_ui_model common model)
target_link_libraries(astarscope_ui_model PUBLIC astarscope_formats astarscope_profiler Qt6::Gui)
target_precompile_headers(astarscope_ui_model PRIVATE <QTimer> <QVariant> <deque> <filesystem> <map> <mutex> <span> <thread>)
file(GLOB sample_maps CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/maps/*.png)
qt_add_resources(astarscope_ui_model bundled BASE ${PROJECT_SOURCE_DIR} PREFIX / FILES
    ${sample_maps} ${PROJECT_SOURCE_DIR}/resources/astarscope.svg ${PROJECT_SOURCE_DIR}/resources/unet.safetensors
    ${PROJECT_SOURCE_DIR}/resources/guide.safetensors
    ${PROJECT_SOURCE_DIR}/resources/profiles/before.jsonl ${PROJECT_SOURCE_DIR}/resources/profiles/after.jsonl
    ${PROJECT_SOURCE_DIR}/resources/terrain.safetensors
)

add_library(astarscope_ui STATIC map/map_state.h)
add_sources_in(astarscope_ui widgets settings map plot memory runs compare export window)
target_link_libraries(astarscope_ui
    PUBLIC astarscope_ui_model Qt6::Widgets
    PRIVATE astarscope_diagnostics GIF::GIF QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg
)
target_precompile_headers(astarscope_ui PRIVATE
    <QBoxLayout> <QComboBox> <QLabel> <QMenu> <QMouseEvent> <QPainter> <QTimer> <QTreeWidget>
    <deque> <filesystem> <map> <mutex> <span> <thread>
)
file(GLOB style_images CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(astarscope_ui style BASE ${PROJECT_SOURCE_DIR} PREFIX / FILES ${style_images} ${PROJECT_SOURCE_DIR}/resources/window.qss)

set_target_properties(astarscope_ui astarscope_ui_model PROPERTIES AUTOMOC ON)
# This code waits for Qt, so more optimising would only slow the build. A few files have loops over every cell or sample.
set_property(TARGET astarscope_ui astarscope_ui_model APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
set_source_files_properties(map/colour_scale.cpp map/map_raster.cpp map/shading.cpp plot/charts/step_series.cpp plot/label_placer.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
    SKIP_PRECOMPILE_HEADERS ON
)
