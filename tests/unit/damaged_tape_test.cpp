#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "engine/contracts/error.hpp"
#include "engine/tape/tape_reader.hpp"
#include "live/os/temporary_folder.hpp"
#include "live/tape/live_writer.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "tests/unit/support.hpp"

namespace testtape::testing {
namespace {

struct TapeContent {
    std::vector<Source> sources;
    std::vector<Session> sessions;
    std::vector<Run> runs;
    std::vector<Event> events;
    bool operator==(const TapeContent&) const = default;
};

/// Nothing if it is refused.
std::optional<TapeContent> content_of(std::string_view image) try {
    Recording read;
    std::uint32_t last_batch = 0;
    if (!tape::is_tape(image)) return std::nullopt;
    tape::read_tape(image, read, last_batch);
    return TapeContent{read.sources(), read.sessions(), read.runs(), read.events};
} catch (const Error&) {
    return std::nullopt;
}

/// One recording, as its file is after each commit and after the close.
struct Stages {
    std::vector<std::string> open;
    std::string closed;

    Stages() {
        const TemporaryFolder folder;
        const auto file = folder.path() / "a.tape";
        tape::LiveWriter writer(file);
        writer.open();
        open.push_back(contents_of(file));
        std::mt19937 random(1);
        for (std::uint32_t commit = 1; commit <= 4; ++commit) {
            const SourceId source =
                writer.add_source({fmt::format("{}.log", commit), "log", "logs", commit / 2});
            const SessionId session = writer.add_session({source, "provider"});
            // Together they are too long for a page.
            std::string noise(1200, '\0');
            std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
            writer.append({{session, writer.add_run({session}), commit}, Log{"noise", noise}});
            writer.commit();
            open.push_back(contents_of(file));
        }
        writer.close();
        closed = writer.bytes();
    }
};

/// Each bit of every `step`th byte, but only one bit of a byte in the free part of a page.
std::size_t for_each_flip(std::string image, std::size_t step,
                          const std::function<void(std::size_t, const std::optional<TapeContent>&)>& check) {
    std::size_t flips = 0;
    for (std::size_t at = 0; at < image.size(); at += step) {
        const bool is_free = at >= 8 && image.substr(at - 8, 16) == std::string(16, '\0');
        for (unsigned bit = 0; bit < 8; ++bit) {
            if (is_free && bit != at % 8) continue;
            CAPTURE(at, bit);
            const char kept = std::exchange(image[at], static_cast<char>(image[at] ^ (1 << bit)));
            check(at, content_of(image));
            image[at] = kept;
            ++flips;
        }
    }
    return flips;
}

std::size_t cut_everywhere(std::size_t step) {
    const Stages stages;
    std::size_t cuts = 0;
    for (std::size_t size = 0; size < stages.closed.size(); size += step, ++cuts) {
        CAPTURE(size);
        REQUIRE(!content_of(stages.closed.substr(0, size)));
    }
    std::optional<TapeContent> committed;
    std::size_t size = 0;
    for (const std::string& stage : stages.open) {
        for (; size < stage.size(); size += step, ++cuts) {
            CAPTURE(size);
            REQUIRE(content_of(stage.substr(0, size)) == committed);
        }
        committed = content_of(stage);
    }
    REQUIRE(committed == content_of(stages.closed));
    REQUIRE(committed->events.size() == 4);
    return cuts;
}

std::size_t flip_everywhere(std::size_t step) {
    const Stages stages;
    const auto whole = content_of(stages.closed);
    const std::string& before_last = stages.open.end()[-2];
    const auto same_or_refused = [&](std::size_t /*at*/, const auto& read) {
        REQUIRE((!read || read == whole));
    };
    // A last commit whose length is damaged looks like one that was never finished.
    const auto or_last_lost = [&](std::size_t at, const auto& read) {
        REQUIRE((!read || read == whole || (at >= before_last.size() && read == content_of(before_last))));
    };
    return for_each_flip(stages.closed, step, same_or_refused) +
           for_each_flip(stages.open.back(), step, or_last_lost);
}

TEST_CASE("A cut tape is refused, or gives its whole commits", "[tape]") { cut_everywhere(256); }

TEST_CASE("A flipped bit changes no answer", "[tape]") { flip_everywhere(97); }

TEST_CASE("A changed name of a source is noticed", "[tape]") {
    std::string image = Stages().closed;
    image.at(image.find("3.log")) = '7';
    CHECK(!content_of(image));
}

TEST_CASE("Damage to an open tape does not hide the commits behind it", "[tape]") {
    const Stages stages;
    std::string image = stages.open.back();
    SECTION("in the length of a commit") {
        // The header of a frame of this size has 7 bytes, and then 3 give the length of its block.
        image.at(stages.open[1].size() + 9) = '\x01';
        CHECK(!content_of(image));
    }
    SECTION("in the count of changes") {
        image.at(27) = '\x01';
        CHECK(content_of(image) == content_of(stages.closed));
    }
    SECTION("in the mark of a clean close") {
        image = tape::TapeWriter().close() + image.substr(stages.open[0].size());
        CHECK(!content_of(image));
    }
}

TEST_CASE("A tape can be cut or flipped at every byte", "[.full]") {
    WARN(cut_everywhere(1) << " cuts");
    WARN(flip_everywhere(1) << " flips");
}

}  // namespace
}  // namespace testtape::testing
