# What `cmake --install` and the Debian package put where.
set(resources ${CMAKE_CURRENT_LIST_DIR})
install(TARGETS gazewright RUNTIME DESTINATION bin)
install(TARGETS gazewright_video gazewright_zmq gazewright_onnx LIBRARY DESTINATION ${module_directory})
install(TARGETS gazewright-hdf5 RUNTIME DESTINATION ${module_directory})
install(FILES ${runtime_libraries} DESTINATION ${module_directory})
install(FILES ${resources}/gazewright.desktop DESTINATION share/applications)
install(FILES ${resources}/icons/gazewright.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ${resources}/gazewright.1 DESTINATION share/man/man1)
install(FILES ${resources}/udev/70-gazewright-camera.rules DESTINATION lib/udev/rules.d)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/gazewright)
install(FILES LICENSE DESTINATION share/doc/gazewright RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/gazewright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Gazewright project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "eye-tracking experiments and scanpath analysis")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Tracks an eye with an infrared camera, runs change-detection and free-viewing
studies, imports other trackers' recordings, and compares people with models.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR})
# What is loaded at run time, and so is not found from the links.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-inter, libgl1-mesa-dri, qt6-qpa-plugins")
include(CPack)
