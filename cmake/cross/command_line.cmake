# The libraries of a command line for another system, which is one file. Its Graphviz draws SVG alone.
set(TESTTAPE_LIBRARY_OPTIONS $<$<AND:$<COMPILE_LANGUAGE:C>,$<PLATFORM_ID:Windows>>:-fpermissive>)
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
set(stand_ins ${CMAKE_CURRENT_LIST_DIR}/stand_ins)
find_program(ESBUILD esbuild REQUIRED)
target_compile_options(ICU__uc PRIVATE -O1)

file(CONFIGURE OUTPUT ${headers}/expat/expat_config.h CONTENT "")
library(expat::expat expat/expat/lib FILES xmlparse.c xmlrole.c xmltok.c INCLUDE ${headers}/expat
    DEFINE BYTEORDER=1234 XML_DTD XML_NS XML_GE=1 XML_CONTEXT_BYTES=1024 $<$<PLATFORM_ID:Linux>:XML_DEV_URANDOM>)

set(folders cdt cgraph common dotgen fdpgen gvc label pack pathplan xdot)
list(TRANSFORM folders PREPEND ${from}/graphviz/lib/)
set(cgraph agerror agxbuf apply attr edge flatten grammar graph id imap io mem node obj pend rec refstr scan subg
    utils write)
set(common args arrows colxlate ellipse emit geom globals htmllex htmlparse htmltable input intset labels memory ns
    output pointset postproc psusershape routespl shapes splines taper textspan timing utils)
set(gvc gvc gvconfig gvcontext gvdevice gvevent gvjobs gvlayout gvloadimage gvplugin gvrender gvtextlayout)
set(label index node rectangle split.q xlabels)
set(parts)
foreach(folder cgraph common gvc label)
    list(TRANSFORM ${folder} REPLACE ".+" "lib/${folder}/\\0.c")
    list(APPEND parts ${${folder}})
endforeach()
library(PkgConfig::graphviz graphviz INCLUDE ${folders}
    FILES ${parts} lib/cdt/*.c lib/dotgen/*.c lib/pack/ccomps.c lib/pack/pack.c lib/pathplan/*.c lib/xdot/*.c
        plugin/core/gvrender_core_svg.c plugin/dot_layout/gvlayout_dot_layout.c)
target_sources(PkgConfig__graphviz PRIVATE ${stand_ins}/graphviz/plugins.c)
target_include_directories(PkgConfig__graphviz BEFORE PRIVATE ${stand_ins}/graphviz)
target_compile_options(PkgConfig__graphviz PRIVATE -O1 -fcommon -include ${stand_ins}/graphviz/config.h)
target_link_libraries(PkgConfig__graphviz PRIVATE expat::expat)

if(WIN32)
    # Certificates are checked by the system's Schannel.
    library(CURL::libcurl curl/lib FILES *.c vauth/*.c vquic/vquic.c vtls/*.c INCLUDE ${from}/curl/include
        DEFINE BUILDING_LIBCURL HTTP_ONLY CURL_DISABLE_NTLM USE_SCHANNEL USE_WINDOWS_SSPI ENABLE_IPV6)
    target_compile_definitions(CURL__libcurl PUBLIC CURL_STATICLIB)
    target_link_libraries(CURL__libcurl PRIVATE bcrypt crypt32 ws2_32)
    add_link_options(-static)
else()
    set(CURL_INCLUDE_DIRS ${headers}/curl_headers)
    file(MAKE_DIRECTORY ${CURL_INCLUDE_DIRS})
    file(CREATE_LINK /usr/include/x86_64-linux-gnu/curl ${CURL_INCLUDE_DIRS}/curl SYMBOLIC)
    set(TESTTAPE_BOOST_FILESYSTEM "" CACHE FILEPATH "Debian's libboost_filesystem.a for the platform")
    add_library(Boost::filesystem STATIC IMPORTED)
    set_target_properties(Boost::filesystem PROPERTIES IMPORTED_LOCATION ${TESTTAPE_BOOST_FILESYSTEM})
    add_link_options(-static-libgcc -static-libstdc++)
endif()
