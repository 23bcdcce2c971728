#pragma once

#include "engine/contracts/event.hpp"
#include "replay/nunit/model/prediction.hpp"

namespace testtape::nunit {

/// Gives a prediction to `sink` as the events that the dump reader would give, as one source of its own.
/// Facts of the group `model` say what no dump does: the versions, and the reason for each decision.
void emit(const Prediction& prediction, const Tree& tree, const Request& request,
          const std::string& source_name, EventSink& sink);

/// Gives a tree that is not empty to `sink` as the events of its discovery dump.
void emit_listing(const Tree& tree, const std::string& source_name, EventSink& sink);

}  // namespace testtape::nunit
