testtape_sources(sources)
testtape_module(live ${sources})
# It takes only the headers of libcurl, and loads the library when a server is first used.
target_include_directories(testtape_live SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(testtape_live
    PUBLIC testtape::analyzers testtape::recorder
    PRIVATE Boost::filesystem $<TARGET_NAME_IF_EXISTS:Boost::process> nlohmann_json::nlohmann_json PkgConfig::flatbuffers
        PkgConfig::toml PkgConfig::xxhash PkgConfig::zstd pugixml::pugixml Threads::Threads ${CMAKE_DL_LIBS})
testtape_embed(
    python/shipped/sitecustomize.py
    python/shipped/testtape_cases.py
    python/shipped/testtape_collection.py
    python/shipped/testtape_databases.py
    python/shipped/testtape_django.py
    python/shipped/testtape_host.py
    python/shipped/testtape_meter.py
    python/shipped/testtape_pipe.py
    python/shipped/testtape_pytest.py
    python/shipped/testtape_reports.py
    python/shipped/testtape_source.py
    python/shipped/testtape_tap.py
    python/shipped/testtape_ties.py
    python/shipped/testtape_unittest.py)
