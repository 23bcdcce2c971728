#include "live/run/config.hpp"

#include <catch2/catch.hpp>

#include "live/os/file_writing.hpp"
#include "live/os/temporary_folder.hpp"

namespace testtape {
namespace {

struct ConfigFolder {
    TemporaryFolder folder;
    std::filesystem::path root = folder.path();

    [[nodiscard]] Config read(std::string_view text) const {
        write_atomically(root / "testtape.toml", text);
        return read_config(root / "testtape.toml");
    }
};

TEST_CASE_METHOD(ConfigFolder, "An empty configuration sets nothing", "[config]") {
    const Config config = read("");
    CHECK_FALSE(config.run.jobs);
    CHECK_FALSE(config.run.continue_on_failure);
    CHECK(config.steps.empty());
}

TEST_CASE_METHOD(ConfigFolder, "Defaults are read, also from a file made on Windows", "[config]") {
    const RunDefaults run =
        read(
            "\xef\xbb\xbf[run]\r\n\r\ntargets = ['a/../b.sln']\r\njobs = 3\r\ntimeout = 0.25\r\n"
            "strategy = 'full'\r\ncontinue_on_failure = false\r\ncapture_output = true\r\n"
            "retries = 0\r\nin_place = true\r\nmin_memory_mb = 512\r\nsettings = 's.xml'\r\n"
            "configuration = 'Release'\r\nfilter = 'Name~A'\r\n")
            .run;
    CHECK(run.targets == std::vector{(root / "b.sln").string()});
    CHECK(run.jobs == 3U);
    CHECK(run.timeout == std::chrono::milliseconds(250));
    CHECK(run.strategy == "full");
    CHECK(run.continue_on_failure == false);
    CHECK(run.capture_output == true);
    CHECK(run.retries == 0U);
    CHECK(run.in_place == true);
    CHECK(run.min_memory_mb == 512U);
    CHECK(run.settings == (root / "s.xml").string());
    CHECK(run.configuration == "Release");
    CHECK(run.filter == "Name~A");
}

TEST_CASE_METHOD(ConfigFolder, "Steps keep the file's order", "[config]") {
    const Config config = read(R"(
[step.up]
command = ["./db.sh", "a b; $c", ""]
folder = "db"
env = { PORT = "1" }
[step.check]
needs = ["up"]
tests = true
timeout = 2
categories = ["Db"]
[step.down]
needs = ["check"]
always = true
command = ["db"]
)");
    CHECK(config.tasks() == std::vector<run::Task>{{"up"}, {"check", {"up"}}, {"down", {"check"}, true}});
    const WorkflowStep& up = config.step("up");
    CHECK(up.command == std::vector<std::string>{(root / "db.sh").string(), "a b; $c", ""});
    CHECK(up.folder == root / "db");
    CHECK(up.env == std::vector<Field>{{"PORT", "1"}});
    CHECK_FALSE(up.timeout);
    CHECK(config.step("check").timeout == std::chrono::seconds(2));
    CHECK(config.step("check").categories == std::vector<std::string>{"Db"});
    CHECK(config.step("down").command == std::vector<std::string>{"db"});
    CHECK(config.step("down").folder == root);
}

TEST_CASE_METHOD(ConfigFolder, "A group holds a test by category, trait or name", "[config]") {
    const Group group = read(
                            "[group.db]\ncategories = ['Db']\ntraits = { Uses = ['sql', 'redis'] }\nnames = "
                            "['.Orders.']\nalone = true")
                            .groups.at(0);
    CHECK(group.alone);
    CHECK(group.holds({.properties = {{"Category", "Fast"}, {"Category", "db"}}}));
    CHECK(group.holds({.properties = {{"Uses", "redis"}}}));
    CHECK(group.holds({.full_name = "Shop.Orders.Add"}));
    CHECK_FALSE(
        group.holds({.full_name = "Shop.orders.Db", .properties = {{"Uses", "Db"}, {"Category", "sql"}}}));
}

TEST_CASE_METHOD(ConfigFolder, "A mistake in a configuration is named with its line", "[config]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"\n[run", "2: this is not TOML"},
        {"\n[steps.a]", "2: the file has no key steps. It has run, group, step"},
        {"run = 1", "1: this must be a table"},
        {"[run]\njob = 1", "2: [run] has no key job"},
        {"[run]\njobs = 0", "2: this must be a whole number from 1"},
        {"[run]\njobs = 2.0", "2: this must be a whole number"},
        {"[run]\nretries = -1", "2: this must be a whole number from 0"},
        {"[run]\ntimeout = 0", "2: this must be a number of seconds"},
        {"[run]\ntimeout = nan", "2: this must be a number of seconds"},
        {"[run]\ntimeout = inf", "2: this must be a number of seconds"},
        {"[run]\ntimeout = true", "2: this must be a number of seconds"},
        {"[run]\nstrategy = 'fast'", "2: there is no strategy fast"},
        {"[run]\nin_place = 1", "2: this must be true or false"},
        {"[run]\ntargets = [\n'a',\n3]", "4: this must be a string"},
        {"[group.a]\nalone = true", "1: [group.a] holds no test"},
        {"[group.a]\nnames = ['']", "2: this must not be empty"},
        {"[step.a]", "1: [step.a] must have either"},
        {"[step.a]\ntests = true\ncommand = ['x']", "1: [step.a] must have either"},
        {"[step.a]\ncommand = 'make all'", "2: this must be a list"},
        {"[step.a]\ncommand = []", "2: a command must start with a program"},
        {"[step.a]\ncommand = [\"a\\u0000b\"]", "2: this must not hold a NUL"},
        {"[step.a]\ncommand = ['x']\nenv = { 'A=B' = '' }", "3: the name of a variable"},
        {"[step.a]\ncommand = ['x']\nfilter = 'f'", "3: filter is only for a step with tests = true"},
        {"[step.a]\ntests = true\nneeds = ['b']", "3: the step a needs b, and there is no such step"},
        {"[step.b]\ntests = true\nneeds = ['a']\n[step.a]\ntests = true\nneeds = ['b']",
         "3: the steps form a cycle: b needs a, which needs b"},
    }));
    CHECK_THROWS_WITH(read(text), Catch::Contains("testtape.toml:" + message));
}

TEST_CASE_METHOD(ConfigFolder, "The nearest configuration is found", "[config]") {
    std::filesystem::create_directories(root / "a/b/c");
    write_atomically(root / "testtape.toml", "");
    write_atomically(root / "a/b/testtape.toml", "");
    CHECK(find_config(root / "a") == root / "testtape.toml");
    CHECK(find_config(root / "a/b/c") == root / "a/b/testtape.toml");
    CHECK_THROWS_WITH(read_config(root / "a"), Catch::Contains("cannot be opened"));
}

}  // namespace
}  // namespace testtape
