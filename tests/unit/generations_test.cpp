#include <catch2/catch.hpp>
#include <fstream>
#include <optional>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "live/dotnet/run/output_folder.hpp"
#include "live/generations/generation.hpp"
#include "live/os/temporary_folder.hpp"

namespace testtape::generations {
namespace {

namespace fs = std::filesystem;

struct BuildFolder {
    BuildFolder() {
        write("A.dll", "one");
        write("data/b.txt", "two");
    }

    static void put(const fs::path& file, std::string_view bytes) {
        std::ofstream(file, std::ios::binary) << bytes;
    }
    fs::path write(const fs::path& file, std::string_view bytes) { return root.write("bin" / file, bytes); }
    [[nodiscard]] Plan plan() const { return dotnet::plan_for(bin / "A.dll"); }
    [[nodiscard]] std::string hash() const { return Generation(plan(), false).hash(); }

    /// The build's own, and its copies.
    [[nodiscard]] auto folders() const {
        return std::ranges::count_if(fs::directory_iterator(root.path()),
                                     [](const auto& entry) { return entry.is_directory(); });
    }

    TemporaryFolder root;
    fs::path bin = root.path() / "bin";
};

TEST_CASE_METHOD(BuildFolder, "A generation is named by content, places and modes alone", "[generations]") {
    const std::string first = hash();
    CHECK(first.size() == 16);
    write("A.dll", "one");
    for (const char* left : {"Dump/D.dump", "TestResults/a.trx", ".testtape/x", "nunit_random_seed.tmp"})
        write(left, "x");
    fs::create_directory_symlink(root.path(), bin / "up");
    CHECK(hash() == first);
    CHECK(Generation(plan(), true).hash() == first);

    SECTION("content") { write("data/b.txt", "Two"); }
    SECTION("place") { fs::rename(bin / "data", bin / "Data2"); }
    SECTION("mode") { fs::permissions(bin / "A.dll", fs::perms::owner_all); }
    CHECK(hash() != first);
}

TEST_CASE_METHOD(BuildFolder, "A generation outlasts a rebuild, and has the same files above it",
                 "[generations]") {
    root.write("above.json", "{}");
    root.make("bin/empty");
    fs::permissions(write("tool", "#!"), fs::perms::owner_all);
    Generation generation(plan(), false);
    write("A.dll", "new");
    CHECK(contents_of(generation.folder() / "A.dll") == "one");
    CHECK(contents_of(generation.folder() / "../above.json") == "{}");
    CHECK(fs::is_directory(generation.folder() / "empty"));
    CHECK(fs::status(generation.folder() / "tool").permissions() == fs::perms::owner_all);
}

TEST_CASE_METHOD(BuildFolder, "Each run has a copy of its own, and none is left", "[generations]") {
    root.write(".testtape-bin/of-a-killed-run", "x");
    root.write(".testtape9-bin/of-another", "x");
    {
        const Generation first(plan(), false);
        const Generation second(plan(), false);
        CHECK(first.folder() != second.folder());
        CHECK_FALSE(fs::exists(first.folder() / "of-a-killed-run"));
        CHECK(folders() == 3);
    }
    CHECK(folders() == 1);
}

TEST_CASE_METHOD(BuildFolder, "What tests write goes to the build's folder, and changes no hash",
                 "[generations]") {
    Generation generation(plan(), false);
    put(generation.folder() / "data/new.log", "x");
    put(generation.folder() / "A.dll", "instrumented");
    CHECK(generation.hand_back().empty());
    CHECK(contents_of(bin / "data/new.log") == "x");
    CHECK(contents_of(bin / "A.dll") == "one");
    CHECK(hash() == generation.hash());
}

TEST_CASE_METHOD(BuildFolder, "A test's change to a file gives way to a build's", "[generations]") {
    const bool rebuilt = GENERATE(false, true);
    Generation generation(plan(), false);
    put(generation.folder() / "data/b.txt", "by a test");
    if (rebuilt) write("data/b.txt", "by a build");
    CHECK(generation.hand_back().empty());
    CHECK(contents_of(bin / "data/b.txt") == (rebuilt ? "by a build" : "by a test"));
}

TEST_CASE_METHOD(BuildFolder, "Files that change while they are copied cause a retry", "[generations]") {
    const std::size_t changes = GENERATE(2U, 1000U);
    std::size_t looks = 0;
    Plan restless = plan();
    restless.is_left_by_runs = [&](const fs::path& file) {
        if (file == "A.dll" && looks < changes) write(file, std::string(++looks, 'x'));
        return false;
    };
    if (changes == 2) {
        Generation generation(restless, false);
        CHECK(contents_of(generation.folder() / "A.dll") == "xx");
    } else {
        CHECK_THROWS_WITH(Generation(restless, false), Catch::Contains("keep changing"));
    }
    CHECK(folders() == 1);
}

TEST_CASE_METHOD(BuildFolder, "A file lock excludes others until it ends", "[generations]") {
    const fs::path file = root.path() / "lock";
    std::optional<FileLock> lock(std::in_place, file,
                                 GENERATE(FileLock::Mode::exclusive, FileLock::Mode::shared));
    CHECK_FALSE(FileLock::if_free(file));
    lock.reset();
    CHECK(FileLock::if_free(file));
    CHECK_THROWS_AS(FileLock(root.path() / "no/lock"), Error);
}

}  // namespace
}  // namespace testtape::generations
