#pragma once

#include "engine/contracts/event.hpp"
#include "engine/tape/columns.hpp"

// Which member goes to which column. `io` is a ColumnWriter with a const value, or a ColumnReader with a
// fresh one. This is the stored format: see docs/tape-format.md before any change.

namespace testtape::tape {

void transfer_place(auto& io, auto& place) {
    io.number(Col::Session, place.session, Numbers::deltas);
    io.number(Col::Run, place.run, Numbers::deltas);
    io.number(Col::Line, place.line, Numbers::deltas);
    io.time(Col::HasTime, Col::Time, place.time, 0, Numbers::deltas);
    io.time(Col::HasClock, Col::Clock, place.clock, 0, Numbers::deltas);
}

void transfer_test(auto& io, auto& test) {
    io.numbered(Col::IdStem, Col::IdNumber, test.id, Numbers::deltas);
    io.numbered(Col::ParentStem, Col::ParentNumber, test.parent_id, Numbers::deltas);
    io.text(Col::Name, test.name);
    io.ending_in(Col::FullNameEndsWithName, Col::FullNameHead, test.full_name, test.name);
    io.number(Col::Suite, test.suite);
    io.text(Col::Type, test.type);
    io.text(Col::ClassName, test.class_name);
    io.text(Col::MethodName, test.method_name);
    io.choice(Col::State, test.state, RunState::invalid);
    io.text(Col::SkipReason, test.skip_reason);
    io.list(Col::Properties, test.properties, [&](auto& property) {
        io.text(Col::PropertyName, property.name);
        io.text(Col::PropertyValue, property.value);
    });
    io.text(Col::PayloadType, test.payload.type);
    io.number(Col::PayloadVersion, test.payload.version);
    io.list(Col::PayloadFields, test.payload.fields, [&](auto& field) {
        io.text(Col::FieldName, field.name);
        io.numbered(Col::FieldStem, Col::FieldNumber, field.value, Numbers::plain);
    });
    io.text(Col::PayloadData, test.payload.data);
}

void transfer_result(auto& io, auto& result) {
    io.choice(Col::Outcome, result.outcome, Outcome::not_run);
    io.text(Col::Status, result.status);
    io.text(Col::Label, result.label);
    io.number(Col::Restated, result.restated);
    // Each time is stored as its difference from a good guess: the last start, this start, and end less
    // start.
    io.time(Col::HasStart, Col::Start, result.start, 0, Numbers::deltas);
    const std::int64_t start = result.start ? ticks_of(*result.start) : 0;
    io.time(Col::HasEnd, Col::End, result.end, start, Numbers::plain);
    const std::int64_t span = result.start && result.end ? minus(ticks_of(*result.end), start) : 0;
    io.time(Col::HasDuration, Col::Duration, result.duration, span, Numbers::plain);
    io.text(Col::Message, result.message);
    io.text(Col::StackTrace, result.stack_trace);
    io.text(Col::Reason, result.reason);
    io.text(Col::Output, result.output);
    io.list(Col::Attachments, result.attachments, [&](auto& attachment) {
        io.text(Col::AttachmentName, attachment.name);
        io.text(Col::AttachmentLocation, attachment.location);
        io.text(Col::AttachmentType, attachment.content_type);
        io.text(Col::AttachmentContent, attachment.content);
    });
}

}  // namespace testtape::tape
