#include "recorder/python/scripts.hpp"

#include <recorder/python/shipped/sitecustomize.py.h>
#include <recorder/python/shipped/testtape_cases.py.h>
#include <recorder/python/shipped/testtape_collection.py.h>
#include <recorder/python/shipped/testtape_django.py.h>
#include <recorder/python/shipped/testtape_host.py.h>
#include <recorder/python/shipped/testtape_pipe.py.h>
#include <recorder/python/shipped/testtape_pytest.py.h>
#include <recorder/python/shipped/testtape_source.py.h>
#include <recorder/python/shipped/testtape_tap.py.h>
#include <recorder/python/shipped/testtape_unittest.py.h>
#include <cstdlib>

namespace testtape::python {

std::filesystem::path unpack_scripts(TemporaryFolder& folder, bool tapping) {
    const auto write = [&](const std::string& name, std::string_view text) {
        folder.write("scripts/" + name + ".py", text);
    };
    write("testtape_cases", embedded::testtape_cases_py);
    write("testtape_collection", embedded::testtape_collection_py);
    write("testtape_django", embedded::testtape_django_py);
    write("testtape_host", embedded::testtape_host_py);
    write("testtape_pipe", embedded::testtape_pipe_py);
    write("testtape_pytest", embedded::testtape_pytest_py);
    write("testtape_source", embedded::testtape_source_py);
    write("testtape_unittest", embedded::testtape_unittest_py);
    if (tapping) {
        write("sitecustomize", embedded::sitecustomize_py);
        write("testtape_tap", embedded::testtape_tap_py);
    }
    return folder.path() / "scripts";
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string prepended(const std::filesystem::path& entry, const std::string& list) {
    return list.empty() ? entry.string() : entry.string() + ":" + list;
}

}  // namespace testtape::python
