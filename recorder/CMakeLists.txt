testtape_sources(sources)
testtape_module(recorder ${sources})
target_link_libraries(testtape_recorder
    PUBLIC testtape::engine
    PRIVATE Boost::filesystem $<TARGET_NAME_IF_EXISTS:Boost::process> ICU::uc LibArchive::LibArchive
        nlohmann_json::nlohmann_json PkgConfig::toml PkgConfig::xxhash pugixml::pugixml Threads::Threads ${CMAKE_DL_LIBS})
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
