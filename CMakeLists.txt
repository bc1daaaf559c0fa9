cmake_minimum_required(VERSION 4.4)
project(Gazewright VERSION 0.1.0 LANGUAGES CXX)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "The compiler is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, but GCC 16 or later is "
                      "required. README.md says how to get it.")
endif()

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(GAZEWRIGHT_UNITY_BUILD "Compile the source files of each directory as one unit" ON)

set(CMAKE_COMPILE_WARNING_AS_ERROR $ENV{GAZEWRIGHT_WARNINGS_AS_ERRORS})
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and scanning defeats ccache.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The modules and the C++ runtime are in module_directory once installed, and beside the programs before that.
set(module_directory lib/gazewright)
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../${module_directory})
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Options structs are filled by designated initialisers that name only the fields they change.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno -fno-trapping-math)
add_compile_options(-Wno-subobject-linkage)  # It mistakes the source files that a unity build includes for headers.
set(light_optimisation $<$<CONFIG:Release>:-O1>)  # For widgets and tests, which hold no inner loops. It compiles faster.
add_compile_definitions(QT_NO_KEYWORDS)
add_link_options(LINKER:--as-needed)

find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Widgets Charts Svg OpenGL DBus Test)
find_package(OpenCV 4.6 REQUIRED COMPONENTS core imgproc dnn)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
# SQLiteCpp's own package file links a target that CMake has deprecated.
find_package(SQLite3 REQUIRED)
find_library(SQLITECPP_LIBRARY SQLiteCpp REQUIRED)
add_library(SQLiteCpp INTERFACE)
target_link_libraries(SQLiteCpp INTERFACE ${SQLITECPP_LIBRARY} SQLite3::SQLite3)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(NLopt REQUIRED IMPORTED_TARGET nlopt)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)

# Debian 12's C++ runtime is older than GCC 16 needs, so the programs load a copy of the compiler's. It stays a shared
# library, since Qt, OpenCV and the modules must use the same one.
foreach(library libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library} OUTPUT_VARIABLE library_path
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  add_custom_command(OUTPUT ${library} DEPENDS ${library_path} VERBATIM
                     COMMAND ${CMAKE_STRIP} --strip-unneeded -o ${library} ${library_path})
  list(APPEND runtime_libraries ${PROJECT_BINARY_DIR}/${library})
endforeach()
add_custom_target(cxx_runtime DEPENDS ${runtime_libraries})

# Adds the source files below the directories in ARGN to `target`, except those that match the expression EXCLUDE.
# The files of one directory are compiled as one unit, which instantiates the templates that they share once and builds
# several times as fast. Names in anonymous namespaces must therefore be unique within a directory.
function(gazewright_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.cpp OUTPUT_VARIABLE source_patterns)
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.h OUTPUT_VARIABLE header_patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${source_patterns} ${header_patterns})
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GAZEWRIGHT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH directory)
    # The static analyser looks into the included files only if the unit's name contains "UnifiedSource".
    string(MAKE_C_IDENTIFIER "UnifiedSource/${target}/${directory}" group)
    # Highway includes such a file once for each instruction set, so it is a unit of its own.
    file(STRINGS ${source} highway_include REGEX "hwy/foreach_target.h")
    if(NOT highway_include)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Builds the named files of resources/weights into the target, under :/weights.
function(gazewright_embed_weights target)
  set(directory ${PROJECT_SOURCE_DIR}/resources/weights)
  list(TRANSFORM ARGN PREPEND ${directory}/ OUTPUT_VARIABLE files)
  qt_add_resources(${target} ${target}_weights PREFIX /weights BASE ${directory} OPTIONS --no-compress FILES ${files})
endfunction()

add_subdirectory(core)
add_subdirectory(tracker)
add_subdirectory(experiment)
add_subdirectory(analysis)
add_subdirectory(app)
add_subdirectory(app/train)
include(resources/package.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
