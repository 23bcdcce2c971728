# Libraries, so that the unit tests and the fuzzer can link them.
testtape_module(channel serve/channel.cpp)
target_link_libraries(testtape_channel PUBLIC testtape::recorder)
testtape_module(config run/config.cpp)
target_link_libraries(testtape_config PUBLIC testtape::engine PRIVATE PkgConfig::toml)

testtape_sources(sources EXCEPT serve/channel.cpp run/config.cpp)
add_executable(testtape ${sources})
testtape_embed(help/completion.bash help/completion.fish help/completion.zsh help/manual.1)
testtape_options(testtape)
testtape_unity(testtape)
target_link_libraries(testtape PRIVATE testtape::analyzers testtape::recorder CLI11::CLI11
    nlohmann_json::nlohmann_json testtape::channel testtape::config testtape::fleet)
if(NOT TESTTAPE_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # A tree of tests is mostly short strings, which this allocator serves much faster than the C library's.
    target_link_libraries(testtape PRIVATE mimalloc)
endif()
