#include "engine/tape/block_encoder.hpp"

#include "engine/tape/layout.hpp"

namespace testtape::tape {

using schema::Kind;

void BlockEncoder::add(const Event& event) {
    transfer_place(places_, event.place);
    const Kind kind = std::visit([this](const auto& body) { return encode(body); }, event.body);
    kinds_.push_back(static_cast<std::uint8_t>(kind));
}

std::string_view BlockEncoder::finish() {
    auto& b = builder_;
    const auto block = schema::CreateBlock(
        b, b.CreateVector(kinds_), b.CreateString(pool_.text()), b.CreateVector(pool_.lengths()),
        places_.build(b), requested_.build(b), found_.build(b), started_.build(b), finished_.build(b),
        b.CreateVector(subjects_), b.CreateVector(facts_), b.CreateVector(steps_),
        b.CreateVector(selections_), b.CreateVector(outputs_), b.CreateVector(totals_), b.CreateVector(logs_),
        b.CreateVector(cancellations_), b.CreateVector(diagnostics_), b.CreateVector(opaques_));
    schema::FinishBlockBuffer(b, block);
    return {reinterpret_cast<const char*>(b.GetBufferPointer()), b.GetSize()};
}

flatbuffers::Offset<flatbuffers::String> BlockEncoder::shared(const std::string& text) {
    if (text.empty()) return {};
    return builder_.CreateSharedString(text);
}

Kind BlockEncoder::encode(const TestRequested& event) {
    transfer_test(requested_, event.test);
    return Kind::TestRequested;
}

Kind BlockEncoder::encode(const TestFound& event) {
    transfer_test(found_, event.test);
    return Kind::TestFound;
}

Kind BlockEncoder::encode(const TestStarted& event) {
    transfer_test(started_, event.test);
    return Kind::TestStarted;
}

Kind BlockEncoder::encode(const TestFinished& event) {
    transfer_test(finished_, event.test);
    transfer_result(finished_, event.result);
    return Kind::TestFinished;
}

Kind BlockEncoder::encode(const Subject& event) {
    subjects_.push_back(schema::CreateSubject(builder_, shared(event.role), shared(event.name)));
    return Kind::Subject;
}

Kind BlockEncoder::encode(const Fact& event) {
    facts_.push_back(
        schema::CreateFact(builder_, shared(event.group), shared(event.name), shared(event.value)));
    return Kind::Fact;
}

Kind BlockEncoder::encode(const Step& event) {
    steps_.push_back(schema::CreateStep(builder_, shared(event.name), static_cast<std::uint8_t>(event.edge),
                                        shared(event.topic), shared(event.text)));
    return Kind::Step;
}

Kind BlockEncoder::encode(const Selection& event) {
    selections_.push_back(
        schema::CreateSelection(builder_, shared(event.stage), shared(event.language), shared(event.text)));
    return Kind::Selection;
}

Kind BlockEncoder::encode(const Output& event) {
    outputs_.push_back(schema::CreateOutput(builder_, shared(event.test_id), shared(event.test_name),
                                            shared(event.stream), shared(event.text)));
    return Kind::Output;
}

Kind BlockEncoder::encode(const Totals& event) {
    Rows<schema::Count> counts;
    for (const auto& [name, value] : event.counts) {
        counts.push_back(schema::CreateCount(builder_, shared(name), value));
    }
    totals_.push_back(schema::CreateTotalsDirect(builder_, &counts));
    return Kind::Totals;
}

Kind BlockEncoder::encode(const Log& event) {
    logs_.push_back(schema::CreateLog(builder_, shared(event.topic), shared(event.text)));
    return Kind::Log;
}

Kind BlockEncoder::encode(const Cancellation& event) {
    cancellations_.push_back(schema::CreateCancellation(builder_, shared(event.topic), shared(event.text)));
    return Kind::Cancellation;
}

Kind BlockEncoder::encode(const Diagnostic& event) {
    diagnostics_.push_back(schema::CreateDiagnostic(builder_, static_cast<std::uint8_t>(event.severity),
                                                    shared(event.code), shared(event.text)));
    return Kind::Diagnostic;
}

Kind BlockEncoder::encode(const Opaque& event) {
    const Payload& payload = event.payload;
    Rows<schema::Field> fields;
    for (const auto& [name, value] : payload.fields) {
        fields.push_back(schema::CreateField(builder_, shared(name), shared(value)));
    }
    opaques_.push_back(schema::CreateOpaque(builder_, shared(payload.type), payload.version,
                                            builder_.CreateVector(fields), shared(payload.data)));
    return Kind::Opaque;
}

}  // namespace testtape::tape
