find_package(GIF 5 REQUIRED)
find_package(QCustomPlotQt6 REQUIRED)

add_library(astarscope_ui STATIC
    export/animation.cpp
    export/export.cpp
    export/figure.cpp
    main_window.cpp
    map/map_picture.cpp
    map/map_view.cpp
    model/player.cpp
    model/run_facts.cpp
    model/session.cpp
    model/task_group.cpp
    model/workbench.cpp
    panels/doctor_dialog.cpp
    panels/event_list.cpp
    panels/figure_table.cpp
    panels/memory_panel.cpp
    panels/memory_rows.cpp
    panels/notice_bar.cpp
    panels/segment_map.cpp
    panels/settings_bar.cpp
    panels/transport_bar.cpp
    panels/verdict_bar.cpp
    plot/chart_frame.cpp
    plot/epoch_chart.cpp
    plot/memory_chart.cpp
    plot/memory_plot.cpp
    plot/plot_labels.cpp
    plot/step_series.cpp
    wording.cpp
)
set_target_properties(astarscope_ui PROPERTIES AUTOMOC ON)
target_compile_options(astarscope_ui PRIVATE $<$<CONFIG:Release>:-O1>) # Widgets wait for Qt, not for this code.
target_precompile_headers(astarscope_ui PRIVATE
    <QBoxLayout> <QComboBox> <QLabel> <QPainter> <QTimer> <QTreeWidget> <deque> <filesystem> <map> <span> <stop_token>
)
target_link_libraries(astarscope_ui
    PUBLIC astarscope_formats astarscope_jobs astarscope_runs Qt6::Widgets
    PRIVATE astarscope_diagnostics GIF::GIF QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg
)
# These have loops over every cell or sample.
set_source_files_properties(map/map_picture.cpp plot/step_series.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
    SKIP_PRECOMPILE_HEADERS ON
)
qt_add_resources(astarscope_ui bundled
    BASE ${PROJECT_SOURCE_DIR}
    PREFIX /
    FILES
        ${PROJECT_SOURCE_DIR}/maps/rooms.png
        ${PROJECT_SOURCE_DIR}/resources/astarscope.svg
        ${PROJECT_SOURCE_DIR}/resources/unet.safetensors
)
