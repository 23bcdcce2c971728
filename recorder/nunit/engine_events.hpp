#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "recorder/nunit/dump_events.hpp"
#include "recorder/nunit/seen_results.hpp"
#include "recorder/nunit/xml_pieces.hpp"

namespace testtape::nunit {

/// Turns the NUnit engine's XML into events: the tree that Explore gives, and the events of a run.
class EngineEvents {
public:
    explicit EngineEvents(DumpEvents& out) : out_(&out) {}

    /// Each reads one document at the cursor, and returns false if it is damaged or ends early.
    bool read_tree(Cursor& text);
    bool read_event(Cursor& text);

private:
    template <class Take>
    bool read_document(Cursor& text, const Take& take);

    void tree_root(const Piece& piece);
    void tree_node(const Piece& piece);
    void single_event(const Piece& piece);
    void run_start(const Piece& piece);
    void run_end(const Piece& piece);
    void result(const Piece& piece);
    void take_assembly_facts(const Piece& piece);
    void take_children_of_run(const Piece& piece, std::string_view group);

    DumpEvents* out_;
    XmlPieces pieces_;
    std::vector<std::string> parents_;  ///< Ids of the open suites; empty for the root.

    Event found_{.body = TestFound{}};
    Event started_{.body = TestStarted{}};
    Event finished_{.body = TestFinished{}};

    SeenResults seen_;
    bool closing_ = false;  ///< Inside the closing event.
};

}  // namespace testtape::nunit
