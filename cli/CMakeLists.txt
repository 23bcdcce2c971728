add_executable(testtape
    command.cpp
    commands/check.cpp
    commands/discover.cpp
    commands/explain.cpp
    commands/graph.cpp
    commands/import.cpp
    commands/sql.cpp
    console.cpp
    inputs.cpp
    main.cpp
    providers.cpp
    view.cpp)
testtape_options(testtape)
target_link_libraries(testtape PRIVATE testtape::analyzers testtape::recorder CLI11::CLI11
    nlohmann_json::nlohmann_json)
