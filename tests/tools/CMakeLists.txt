add_executable(run_selected run_selected.cpp)
testtape_options(run_selected)
target_link_libraries(run_selected PRIVATE testtape::live nlohmann_json::nlohmann_json)

# Without the sanitizers, whose library would have to be loaded first.
add_library(failing_writes MODULE failing_writes.cpp)
target_link_libraries(failing_writes PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(failing_writes PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_executable(write_runs write_runs.cpp)
testtape_options(write_runs)
target_link_libraries(write_runs PRIVATE testtape::live)
