#include "engine/tape/block_decoder.hpp"

#include <algorithm>

#include "engine/tape/layout.hpp"

namespace testtape::tape {
namespace {

using schema::Kind;

std::string text(const flatbuffers::String* stored) { return flatbuffers::GetString(stored); }

template <class Row, class Convert>
auto converted(const flatbuffers::Vector<flatbuffers::Offset<Row>>* rows, Convert convert) {
    std::vector<decltype(convert(rows->Get(0)))> values;
    if (rows == nullptr) return values;
    for (const Row* row : *rows) values.push_back(convert(row));
    return values;
}

EventBody unpack(const schema::Subject& row) { return Subject{text(row.role()), text(row.name())}; }

EventBody unpack(const schema::Fact& row) {
    return Fact{text(row.group()), text(row.name()), text(row.value())};
}

EventBody unpack(const schema::Step& row) {
    return Step{text(row.name()), row.edge() == 0 ? Edge::begin : Edge::end, text(row.topic()),
                text(row.text())};
}

EventBody unpack(const schema::Selection& row) {
    return Selection{text(row.stage()), text(row.language()), text(row.text())};
}

EventBody unpack(const schema::Output& row) {
    return Output{text(row.test_id()), text(row.test_name()), text(row.stream()), text(row.text())};
}

EventBody unpack(const schema::Totals& row) {
    return Totals{converted(row.counts(),
                            [](const auto* count) { return Count{text(count->name()), count->value()}; })};
}

EventBody unpack(const schema::Log& row) { return Log{text(row.topic()), text(row.text())}; }

EventBody unpack(const schema::Cancellation& row) {
    return Cancellation{text(row.topic()), text(row.text())};
}

EventBody unpack(const schema::Diagnostic& row) {
    const auto severity = std::min(static_cast<Severity>(row.severity()), Severity::error);
    return Diagnostic{severity, text(row.code()), text(row.text())};
}

EventBody unpack(const schema::Opaque& row) {
    const auto field = [](const auto* stored) { return Field{text(stored->name()), text(stored->value())}; };
    return Opaque{{text(row.type()), row.version(), converted(row.fields(), field), text(row.data())}};
}

class BlockDecoder {
public:
    explicit BlockDecoder(const schema::Block& block) : block_(&block), strings_(read_strings(block)) {}

    /// False for a kind that this build does not know.
    bool read(Kind kind, Event& event) {
        transfer_place(places_, event.place);
        EventBody& body = event.body;
        switch (kind) {
            case Kind::TestRequested:
                transfer_test(requested_, body.emplace<TestRequested>().test);
                return true;
            case Kind::TestFound: transfer_test(found_, body.emplace<TestFound>().test); return true;
            case Kind::TestStarted: transfer_test(started_, body.emplace<TestStarted>().test); return true;
            case Kind::TestFinished: {
                auto& [test, result] = body.emplace<TestFinished>();
                transfer_test(finished_, test);
                transfer_result(finished_, result);
                return true;
            }
            case Kind::Subject: body = next_row(kind, block_->subjects()); return true;
            case Kind::Fact: body = next_row(kind, block_->facts()); return true;
            case Kind::Step: body = next_row(kind, block_->steps()); return true;
            case Kind::Selection: body = next_row(kind, block_->selections()); return true;
            case Kind::Output: body = next_row(kind, block_->outputs()); return true;
            case Kind::Totals: body = next_row(kind, block_->totals()); return true;
            case Kind::Log: body = next_row(kind, block_->logs()); return true;
            case Kind::Cancellation: body = next_row(kind, block_->cancellations()); return true;
            case Kind::Diagnostic: body = next_row(kind, block_->diagnostics()); return true;
            case Kind::Opaque: body = next_row(kind, block_->opaques()); return true;
        }
        return false;
    }

private:
    template <class Rows>
    EventBody next_row(Kind kind, const Rows* rows) {
        auto& next = rows_read_.at(static_cast<std::size_t>(kind));
        if (rows == nullptr || next >= rows->size()) throw Error("an event has no row");
        return unpack(*rows->Get(next++));
    }

    const schema::Block* block_;
    std::vector<std::string_view> strings_;
    ColumnReader places_{block_->places(), strings_};
    ColumnReader requested_{block_->requested(), strings_};
    ColumnReader found_{block_->found(), strings_};
    ColumnReader started_{block_->started(), strings_};
    ColumnReader finished_{block_->finished(), strings_};
    std::array<std::uint32_t, static_cast<std::size_t>(Kind::MAX) + 1> rows_read_{};
};

}  // namespace

std::size_t decode_block(const std::string& bytes, const std::function<void(Event&)>& take) {
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (!schema::VerifyBlockBuffer(verifier)) throw Error("it does not hold events");
    const schema::Block& block = *schema::GetBlock(bytes.data());
    if (block.kinds() == nullptr) return 0;

    BlockDecoder decoder(block);
    std::size_t skipped = 0;
    for (const std::uint8_t kind : *block.kinds()) {
        Event event;
        if (decoder.read(static_cast<Kind>(kind), event)) {
            take(event);
        } else {
            ++skipped;
        }
    }
    return skipped;
}

}  // namespace testtape::tape
