#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "engine/tape/columns.hpp"

namespace testtape::tape {

/// Turns events into one Block of events.fbs. A block refers to nothing outside itself.
class BlockEncoder {
public:
    BlockEncoder() = default;
    BlockEncoder(const BlockEncoder&) = delete;
    BlockEncoder& operator=(const BlockEncoder&) = delete;
    BlockEncoder(BlockEncoder&&) = delete;
    BlockEncoder& operator=(BlockEncoder&&) = delete;
    ~BlockEncoder() = default;

    void add(const Event& event);

    [[nodiscard]] std::size_t events() const { return kinds_.size(); }

    /// Larger blocks compress a little better; smaller ones need less memory to read.
    [[nodiscard]] bool is_full() const {
        constexpr std::size_t most_events = 8192;
        constexpr std::size_t most_text = std::size_t{4} << 20U;
        return events() >= most_events || text_size() >= most_text;
    }

    /// The bytes of text so far, which is what can make a block large.
    [[nodiscard]] std::size_t text_size() const { return pool_.text().size() + builder_.GetSize(); }

    /// Call once. The view lives as long as the encoder.
    std::string_view finish();

private:
    template <class T>
    using Rows = std::vector<flatbuffers::Offset<T>>;

    schema::Kind encode(const TestRequested& event);
    schema::Kind encode(const TestFound& event);
    schema::Kind encode(const TestStarted& event);
    schema::Kind encode(const TestFinished& event);
    schema::Kind encode(const Subject& event);
    schema::Kind encode(const Fact& event);
    schema::Kind encode(const Step& event);
    schema::Kind encode(const Selection& event);
    schema::Kind encode(const Output& event);
    schema::Kind encode(const Totals& event);
    schema::Kind encode(const Log& event);
    schema::Kind encode(const Cancellation& event);
    schema::Kind encode(const Diagnostic& event);
    schema::Kind encode(const Opaque& event);

    flatbuffers::Offset<flatbuffers::String> shared(const std::string& text);

    flatbuffers::FlatBufferBuilder builder_;
    std::vector<std::uint8_t> kinds_;
    StringPool pool_;
    ColumnWriter places_{pool_};
    ColumnWriter requested_{pool_};
    ColumnWriter found_{pool_};
    ColumnWriter started_{pool_};
    ColumnWriter finished_{pool_};
    Rows<schema::Subject> subjects_;
    Rows<schema::Fact> facts_;
    Rows<schema::Step> steps_;
    Rows<schema::Selection> selections_;
    Rows<schema::Output> outputs_;
    Rows<schema::Totals> totals_;
    Rows<schema::Log> logs_;
    Rows<schema::Cancellation> cancellations_;
    Rows<schema::Diagnostic> diagnostics_;
    Rows<schema::Opaque> opaques_;
};

}  // namespace testtape::tape
