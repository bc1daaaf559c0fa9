add_library(gazewright_train STATIC)
gazewright_add_sources(gazewright_train . EXCLUDE main.cpp)
target_link_libraries(gazewright_train PUBLIC gazewright_tracker gazewright_analysis)

add_executable(gazewright-train main.cpp)
target_link_libraries(gazewright-train PRIVATE gazewright_train CLI11::CLI11)
