#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/store.hpp"
#include "replay/nunit/settings.hpp"
#include "replay/nunit/tree.hpp"

namespace testtape::nunit {

/// One edge of a step: the first line that shows it, and the first times that are given for it.
struct Mark {
    std::uint32_t line = 0;
    std::optional<Ticks> clock;
    std::optional<Instant> time;
};

struct Span {
    std::optional<Mark> begin;
    std::optional<Mark> end;
};

Span span_of(const Record& record, std::string_view step);

/// The part of the adapter's dump that is about one assembly, and where its landmarks are.
struct Dump {
    explicit Dump(const Record& of_run);

    const Record* record;
    const Record* call;          ///< That of the adapter's whole call, which may cover several assemblies.
    Tree tree;                   ///< What Explore gave.
    std::uint32_t tree_end = 0;  ///< The line at which the tree ended well-formed.
    std::uint32_t closing = 0;   ///< The line of the engine's last closing event.

    [[nodiscard]] Span step(std::string_view name) const { return span_of(*record, name); }
    /// Among the assemblies of its call, from 0.
    [[nodiscard]] std::size_t position() const;
    /// The line of the file that shows one of the shapes of schemas/nunit.hpp, or null.
    [[nodiscard]] const Stated* shape(std::string_view name) const;
    /// Of the whole file: the first of it, in the order of the lines.
    [[nodiscard]] std::vector<Stated> damage() const;
    /// The assembly's path, or else its file name; empty if nothing names it.
    [[nodiscard]] std::string_view path() const;
    /// Whether this is a discovery request, which gives a tree and nothing else.
    [[nodiscard]] bool is_listing() const;
    /// Whether the model made it.
    [[nodiscard]] bool is_prediction() const;

    [[nodiscard]] Evidence at(std::uint32_t line, std::string shows) const {
        return record->at(line, std::move(shows));
    }
};

/// The dumps and the runsettings files of a recording, in the order of their sources. A call that never came
/// to an assembly has one empty dump.
struct Dumps {
    explicit Dumps(std::shared_ptr<const Store> from);

    std::shared_ptr<const Store> store;
    std::deque<Dump> all;
    std::deque<Settings> settings;
};

/// It tells a runsettings file from other sources that state settings.
std::unique_ptr<Tracker> make_settings_tracker();

}  // namespace testtape::nunit
