# A library, so that the unit tests can give it the inputs of past faults.
testtape_module(fuzz_targets entry.cpp evidence.cpp filters.cpp maps.cpp messages.cpp projects.cpp
    recordings.cpp selectors.cpp targets.cpp)
target_link_libraries(testtape_fuzz_targets PRIVATE testtape::live)

add_executable(minimal_assembly minimal_assembly.cpp)
target_link_libraries(minimal_assembly PRIVATE testtape::schemas)

if(TESTTAPE_FUZZ)
    add_executable(fuzzer $<TARGET_OBJECTS:testtape_fuzz_targets>)
    add_dependencies(fuzzer minimal_assembly)
    testtape_options(fuzzer)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzzer PRIVATE testtape::fuzz_targets)
endif()
