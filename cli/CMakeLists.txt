# Libraries, so that the unit tests and the fuzzer can link them.
testtape_module(channel serve/channel.cpp)
target_link_libraries(testtape_channel PUBLIC testtape::recorder)
testtape_module(config run/config.cpp)
target_link_libraries(testtape_config PUBLIC testtape::engine PRIVATE PkgConfig::toml)

add_executable(testtape
    bundle.cpp
    command.cpp
    console.cpp
    github_job.cpp
    history_inputs.cpp
    history_push.cpp
    history_store.cpp
    inputs.cpp
    listing.cpp
    live_case.cpp
    main.cpp
    outputs.cpp
    providers.cpp
    question.cpp
    verification.cpp
    view.cpp
    commands/scenarios.cpp
    commands/serve.cpp
    help/completion.cpp
    help/manual.cpp
    reqnroll/methods.cpp
    reqnroll/provider.cpp
    reqnroll/resolver.cpp
    reqnroll/selection.cpp
    run/choice.cpp
    run/coordinator.cpp
    run/dotnet/case_driver.cpp
    run/dotnet/provider.cpp
    run/dotnet/tree_driver.cpp
    run/progress_line.cpp
    run/python/provider.cpp
    run/recording.cpp
    run/session.cpp
    run/watch.cpp
    commands/check.cpp
    commands/diff.cpp
    commands/discover.cpp
    commands/explain.cpp
    commands/export.cpp
    commands/filter.cpp
    commands/graph.cpp
    commands/history.cpp
    commands/import.cpp
    commands/record.cpp
    commands/redact.cpp
    commands/regress.cpp
    commands/replay.cpp
    commands/repro.cpp
    commands/run.cpp
    commands/report.cpp
    commands/sql.cpp
    commands/why.cpp
    serve/server.cpp
    serve/testing.cpp)
testtape_embed(help/completion.bash help/completion.fish help/completion.zsh help/manual.1)
testtape_options(testtape)
testtape_unity(testtape)
target_link_libraries(testtape PRIVATE testtape::analyzers testtape::recorder CLI11::CLI11
    nlohmann_json::nlohmann_json testtape::channel testtape::config testtape::fleet Boost::headers)
if(NOT TESTTAPE_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # A tree of tests is mostly short strings, which this allocator serves much faster than the C library's.
    target_link_libraries(testtape PRIVATE mimalloc)
endif()
