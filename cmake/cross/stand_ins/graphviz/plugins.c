// A Graphviz that lays out with dot, writes SVG, and reads no images.
#include <gvc.h>

extern gvplugin_installed_t gvlayout_dot_layout[], gvrender_svg_types[], gvdevice_svg_types[];

static gvplugin_api_t parts[] = {
    {API_layout, gvlayout_dot_layout}, {API_render, gvrender_svg_types}, {API_device, gvdevice_svg_types}, {0}};
static gvplugin_library_t library = {"core", parts};
static const lt_symlist_t libraries[] = {{"gvplugin_core_LTX_library", &library}, {0}};

#undef gvContext
GVC_t* gvContext(void) { return gvContextPlugins(libraries, 0); }

usershape_t* gvusershape_find(char* name) { return NULL; }
point gvusershape_size(graph_t* graph, char* name) { return (point){-1, -1}; }
point gvusershape_size_dpi(usershape_t* image, pointf dpi) { return (point){-1, -1}; }
