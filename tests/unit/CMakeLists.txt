if(NOT TARGET Catch2::Catch2)
    find_package(Catch2 2 REQUIRED)
endif()
find_package(rapidcheck REQUIRED)

testtape_sources(sources)
add_executable(unit_tests ${sources})
testtape_options(unit_tests)
testtape_unity(unit_tests)
target_compile_options(unit_tests PRIVATE -O0)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(unit_tests PRIVATE testtape::fuzz_targets
    testtape::live Catch2::Catch2 rapidcheck PkgConfig::flatbuffers)

foreach(subject bisect config dump failure faults filters generations history lean marks model scheduler secrets support tape
        workflow)
    add_test(NAME ${subject} COMMAND unit_tests --warn NoTests [${subject}] WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
