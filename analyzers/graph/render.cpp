#include "analyzers/graph/render.hpp"

#include <fmt/format.h>
#include <gvc.h>

#include <memory>

#include "engine/contracts/error.hpp"

namespace testtape {
namespace {

/// The type of the length that gvRenderData gives differs between releases of Graphviz.
template <class Length>
std::string draw(int (*render_data)(GVC_t*, graph_t*, const char*, char**, Length*), GVC_t* context,
                 graph_t* graph, const std::string& format) {
    char* data = nullptr;
    Length length = 0;
    const int status = render_data(context, graph, format.c_str(), &data, &length);
    const std::unique_ptr<char, void (*)(char*)> owned(data, gvFreeRenderData);
    if (status != 0) throw Error(fmt::format("this Graphviz cannot draw {}. Ask for .svg or .dot", format));
    return {data, length};
}

}  // namespace

std::string render(const std::string& dot, const std::string& format) {
    const std::unique_ptr<GVC_t, int (*)(GVC_t*)> context(gvContext(), gvFreeContext);
    const std::unique_ptr<graph_t, int (*)(graph_t*)> graph(agmemread(dot.c_str()), agclose);
    if (!graph || gvLayout(context.get(), graph.get(), "dot") != 0) {
        throw Error("Graphviz cannot lay out the graph. Install its dot plug-in, or ask for .dot");
    }
    const auto free_layout = [&](graph_t* laid_out) { gvFreeLayout(context.get(), laid_out); };
    const std::unique_ptr<graph_t, decltype(free_layout)> layout(graph.get(), free_layout);
    return draw(gvRenderData, context.get(), graph.get(), format);
}

}  // namespace testtape
