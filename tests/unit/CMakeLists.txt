find_package(Catch2 2 REQUIRED)
find_package(rapidcheck REQUIRED)

add_executable(unit_tests
    bare_tag_test.cpp
    config_test.cpp
    cut_dump_test.cpp
    damaged_tape_test.cpp
    dump_reader_test.cpp
    dump_text_test.cpp
    generations_test.cpp
    fake_hosts.cpp
    fuzz_faults_test.cpp
    generators.cpp
    history_test.cpp
    lean_test.cpp
    main.cpp
    marks_test.cpp
    model_test.cpp
    parser_test.cpp
    scheduler_test.cpp
    stream_test.cpp
    support.cpp
    support_test.cpp
    tape_test.cpp
    workflow_test.cpp)
testtape_options(unit_tests)
testtape_unity(unit_tests)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(unit_tests PRIVATE testtape::analyzers testtape::config testtape::fuzz_targets
    testtape::recorder Catch2::Catch2 rapidcheck PkgConfig::flatbuffers)

foreach(subject config dump faults filters generations history lean marks model scheduler support tape workflow)
    add_test(NAME ${subject} COMMAND unit_tests --warn NoTests [${subject}] WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
