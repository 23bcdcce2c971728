#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <string>

#include "engine/contracts/catalog.hpp"
#include "engine/support/database.hpp"

namespace testtape::tape {

class BlockEncoder;

/// Builds a tape in memory, where it takes about a hundredth of the size of its sources.
class TapeWriter final : public Catalog {
public:
    TapeWriter();
    TapeWriter(const TapeWriter&) = delete;
    TapeWriter& operator=(const TapeWriter&) = delete;
    TapeWriter(TapeWriter&&) = delete;
    TapeWriter& operator=(TapeWriter&&) = delete;
    ~TapeWriter() override;

    SourceId add_source(const Source& source) override;
    SessionId add_session(const Session& session) override;
    RunId add_run(const Run& run) override;
    void append(const Event& event) override;

    /// Ends the recording and gives the bytes of the file.
    std::string close();

    /// Gives what has been added since the last cut, as a database whose ids go on from that one's.
    std::string cut();

    [[nodiscard]] std::size_t events() const { return events_; }

private:
    struct Packed {
        std::size_t events = 0;
        std::size_t size = 0;
        std::string bytes;
    };

    void begin();
    void end_block(std::launch where);
    void store_packed();
    void store_all();

    Database database_;
    std::unique_ptr<BlockEncoder> block_;
    std::future<Packed> packed_;  ///< The block before, which another core compresses meanwhile.
    std::size_t events_ = 0;
};

}  // namespace testtape::tape
