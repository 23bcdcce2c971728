#include "recorder/nunit/dump_events.hpp"

#include "schemas/nunit.hpp"

namespace testtape::nunit {

void DumpEvents::begin_session() {
    place_.session = sink_->add_session({source_, std::string(provider_id)});
    place_.run = 0;
    shapes_.clear();
    facts_.clear();
}

void DumpEvents::begin_run() {
    place_.run = sink_->add_run({place_.session});
    facts_.clear();
}

void DumpEvents::enter_run() {
    if (place_.run == 0) begin_run();
}

void DumpEvents::move_to(std::uint32_t line, std::optional<Ticks> clock, std::optional<Instant> time) {
    place_.line = line;
    place_.clock = clock;
    place_.time = time;
}

void DumpEvents::step(std::string_view name, Edge edge, std::string_view topic, std::string_view text) {
    emit(Step{std::string(name), edge, std::string(topic), std::string(text)});
}

void DumpEvents::subject(std::string_view role, std::string_view name) {
    emit(Subject{std::string(role), std::string(name)});
}

void DumpEvents::selection(std::string_view stage, std::string_view language, std::string_view text) {
    emit(Selection{std::string(stage), std::string(language), std::string(text)});
}

void DumpEvents::opaque(std::string_view type, std::string_view data) {
    emit(Opaque{{.type = std::string(type), .version = 1, .data = std::string(data)}});
}

void DumpEvents::damage(std::string_view code, std::string text) {
    emit(Diagnostic{Severity::error, std::string(code), std::move(text)});
}

void DumpEvents::fact(std::string_view group, std::string_view name, std::string_view value) {
    if (facts_.emplace(group, name, value).second) {
        emit(Fact{std::string(group), std::string(name), std::string(value)});
    }
}

void DumpEvents::shape(std::string_view name) {
    if (shapes_.insert(name).second) emit(Fact{std::string(group::shape), std::string(name), ""});
}

}  // namespace testtape::nunit
