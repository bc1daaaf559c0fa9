gazewright_sources(sources)
add_library(gazewright_experiment STATIC ${sources})
target_link_libraries(gazewright_experiment PUBLIC gazewright_tracker)
