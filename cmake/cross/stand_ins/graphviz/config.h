// What Graphviz's own configuration would write.
#pragma once

#define DEFAULT_DPI 96
#define GVLIBDIR ""
#define HAVE_EXPAT 1
#define HAVE_INTPTR_T 1
#define HAVE_STRCASECMP 1
#define HAVE_STRINGS_H 1
#define HAVE_STRNCASECMP 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_UNISTD_H 1
#define HAVE_VSNPRINTF 1
#define PACKAGE_VERSION "2.42"
#define XML_STATIC 1

// plugins.c has another.
#define gvContext gvContextWithoutPlugins

#ifdef _WIN32
// Its headers take it for a DLL, and its files would include all of Windows for nothing.
#define _WINDOWS_
#undef __declspec
#define __declspec(what) extern
#else
#define _GNU_SOURCE 1
#endif
