add_library(gazewright_core STATIC)
gazewright_add_sources(gazewright_core . EXCLUDE hdf5_extractor)
gazewright_embed_weights(gazewright_core fixation_classifier.f32)
add_dependencies(gazewright_core cxx_runtime)
target_include_directories(gazewright_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(gazewright_core PUBLIC GAZEWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  gazewright_core
  PUBLIC Qt6::Gui
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus SQLiteCpp TBB::tbb PkgConfig::Highway
          PkgConfig::XxHash ZLIB::ZLIB)
# The thread sanitizer would see only the half of TBB that is in its headers.
set_property(SOURCE base/progress.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)

# libhdf5 can crash on a corrupt file, so only this child process links it.
pkg_check_modules(Hdf5 REQUIRED IMPORTED_TARGET GLOBAL hdf5-serial)
add_executable(gazewright-hdf5 io/hdf5_extractor/main.cpp)
target_link_libraries(gazewright-hdf5 PRIVATE PkgConfig::Hdf5)
set_target_properties(gazewright-hdf5 PROPERTIES INSTALL_RPATH $ORIGIN)
add_dependencies(gazewright-hdf5 cxx_runtime)
add_dependencies(gazewright_core gazewright-hdf5)
