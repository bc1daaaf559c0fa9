find_package(Boost CONFIG REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

add_library(gazewright_analysis STATIC)
gazewright_add_sources(gazewright_analysis . EXCLUDE external/onnx_module.cpp)
target_link_libraries(gazewright_analysis PUBLIC gazewright_core opencv_core
                      PRIVATE opencv_imgproc Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json PkgConfig::Highway
                              PkgConfig::NLopt)
target_include_directories(gazewright_analysis SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
gazewright_embed_weights(gazewright_analysis com.weights combination.json learned.f16 learned.json)

# OpenCV's dnn is loaded on first use, from beside the program.
add_library(gazewright_onnx MODULE models/external/onnx_module.cpp)
target_include_directories(gazewright_onnx PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gazewright_onnx PRIVATE opencv_dnn)
add_dependencies(gazewright_analysis gazewright_onnx)
target_compile_definitions(gazewright_analysis PRIVATE GAZEWRIGHT_ONNX_MODULE="$<TARGET_FILE_NAME:gazewright_onnx>")
