#include "live/python/scripts.hpp"

#include <live/python/shipped/sitecustomize.py.h>
#include <live/python/shipped/testtape_cases.py.h>
#include <live/python/shipped/testtape_collection.py.h>
#include <live/python/shipped/testtape_databases.py.h>
#include <live/python/shipped/testtape_django.py.h>
#include <live/python/shipped/testtape_host.py.h>
#include <live/python/shipped/testtape_meter.py.h>
#include <live/python/shipped/testtape_pipe.py.h>
#include <live/python/shipped/testtape_pytest.py.h>
#include <live/python/shipped/testtape_reports.py.h>
#include <live/python/shipped/testtape_source.py.h>
#include <live/python/shipped/testtape_tap.py.h>
#include <live/python/shipped/testtape_ties.py.h>
#include <live/python/shipped/testtape_unittest.py.h>

#include "live/os/system.hpp"

namespace testtape::python {

std::filesystem::path unpack_scripts(TemporaryFolder& folder) {
    const auto write = [&](const std::string& name, std::string_view text) {
        folder.write("scripts/" + name + ".py", text);
    };
    write("sitecustomize", embedded::sitecustomize_py);
    write("testtape_cases", embedded::testtape_cases_py);
    write("testtape_collection", embedded::testtape_collection_py);
    write("testtape_databases", embedded::testtape_databases_py);
    write("testtape_django", embedded::testtape_django_py);
    write("testtape_host", embedded::testtape_host_py);
    write("testtape_meter", embedded::testtape_meter_py);
    write("testtape_pipe", embedded::testtape_pipe_py);
    write("testtape_pytest", embedded::testtape_pytest_py);
    write("testtape_reports", embedded::testtape_reports_py);
    write("testtape_source", embedded::testtape_source_py);
    write("testtape_tap", embedded::testtape_tap_py);
    write("testtape_ties", embedded::testtape_ties_py);
    write("testtape_unittest", embedded::testtape_unittest_py);
    return folder.path() / "scripts";
}

void lead_to_scripts(Variables& variables, const std::filesystem::path& scripts) {
    variables["PYTHONPATH"] = prepended(scripts, environment("PYTHONPATH"));
    if (std::string former = environment("TEST_RUN_PIPE"); !former.empty())
        variables["TESTTAPE_FORMER_PIPE"] = std::move(former);
}

std::string prepended(const std::filesystem::path& entry, const std::string& list) {
    return list.empty() ? entry.string() : entry.string() + ":" + list;
}

}  // namespace testtape::python
