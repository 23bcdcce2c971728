testtape_sources(sources EXCEPT fleet/)
testtape_module(analyzers ${sources})
testtape_embed(page/app.js page/dom.js page/overview.js page/page.css page/tests.js page/timeline.js page/tree.js)
target_link_libraries(testtape_analyzers
    PUBLIC testtape::replay
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::graphviz PkgConfig::toml PkgConfig::xxhash pugixml::pugixml)

# It takes only the headers of libcurl, and loads the library when a server is first used.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fleet/*.cpp)
testtape_module(fleet ${sources})
target_include_directories(testtape_fleet SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(testtape_fleet PUBLIC testtape::analyzers PRIVATE ${CMAKE_DL_LIBS})
