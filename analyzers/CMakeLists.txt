testtape_sources(sources)
testtape_module(analyzers ${sources})
target_link_libraries(testtape_analyzers
    PUBLIC testtape::replay
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::graphviz PkgConfig::toml PkgConfig::xxhash pugixml::pugixml)
