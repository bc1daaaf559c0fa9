set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS saliency)  # A peer to measure against.
include(GoogleTest)

add_library(test_support STATIC)
gazewright_add_sources(test_support support)
target_compile_options(test_support PRIVATE ${light_optimisation})
target_link_libraries(test_support PUBLIC gazewright_core GTest::gmock PRIVATE PkgConfig::Hdf5)
target_compile_definitions(test_support PUBLIC SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}" PROGRAM="$<TARGET_FILE:gazewright>"
                                        PRIVATE CRASH_TEST_CHILD="$<TARGET_FILE:crash_test_child>")

# Simulated trackers and trigger boxes.
add_library(test_devices STATIC)
gazewright_add_sources(test_devices devices)
target_compile_options(test_devices PRIVATE ${light_optimisation})
target_link_libraries(test_devices PUBLIC test_support gazewright_tracker PRIVATE PkgConfig::ZeroMq nlohmann_json::nlohmann_json)

# Only compiled here, to keep it in step. fuzz/run builds the fuzzer.
add_library(parsers_fuzzer OBJECT fuzz/parsers_fuzzer.cpp)
target_link_libraries(parsers_fuzzer PRIVATE gazewright_core)

add_executable(crash_test_child crash/crash_test_child.cpp)
target_link_libraries(crash_test_child PRIVATE gazewright_experiment)

# Adds the program test_<name>, linked to LIBRARIES. SOURCES holds the arguments of gazewright_add_sources.
function(gazewright_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name})
  gazewright_add_sources(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE test_support ${arg_LIBRARIES})
  target_compile_options(test_${name} PRIVATE ${light_optimisation})
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST)
endfunction()

gazewright_add_tests(core SOURCES core LIBRARIES GTest::gtest_main)
target_compile_definitions(test_core PRIVATE FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
gazewright_add_tests(tracker SOURCES tracker LIBRARIES gazewright_train test_devices PkgConfig::Cameras PkgConfig::AprilTag
                                                       GTest::gtest_main)
gazewright_add_tests(experiment SOURCES experiment LIBRARIES gazewright_experiment test_devices GTest::gtest_main)
gazewright_add_tests(analysis SOURCES analysis LIBRARIES gazewright_analysis opencv_imgproc Eigen3::Eigen GTest::gtest_main)
gazewright_add_tests(controller SOURCES app/controller LIBRARIES gazewright_controller GTest::gtest_main)
gazewright_add_tests(app SOURCES app EXCLUDE ^app/controller/ LIBRARIES gazewright_gui gazewright_train test_devices Qt6::Test)

add_executable(benchmarks)
gazewright_add_sources(benchmarks benchmarks app/support EXCLUDE support/main.cpp)
target_link_libraries(benchmarks PRIVATE test_devices gazewright_gui Qt6::Test SQLiteCpp opencv_saliency
                                         benchmark::benchmark)
