#include <catch2/catch.hpp>
#include <fstream>
#include <future>
#include <optional>

#include "engine/contracts/error.hpp"
#include "engine/generations/store.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/dotnet/run/generation_plan.hpp"
#include "recorder/process/temporary_folder.hpp"
#include "tests/unit/minimal_assembly.hpp"

namespace testtape::generations {
namespace {

namespace fs = std::filesystem;
using dotnet::contents_of;

struct BuildFolder {
    BuildFolder() {
        write("A.dll", "one");
        write("data/b.txt", "two");
    }

    static void put(const fs::path& file, std::string_view bytes) {
        std::ofstream(file, std::ios::binary) << bytes;
    }
    fs::path write(const fs::path& file, std::string_view bytes) { return root.write("bin" / file, bytes); }
    [[nodiscard]] Plan plan() const { return dotnet::plan_for(root.path() / "bin/A.dll"); }
    Lease acquire() {
        return store.acquire([&] { return plan(); });
    }

    /// The generations and staging folders.
    [[nodiscard]] std::size_t folders() const {
        std::size_t count = 0;
        for (const auto& entry : fs::directory_iterator(root.path() / "store")) {
            if (entry.is_directory() && entry.path().filename() != "current") ++count;
        }
        return count;
    }

    TemporaryFolder root;
    Store store{root.path() / "store"};
};

TEST_CASE_METHOD(BuildFolder, "A generation is named by content, places and modes alone", "[generations]") {
    const std::string first = hash_of(plan());
    CHECK(first.size() == 16);
    write("A.dll", "one");
    for (const char* left : {"Dump/D.dump", "TestResults/a.trx", ".testtape/x", "nunit_random_seed.tmp"})
        write(left, "x");
    fs::create_directory_symlink(root.path(), root.path() / "bin/up");
    Plan reversed = plan();
    std::ranges::reverse(reversed.files);
    CHECK(hash_of(reversed) == first);
    CHECK(acquire().hash() == first);

    SECTION("content") { write("data/b.txt", "Two"); }
    SECTION("place") { fs::rename(root.path() / "bin/data", root.path() / "bin/Data2"); }
    SECTION("mode") { fs::permissions(root.path() / "bin/A.dll", fs::perms::owner_all); }
    CHECK(hash_of(plan()) != first);
}

TEST_CASE_METHOD(BuildFolder, "A sound generation is reused, and outlasts a rebuild", "[generations]") {
    const Lease lease = acquire();
    fs::create_hard_link(lease.entry(), root.path() / "witness");
    CHECK(fs::equivalent(acquire().entry(), root.path() / "witness"));
    write("A.dll", "new");
    CHECK(contents_of(acquire().entry()) == "new");
    CHECK(contents_of(lease.entry()) == "one");
}

TEST_CASE_METHOD(BuildFolder, "A generation appears whole, and once for all who ask", "[generations]") {
    const fs::path published = root.path() / "store" / hash_of(plan());
    std::vector<bool> seen;
    store.acquire([&] {
        seen.push_back(fs::exists(published));
        return plan();
    });
    CHECK(seen == std::vector{false, false});
    fs::remove_all(published);

    std::vector<std::future<Lease>> askers(6);
    for (auto& asker : askers) asker = std::async(std::launch::async, [&] { return acquire(); });
    for (auto& asker : askers) CHECK(asker.get().folder() == published / "files");
    CHECK(folders() == 1);
}

TEST_CASE_METHOD(BuildFolder, "A corrupt generation is staged again", "[generations]") {
    const fs::path files = acquire().folder();
    SECTION("changed") { put(files / "data/b.txt", "owt"); }
    SECTION("missing") { fs::remove_all(files / "data"); }
    SECTION("manifest") { put(files / "../manifest", ""); }
    CHECK(acquire().folder() == files);
    CHECK(contents_of(files / "data/b.txt") == "two");
    CHECK_THAT(contents_of(files / "../manifest"), Catch::Contains("\"data/b.txt\""));
}

TEST_CASE_METHOD(BuildFolder, "A corrupt generation is left to the run that holds it", "[generations]") {
    std::optional<Lease> held = acquire();
    put(held->entry(), "bad");
    const Lease second = acquire();
    CHECK(second.hash() == held->hash());
    CHECK(contents_of(second.entry()) == "one");
    CHECK(contents_of(held->entry()) == "bad");
    held.reset();
    CHECK(store.retire().empty());
    CHECK(folders() == 1);
}

TEST_CASE_METHOD(BuildFolder, "Added files are swept once nobody holds the generation", "[generations]") {
    std::optional<Lease> held = acquire();
    const fs::path files = held->folder();
    put(files / "data/left.txt", "x");
    fs::create_directory_symlink(root.path() / "bin", files / "link");
    CHECK(fs::exists(acquire().folder() / "data/left.txt"));
    held.reset();
    CHECK_FALSE(fs::exists(acquire().folder() / "data/left.txt"));
    CHECK_FALSE(fs::exists(files / "link"));
    CHECK(fs::exists(root.path() / "bin/A.dll"));
}

TEST_CASE_METHOD(BuildFolder, "Files that change during staging cause a retry", "[generations]") {
    int calls = 0;
    SECTION("once") {
        const Lease lease = store.acquire([&] {
            if (++calls == 2) write("A.dll", "new");
            return plan();
        });
        CHECK(contents_of(lease.entry()) == "new");
        CHECK(folders() == 1);
    }
    SECTION("a file goes") {
        const Lease lease = store.acquire([&] {
            Plan stale = plan();
            fs::remove(root.path() / "bin/data/b.txt");
            return stale;
        });
        CHECK(lease.manifest().files.size() == 1);
    }
    SECTION("for ever") {
        const auto restless = [&] {
            write("A.dll", std::to_string(++calls));
            return plan();
        };
        CHECK_THROWS_WITH(store.acquire(restless), Catch::Contains("keep changing"));
        CHECK(folders() == 0);
    }
}

TEST_CASE_METHOD(BuildFolder, "Managed and native files are indexed, and stay executable", "[generations]") {
    const fs::path native = "runtimes/linux-x64/native/libe.so";
    write("A.dll", testing::minimal_assembly());
    fs::permissions(write(native, "\177ELF"), fs::perms::owner_all);
    const Lease lease = acquire();
    CHECK(lease.manifest().index_of(FileKind::managed) == std::vector<fs::path>{"A.dll"});
    CHECK(lease.manifest().index_of(FileKind::native) == std::vector{native});
    CHECK(fs::status(lease.folder() / native).permissions() == fs::perms::owner_all);
}

TEST_CASE_METHOD(BuildFolder, "A plan that leaves its generation or repeats a file is refused",
                 "[generations]") {
    Plan bad = plan();
    bad.files.push_back(
        {bad.source, GENERATE("../out", "data/../../out", "/out", "", ".", "data/", "./A.dll")});
    CHECK_THROWS_AS(store.acquire([&] { return bad; }), Error);
    CHECK_FALSE(fs::exists(root.path() / "store"));
}

TEST_CASE_METHOD(BuildFolder, "Only what is obsolete and free is retired", "[generations]") {
    CHECK(store.retire().empty());
    std::optional<Lease> held = acquire();
    const fs::path old = held->entry();
    write("A.dll", "new");
    const fs::path current = acquire().entry();
    root.write("store/staging-1/files/half", "x");
    const fs::path foreign = root.write("store/notes.txt", "x");
    CHECK(store.retire().empty());
    CHECK(folders() == 2);

    held.reset();
    CHECK(store.retire().empty());
    CHECK_FALSE(fs::exists(old));
    CHECK(fs::exists(current));

    fs::remove_all(root.path() / "bin");
    CHECK(store.retire().empty());
    CHECK(folders() == 0);
    CHECK(fs::exists(foreign));
}

TEST_CASE_METHOD(BuildFolder, "Retirement names what it cannot remove, and goes on", "[generations]") {
    acquire();
    root.make("store/0123456789abcdef.lease");
    const fs::path stale = root.make("store/staging-1");
    const auto failures = store.retire();
    REQUIRE(failures.size() == 1);
    CHECK_THAT(failures.front(), Catch::Contains("0123456789abcdef"));
    CHECK_FALSE(fs::exists(stale));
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
