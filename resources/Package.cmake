# What `cmake --install` puts beside the core library, and the Debian package of it all.
install(TARGETS astarscope)
install(FILES resources/astarscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/astarscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES resources/guide.safetensors resources/terrain.safetensors
    resources/unet.safetensors DESTINATION ${CMAKE_INSTALL_DATADIR}/astarscope)
install(DIRECTORY maps DESTINATION ${CMAKE_INSTALL_DATADIR}/astarscope)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/astarscope)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/astarscope)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME astarscope)
set(CPACK_PACKAGE_CONTACT "The AstarScope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "differentiable A* and a profiler for its memory")
set(CPACK_PACKAGE_DESCRIPTION "A desktop workbench and a command line for Neural A*: step through its search,
see what that does to memory, and train it in memory that does not grow with
the steps. The package also holds the C++ library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these at run time, so no scan of the binaries finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
include(CPack)
