testtape_sources(sources)
if(WIN32)
    list(FILTER sources EXCLUDE REGEX ^os/posix/)
    testtape_module(live ${sources})
    target_compile_definitions(testtape_live PRIVATE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
    target_link_libraries(testtape_live PRIVATE CURL::libcurl mswsock ntdll ws2_32)
else()
    list(FILTER sources EXCLUDE REGEX ^os/windows/)
    testtape_module(live ${sources})
    # It takes only the headers of libcurl, and loads the library when a server is first used.
    target_include_directories(testtape_live SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
endif()
target_link_libraries(testtape_live
    PUBLIC testtape::analyzers testtape::recorder
    PRIVATE $<TARGET_NAME_IF_EXISTS:Boost::filesystem> $<TARGET_NAME_IF_EXISTS:Boost::process>
        nlohmann_json::nlohmann_json PkgConfig::flatbuffers PkgConfig::toml PkgConfig::xxhash PkgConfig::zstd
        pugixml::pugixml Threads::Threads ${CMAKE_DL_LIBS})

# <live/python/shipped.h> lists the Python modules in the binary, each with its file's name.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} python/shipped/*.py)
testtape_embed(${modules})
list(TRANSFORM modules REPLACE ".+" "#include <live/\\0.h>\n" OUTPUT_VARIABLE includes)
list(TRANSFORM modules REPLACE ".*/(.+)[.]py" "{\"\\1.py\", \\1_py}," OUTPUT_VARIABLE rows)
string(CONCAT includes ${includes})
string(CONCAT rows ${rows})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/live/python/shipped.h CONTENT [[
#pragma once
#include <utility>
@includes@namespace testtape::embedded {
inline constexpr std::pair<std::string_view, std::string_view> python_modules[] = {@rows@};
}
]] @ONLY)

# <live/dotnet/shipped.h> has the files that the C# projects build, or none where there is no .NET 10 SDK.
function(has_sdk result program)
    execute_process(COMMAND ${program} --list-sdks OUTPUT_VARIABLE sdks ERROR_QUIET)
    if(NOT sdks MATCHES "(^|\n)[1-9][0-9]\\.")
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(TESTTAPE_DOTNET dotnet VALIDATOR has_sdk DOC "Builds the .NET parts; OFF for none")
if(NOT TESTTAPE_DOTNET)
    message(STATUS "There is no .NET 10 SDK, so the .NET parts are left out")
endif()
file(GLOB_RECURSE projects CONFIGURE_DEPENDS dotnet/shipped/*)
set(header ${PROJECT_BINARY_DIR}/generated/live/dotnet/shipped.h)
set(script ${PROJECT_SOURCE_DIR}/cmake/shipped.cmake)
add_custom_command(OUTPUT ${header} DEPENDS ${projects} ${script} COMMENT "Building the .NET parts" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DDOTNET=${TESTTAPE_DOTNET} -DHEADER=${header} -DARTIFACTS=${PROJECT_BINARY_DIR}/parts
        -DSOLUTION=${CMAKE_CURRENT_SOURCE_DIR}/dotnet/shipped/Shipped.slnx
        -DPRECOMPILE=$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>> -P ${script})
add_custom_target(dotnet_parts DEPENDS ${header})
add_dependencies(testtape_live dotnet_parts)
