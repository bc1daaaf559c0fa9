add_library(gazewright_controller STATIC)
gazewright_add_sources(gazewright_controller controller)
target_link_libraries(gazewright_controller PUBLIC gazewright_experiment gazewright_analysis Qt6::Gui)

pkg_check_modules(Xcb REQUIRED IMPORTED_TARGET GLOBAL xcb)
add_library(gazewright_gui STATIC)
gazewright_add_sources(gazewright_gui charts gui report)
target_link_libraries(gazewright_gui PUBLIC gazewright_controller Qt6::Widgets Qt6::Charts
                                     PRIVATE Qt6::Svg Qt6::OpenGL Qt6::DBus PkgConfig::Xcb)
foreach(library gazewright_controller gazewright_gui)
  set_target_properties(${library} PROPERTIES AUTOMOC ON)
  file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${library}_autogen/timestamp)  # Or moc overlooks a new header.
  target_compile_options(${library} PRIVATE ${light_optimisation})
endforeach()
# Between the models' large aligned buffers, glibc's allocator wastes about a quarter of a megabyte for each image.
# The sanitizers bring allocators of their own.
find_library(JEMALLOC jemalloc)
if(JEMALLOC)
  target_link_libraries(gazewright_gui PUBLIC $<$<CONFIG:Release>:${JEMALLOC}>)
  target_sources(gazewright_gui INTERFACE allocator.cpp)
endif()
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(gazewright_gui theme PREFIX / BASE ${resources}
                 FILES ${resources}/style.qss ${resources}/icons/gazewright.svg)

add_executable(gazewright main.cpp)
gazewright_add_sources(gazewright cli)
target_link_libraries(gazewright PRIVATE gazewright_gui CLI11::CLI11)
target_compile_options(gazewright PRIVATE ${light_optimisation})
