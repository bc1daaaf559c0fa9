add_library(gazewright_tracker STATIC)
gazewright_add_sources(gazewright_tracker . EXCLUDE _module.cpp$)
target_link_libraries(gazewright_tracker PUBLIC gazewright_core opencv_core opencv_imgproc PRIVATE Eigen3::Eigen
                                         PkgConfig::Highway)

gazewright_embed_weights(gazewright_tracker pupil_finder.f16 pupil_refiner.f16 pupil_edge_regressor.f16)

# The video decoder is loaded on first use, from beside the program.
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)
add_library(gazewright_video MODULE video/ffmpeg_module.cpp)
target_include_directories(gazewright_video PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gazewright_video PRIVATE opencv_core PkgConfig::FFmpeg)
add_dependencies(gazewright_tracker gazewright_video)
target_compile_definitions(gazewright_tracker PRIVATE GAZEWRIGHT_VIDEO_MODULE="$<TARGET_FILE_NAME:gazewright_video>")

# So is ZeroMQ, which needs 17 other libraries. liblsl is optional, and is neither linked nor needed for the build.
pkg_check_modules(ZeroMq REQUIRED IMPORTED_TARGET GLOBAL libzmq)
add_library(gazewright_zmq MODULE sources/pupil_core/zmq_module.cpp)
target_include_directories(gazewright_zmq PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gazewright_zmq PRIVATE PkgConfig::ZeroMq)
add_dependencies(gazewright_tracker gazewright_zmq)
target_compile_definitions(gazewright_tracker PRIVATE GAZEWRIGHT_ZMQ_MODULE="$<TARGET_FILE_NAME:gazewright_zmq>")

pkg_check_modules(AprilTag REQUIRED IMPORTED_TARGET GLOBAL apriltag)
target_link_libraries(gazewright_tracker PRIVATE PkgConfig::AprilTag)

pkg_check_modules(Cameras REQUIRED IMPORTED_TARGET GLOBAL libusb-1.0 libuvc libturbojpeg libjpeg)
target_link_libraries(gazewright_tracker PRIVATE PkgConfig::Cameras)
