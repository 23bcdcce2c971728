# In place of cmake/dependencies.cmake: the core's libraries under the same names, for another platform.
# scripts/tooling/library_sources.py fetches their sources.
set(TESTTAPE_LIBRARY_SOURCES "" CACHE PATH "The folder of the libraries' sources")
set(from ${TESTTAPE_LIBRARY_SOURCES})

# The libraries that are headers alone are those of this machine, without the rest of /usr/include.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(name boost catch2 CLI flatbuffers fmt nlohmann spdlog toml++ xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${headers} ${CMAKE_CURRENT_LIST_DIR}/stand_ins)
add_compile_definitions(SPDLOG_FMT_EXTERNAL XXH_INLINE_ALL FLATBUFFERS_LOCALE_INDEPENDENT=0 PCRE2_STATIC LIBARCHIVE_STATIC
    U_STATIC_IMPLEMENTATION)
foreach(name Boost::headers nlohmann_json::nlohmann_json PkgConfig::flatbuffers PkgConfig::toml
        PkgConfig::xxhash spdlog::spdlog Threads::Threads Catch2::Catch2 CLI11::CLI11)
    add_library(${name} INTERFACE IMPORTED)
endforeach()

# library(NAME FOLDER FILES PATTERN... [INCLUDE FOLDER...] [DEFINE MACRO...]) compiles one from its sources.
function(library name folder)
    cmake_parse_arguments(PARSE_ARGV 2 its "" "" "FILES;INCLUDE;DEFINE")
    list(TRANSFORM its_FILES PREPEND ${from}/${folder}/)
    file(GLOB files ${its_FILES})
    string(MAKE_C_IDENTIFIER ${name} target)
    if(CCACHE)
        # In this mode a miss does not start the compiler twice, which is most of the cost of a small file.
        set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1 ${CMAKE_CXX_COMPILER_LAUNCHER})
        set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
    endif()
    add_library(${target} STATIC ${files})
    add_library(${name} ALIAS ${target})
    target_include_directories(${target} SYSTEM PUBLIC ${from}/${folder} ${its_INCLUDE})
    target_compile_definitions(${target} PRIVATE ${its_DEFINE})
    # Most are older than the rules that new compilers apply to C.
    target_compile_options(${target} PRIVATE -w $<$<COMPILE_LANGUAGE:C>:-std=gnu11> ${TESTTAPE_LIBRARY_OPTIONS})
endfunction()

library(fmt::fmt fmtlib/src FILES format.cc)

library(pugixml::pugixml pugixml/src FILES pugixml.cpp)

library(PkgConfig::zstd libzstd/lib FILES common/*.c compress/*.c decompress/*.c
    DEFINE ZSTD_DISABLE_ASM)

library(ZLIB::ZLIB zlib FILES adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)

library(SQLite::SQLite3 sqlite3 FILES sqlite3.c DEFINE SQLITE_OMIT_LOAD_EXTENSION SQLITE_ENABLE_MATH_FUNCTIONS)

file(COPY_FILE ${from}/pcre2/src/pcre2.h.generic ${headers}/pcre2.h ONLY_IF_DIFFERENT)
file(MAKE_DIRECTORY ${headers}/pcre2)
file(COPY_FILE ${from}/pcre2/src/config.h.generic ${headers}/pcre2/config.h ONLY_IF_DIFFERENT)
file(COPY_FILE ${from}/pcre2/src/pcre2_chartables.c.dist ${headers}/pcre2/chartables.c ONLY_IF_DIFFERENT)
set(parts auto_possess compile config context error extuni find_bracket maketables match match_data newline
    ord2utf pattern_info script_run string_utils study tables ucd valid_utf xclass)
list(TRANSFORM parts REPLACE ".+" "pcre2_\\0.c")
library(PkgConfig::pcre2 pcre2/src FILES ${parts}
    DEFINE HAVE_CONFIG_H HAVE_MEMMOVE PCRE2_CODE_UNIT_WIDTH=8 SUPPORT_UNICODE)
target_sources(PkgConfig__pcre2 PRIVATE ${headers}/pcre2/chartables.c)
target_include_directories(PkgConfig__pcre2 PRIVATE ${headers}/pcre2)

# Its own configuration would take minutes to find these.
set(features ZLIB_H ZSTD_H LIBZSTD CTYPE_H ERRNO_H FCNTL_H INTTYPES_H LIMITS_H LOCALE_H SIGNAL_H STDARG_H STDINT_H
    STDLIB_H STRING_H SYS_STAT_H SYS_TIME_H SYS_TYPES_H TIME_H WCHAR_H WCTYPE_H MBRTOWC MEMMOVE SETLOCALE STRCHR
    STRDUP STRERROR STRRCHR WCHAR_T WCRTOMB WCSCPY WCSLEN WMEMCMP WMEMCPY WMEMMOVE INTMAX_T UINTMAX_T DECL_INT32_MAX
    DECL_INT32_MIN DECL_INT64_MAX DECL_INT64_MIN DECL_INTMAX_MAX DECL_INTMAX_MIN DECL_SIZE_MAX DECL_SSIZE_MAX
    DECL_UINT32_MAX DECL_UINT64_MAX DECL_UINTMAX_MAX)
if(WIN32)
    list(APPEND features BCRYPT_H WINCRYPT_H)
    set(own_files archive_windows.c filter_fork_windows.c)
    set(own_macros SIZEOF_WCHAR_T=2 uid_t=short gid_t=short id_t=short)
else()
    list(APPEND features LANGINFO_H SYS_WAIT_H UNISTD_H POLL_H FCNTL FORK PIPE POLL MKSTEMP NL_LANGINFO)
    set(own_files filter_fork_posix.c)
    set(own_macros SIZEOF_WCHAR_T=4 _GNU_SOURCE $<$<PLATFORM_ID:Linux>:HAVE_ARC4RANDOM_BUF>)
endif()
list(TRANSFORM features REPLACE ".+" "HAVE_\\0=1")
library(LibArchive::LibArchive libarchive/libarchive
    FILES archive_acl.c archive_check_magic.c archive_cmdline.c archive_cryptor.c archive_entry.c
        archive_entry_sparse.c archive_entry_xattr.c archive_hmac.c archive_ppmd8.c archive_read.c
        archive_read_add_passphrase.c archive_read_append_filter.c archive_read_support_filter_*.c
        archive_read_support_format_empty.c archive_read_support_format_raw.c
        archive_read_support_format_tar.c archive_read_support_format_zip.c archive_string*.c archive_util.c
        archive_random.c archive_rb.c archive_virtual.c xxhash.c ${own_files}
    DEFINE PLATFORM_CONFIG_H=<unistd.h> __LIBARCHIVE_CONFIG_H_INCLUDED ${own_macros} ${features})
target_link_libraries(LibArchive__LibArchive PRIVATE ZLIB::ZLIB PkgConfig::zstd $<$<PLATFORM_ID:Windows>:bcrypt>)

set(parts appendable bmpset bytestream bytesinkutil bytestrie characterproperties charstr cmemory cstring edits
    emojiprops filterednormalizer2 loadednormalizer2impl normalizer2 normalizer2impl patternprops propname putil
    stringpiece uarrsort ubidi_props ucase uchar ucharstrie ucharstrieiterator ucln_cmn ucmndata ucnv ucnv_bld
    ucnv_cb ucnv_cnv ucnv_err ucnv_ext ucnv_io ucnv_u16 ucnv_u32 ucnv_u7 ucnv_u8 ucnvlat1 ucnvmbcs ucptrie udata
    udatamem udataswp uenum uhash uinvchar umapfile umath umutablecptrie umutex unifilt unifunct uniset unistr
    uobject uprops uscript_props ustrfmt ustring ustrtrns utf_impl util utrie2 uvector
    ucnv2022 ucnv_ct ucnv_lmb ucnvbocu ucnvhz ucnvisci ucnvscsu unisetspan ustr_cnv ustrcase)
if(NOT EMSCRIPTEN)
    # Other linkers ask for all that a file names, even in functions that nothing calls.
    set(parts *)
endif()
list(TRANSFORM parts APPEND .cpp)
library(ICU::uc icu/source/common FILES ${parts}
    DEFINE U_COMMON_IMPLEMENTATION U_CHARSET_IS_UTF8=1 UCONFIG_NO_FILE_IO=1 UCONFIG_NO_BREAK_ITERATION=1)
set_target_properties(ICU__uc PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS ON)
target_sources(ICU__uc PRIVATE ${from}/icu/code_pages.c)
target_compile_definitions(ICU__uc PRIVATE $<$<COMPILE_LANGUAGE:C>:char16_t=uint16_t>)

# Of OpenSSL the core uses only SHA-256, which stand_ins/openssl/sha.h takes from this smaller library.
library(OpenSSL::Crypto libmd/src FILES sha2.c INCLUDE ${from}/libmd/include)
file(CONFIGURE OUTPUT ${headers}/libmd/config.h CONTENT "#include <sys/param.h>\n")
target_include_directories(OpenSSL__Crypto PRIVATE ${headers}/libmd)
