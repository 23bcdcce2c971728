add_executable(run_selected run_selected.cpp)
testtape_options(run_selected)
target_link_libraries(run_selected PRIVATE testtape::recorder nlohmann_json::nlohmann_json)
