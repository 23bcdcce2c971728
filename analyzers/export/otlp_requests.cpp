#include "analyzers/export/otlp_requests.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/support/text.hpp"
#include "schemas/embedded.h"

namespace testtape::exports {
namespace {

constexpr std::size_t most_in_request = 1'000'000;
constexpr std::size_t most_in_span = 900'000;
constexpr std::size_t most_in_service_name = 1000;

void cut_texts(Json& json, std::size_t most) {
    if (json.is_string()) json = shortened(json.get_ref<const std::string&>(), most);
    if (!json.is_structured()) return;
    for (Json& member : json) cut_texts(member, most);
}

std::string cut_to_fit(Json span) {
    constexpr std::size_t shortest = 1024;
    const std::size_t events = span.contains("events") ? span["events"].size() : 0;
    for (std::size_t most = most_in_span / 2;; most /= 2) {
        if (most >= shortest) {
            cut_texts(span, most);
        } else {
            Json& kept = span["events"];
            kept.erase(kept.begin() + std::ssize(kept) / 2, kept.end());
            span["droppedEventsCount"] = events - kept.size();
        }
        if (std::string text = text_of(span); text.size() <= most_in_span) return text;
    }
}

}  // namespace

void OtlpRequests::begin_service(std::string_view name) {
    close_resource();
    opening_ = fmt::format(
        R"({{"resource":{{"attributes":[{{"key":"service.name","value":{}}}]}},"scopeSpans":[{{"scope":{},"spans":[)",
        text_of({{"stringValue", shortened(name, most_in_service_name)}}),
        text_of({{"name", "testtape"}, {"version", schema::product_version}}));
}

void OtlpRequests::add(const Json& span) {
    std::string text = text_of(span);
    if (text.size() > most_in_span) text = cut_to_fit(span);
    if (resources_.size() + opening_.size() + text.size() > most_in_request) end();
    if (!resources_.empty()) resources_ += ',';
    if (!std::exchange(in_resource_, true)) resources_ += opening_;
    resources_ += text;
}

void OtlpRequests::close_resource() {
    if (std::exchange(in_resource_, false)) resources_ += "]}]}";
}

void OtlpRequests::end() {
    close_resource();
    (*write_)(fmt::format("{{\"resourceSpans\":[{}]}}\n", std::exchange(resources_, {})));
}

}  // namespace testtape::exports
