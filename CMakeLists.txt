cmake_minimum_required(VERSION 3.25)
project(testtape VERSION 0.1.0 DESCRIPTION "A flight recorder for test runs" LANGUAGES C CXX)

option(TESTTAPE_TESTS "Build the unit tests" OFF)
option(TESTTAPE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(TESTTAPE_FUZZ "Build the fuzzer, which needs clang" OFF)
option(TESTTAPE_UNITY "Compile each folder as one unit" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/module.cmake)

# Dependencies point one way: schemas <- engine <- recorder, replay <- analyzers <- cli.
add_subdirectory(schemas)
add_subdirectory(engine)
add_subdirectory(recorder)
add_subdirectory(replay)
add_subdirectory(analyzers)
add_subdirectory(cli)
add_subdirectory(packaging)
add_subdirectory(tests/tools)

if(TESTTAPE_TESTS OR TESTTAPE_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
if(TESTTAPE_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
endif()
