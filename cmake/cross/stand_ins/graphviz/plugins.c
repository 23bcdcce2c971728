// A Graphviz that lays out with dot, writes SVG, and reads no images.
#include <ctype.h>
#include <gvc.h>
#include <gvplugin_textlayout.h>
#include <string.h>

// In units of the font's size, for DejaVu Sans: the widest that a viewer may take for Helvetica.
static double width_of(unsigned char byte) {
    if (byte >= 0x80) return byte >= 0xE0 ? 1.0 : byte >= 0xC0 ? 0.66 : 0;
    if (strchr(" !',./:;I\\ijl|", byte)) return 0.33;
    if (strchr("\"()-[]frt", byte)) return 0.42;
    if (strchr("#%&+<=>@MW^mw~", byte)) return 0.92;
    return isupper(byte) ? 0.71 : 0.63;
}

static boolean measure(textspan_t* span, char** font_file) {
    double width = 0;
    for (const char* next = span->str; next && *next; ++next) width += width_of(*next);
    const double size = span->font->size;
    span->size = (pointf){width * size * (span->font->flags & HTML_BF ? 1.14 : 1), 1.2 * size};
    span->yoffset_layout = 0;
    span->yoffset_centerline = 0.1 * size;
    span->layout = NULL;
    span->free_layout = NULL;
    return 1;
}

static gvtextlayout_engine_t measuring = {measure};
static gvplugin_installed_t text_layouts[] = {{0, "textlayout", 1, &measuring}, {0}};
extern gvplugin_installed_t gvlayout_dot_layout[], gvrender_svg_types[], gvdevice_svg_types[];

static gvplugin_api_t parts[] = {{API_layout, gvlayout_dot_layout},
                                 {API_textlayout, text_layouts},
                                 {API_render, gvrender_svg_types},
                                 {API_device, gvdevice_svg_types},
                                 {0}};
static gvplugin_library_t library = {"core", parts};
static const lt_symlist_t libraries[] = {{"gvplugin_core_LTX_library", &library}, {0}};

#undef gvContext
GVC_t* gvContext(void) { return gvContextPlugins(libraries, 0); }

usershape_t* gvusershape_find(char* name) { return NULL; }
point gvusershape_size(graph_t* graph, char* name) { return (point){-1, -1}; }
point gvusershape_size_dpi(usershape_t* image, pointf dpi) { return (point){-1, -1}; }
