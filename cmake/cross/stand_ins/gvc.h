// On Windows, Graphviz's headers take it for a DLL.
#pragma once

#pragma push_macro("__declspec")
#undef __declspec
#define __declspec(what) extern
#include_next <gvc.h>
#pragma pop_macro("__declspec")
