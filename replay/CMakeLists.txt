testtape_sources(sources)
testtape_module(replay ${sources})
testtape_embed(nunit/repro/Exact.cs)
target_link_libraries(testtape_replay
    PUBLIC testtape::engine Boost::headers
    PRIVATE ICU::uc OpenSSL::Crypto PkgConfig::pcre2 pugixml::pugixml)
