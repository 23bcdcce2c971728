set(generated ${PROJECT_BINARY_DIR}/generated)

add_custom_command(
    OUTPUT ${generated}/schemas/events_generated.h
    COMMAND ${FLATC} --cpp --cpp-std c++17 --scoped-enums -o ${generated}/schemas
            ${CMAKE_CURRENT_SOURCE_DIR}/events.fbs
    DEPENDS events.fbs)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tape.sql query.sql)
file(READ tape.sql tape_sql)
file(READ query.sql query_sql)
file(CONFIGURE OUTPUT ${generated}/schemas/embedded.h CONTENT [[
#pragma once
namespace testtape::schema {
inline constexpr const char* tape_sql = R"sql(@tape_sql@)sql";
inline constexpr const char* query_sql = R"sql(@query_sql@)sql";
inline constexpr const char* product_version = "@PROJECT_VERSION@";
}
]] @ONLY)

add_library(testtape_schemas INTERFACE ${generated}/schemas/events_generated.h)
add_library(testtape::schemas ALIAS testtape_schemas)
target_include_directories(testtape_schemas INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(testtape_schemas SYSTEM INTERFACE ${generated})
