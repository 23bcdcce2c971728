testtape_sources(sources)
testtape_module(analyzers ${sources})
testtape_embed(page/app.js page/dom.js page/overview.js page/page.css page/tests.js page/timeline.js page/tree.js)
target_link_libraries(testtape_analyzers
    PUBLIC testtape::replay
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::graphviz PkgConfig::toml PkgConfig::xxhash pugixml::pugixml)
