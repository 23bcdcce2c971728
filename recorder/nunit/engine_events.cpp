#include "recorder/nunit/engine_events.hpp"

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "recorder/nunit/test_nodes.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

constexpr std::array<std::string_view, 6> total_names = {"total",    "passed",       "failed",
                                                         "warnings", "inconclusive", "skipped"};

[[gnu::flatten]] bool is_test(const Piece& piece) {
    return piece.name() == "test-case" || piece.name() == "test-suite";
}

/// Whether `node` holds text alone, under no attributes but these.
bool holds_only(pugi::xml_node node, std::initializer_list<std::string_view> attributes) {
    const auto is_element = [](pugi::xml_node child) { return child.type() == pugi::node_element; };
    const auto is_other = [&](pugi::xml_attribute attribute) {
        return std::ranges::find(attributes, attribute.name()) == attributes.end();
    };
    return node.find_child(is_element).empty() && node.find_attribute(is_other).empty();
}

}  // namespace

template <class Take>
bool EngineEvents::read_document(Cursor& text, const Take& take) {
    using enum Piece::Kind;
    bool sound = true;
    parents_.clear();
    pieces_.start(text);
    for (Piece piece = pieces_.next(); piece.kind != done; piece = pieces_.next()) {
        if (piece.kind == element) {
            if (closing_ && seen_.contains(piece.text)) continue;
            piece = pieces_.parse(piece);
        }
        out_->move_to(piece.line);
        if (piece.kind == enter) {
            std::string id = is_test(piece) ? piece.node.attribute("id").value() : "";
            take(piece);
            parents_.push_back(std::move(id));
        } else if (piece.kind == leave) {
            parents_.pop_back();
        } else if (piece.kind == element) {
            take(piece);
        } else {
            if (!piece.text.empty()) out_->opaque(payload::text, piece.text);
            sound = false;
        }
    }
    return sound;
}

bool EngineEvents::read_tree(Cursor& text) {
    const bool sound = read_document(text, [this](const Piece& piece) {
        if (is_test(piece)) {
            tree_node(piece);
        } else if (parents_.empty()) {
            tree_root(piece);
        } else {
            out_->opaque(payload::xml, piece.text);
        }
    });
    if (sound) out_->step(step::explore, Edge::end, topic::test_run);
    return sound;
}

bool EngineEvents::read_event(Cursor& text) {
    const bool sound = read_document(text, [&](const Piece& piece) {
        if (is_test(piece)) {
            result(piece);
        } else if (!parents_.empty()) {
            out_->opaque(payload::xml, piece.text);
        } else if (piece.name() == topic::test_run) {
            closing_ = true;
            run_end(piece);
        } else {
            single_event(piece);
        }
    });
    closing_ = false;
    return sound;
}

void EngineEvents::tree_root(const Piece& piece) {
    if (const auto path = piece.node.attribute("fullname")) out_->subject(role::tree, path.value());
    for (const auto attribute : piece.node.attributes())
        out_->fact(group::tree, attribute.name(), attribute.value());
    take_children_of_run(piece, group::tree);
}

void EngineEvents::tree_node(const Piece& piece) {
    take_assembly_facts(piece);
    Test& test = std::get<TestFound>(found_.body).test;
    read_test(piece, test);
    if (!parents_.empty()) test.parent_id = parents_.back();
    out_->emit_again(found_);
}

void EngineEvents::single_event(const Piece& piece) {
    const std::string_view name = piece.name();
    const pugi::xml_node node = piece.node;
    if (name == "start-test" || name == "start-suite") {
        read_test(piece, std::get<TestStarted>(started_.body).test);
        out_->emit_again(started_);
    } else if (name == topic::start_run) {
        run_start(piece);
    } else if (name == "test-output" && holds_only(node, {"stream", "testid", "testname"})) {
        out_->emit(Output{node.attribute("testid").value(), node.attribute("testname").value(),
                          node.attribute("stream").value(), text_of(node)});
    } else {
        out_->opaque(payload::xml, piece.text);
    }
}

void EngineEvents::run_start(const Piece& piece) {
    seen_.clear();
    out_->move_to(piece.line, {}, parse_instant(piece.node.attribute("start-time").value()));
    out_->step(step::engine_run, Edge::begin, topic::start_run);
    out_->move_to(piece.line);
    for (const auto attribute : piece.node.attributes()) {
        out_->fact(group::run_start, attribute.name(), attribute.value());
    }
    take_children_of_run(piece, group::run_start);
}

void EngineEvents::run_end(const Piece& piece) {
    out_->move_to(piece.line, {}, parse_instant(piece.node.attribute("end-time").value()));
    out_->step(step::engine_run, Edge::end, topic::test_run);
    out_->move_to(piece.line);
    Totals totals;
    for (const auto attribute : piece.node.attributes()) {
        const auto count = parse_integer(attribute.value());
        if (count && std::ranges::find(total_names, attribute.name()) != total_names.end()) {
            totals.counts.push_back({attribute.name(), *count});
        } else {
            out_->fact(group::run_end, attribute.name(), attribute.value());
        }
    }
    if (!totals.counts.empty()) out_->emit(std::move(totals));
    take_children_of_run(piece, group::run_end);
}

void EngineEvents::result(const Piece& piece) {
    if (!closing_) {
        seen_.add(piece.text);
    } else if (piece.kind == Piece::Kind::enter && seen_.contains(piece.text)) {
        return;
    }
    take_assembly_facts(piece);
    auto& finished = std::get<TestFinished>(finished_.body);
    read_result(piece, finished);
    finished.result.restated = closing_;
    if (!parents_.empty()) finished.test.parent_id = parents_.back();
    out_->emit_again(finished_);
}

/// An assembly node carries `<environment name='value' .../>` and `<settings><setting name value/>...`.
void EngineEvents::take_assembly_facts(const Piece& piece) {
    if (piece.kind != Piece::Kind::enter) return;
    pugi::xml_node node = piece.node;
    if (const auto environment = node.child("environment");
        environment && environment.first_child().empty()) {
        out_->move_to(piece.line_of(environment));
        for (const auto attribute : environment.attributes()) {
            out_->fact(group::environment, attribute.name(), attribute.value());
        }
        node.remove_child(environment);
    }
    if (const auto settings = node.child("settings"); settings && settings.first_attribute().empty()) {
        out_->move_to(piece.line_of(settings));
        for (const auto setting : settings.children()) {
            if (setting.first_child().empty() && holds_only(setting, {"name", "value"})) {
                out_->fact(group::package, setting.attribute("name").value(),
                           setting.attribute("value").value());
            } else {
                out_->opaque(payload::xml, xml_of(setting));
            }
        }
        node.remove_child(settings);
    }
    out_->move_to(piece.line);
}

void EngineEvents::take_children_of_run(const Piece& piece, std::string_view group) {
    for (const auto child : piece.node.children()) {
        const std::string_view name = child.name();
        if (name == "command-line" && holds_only(child, {})) {
            out_->fact(group, name, text_of(child));
        } else if (name == "filter" && group == group::run_end) {
            out_->selection(stage::echoed, language::filter_xml, xml_of(child));
        } else {
            out_->opaque(payload::xml, xml_of(child));
        }
    }
}

}  // namespace testtape::nunit
