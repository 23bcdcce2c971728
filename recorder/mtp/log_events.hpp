#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/contracts/event.hpp"
#include "recorder/mtp/log_record.hpp"
#include "recorder/mtp/node.hpp"

namespace testtape::mtp {

/// Turns the whole records of one process into the events of one session with one run.
class LogEvents {
public:
    LogEvents(SourceId source, EventSink& sink);

    void take(const Record& record);

    void damage(std::uint32_t line, std::string_view code, std::string text);

private:
    // Each of these tells whether the record was its own.
    bool take_opening(std::string_view text);
    bool take_host(std::string_view text);

    void take_controller(std::string_view text);
    void take_arguments(std::string_view arguments);
    void take_framework(std::string_view text);
    void take_settings(std::string_view xml);
    void take_update(std::string_view text);
    void begin(std::string_view request, std::string_view text);
    void end(std::string_view text);

    void emit(EventBody body);
    void state(std::string_view group, std::string_view name, std::string_view value);
    void state(std::string_view name, std::string_view value);

    EventSink* sink_;
    Place place_;
    std::string module_;
    std::string pid_;           ///< Of a host or of a runner, which shows only later.
    std::string_view request_;  ///< What the arguments ask for, if they tell.
    bool serves_ = false;       ///< A client sends the requests.
    bool traces_ = true;        ///< The end of a request is logged.
    bool in_request_ = false;
    Naming naming_ = Naming::by_method;
};

}  // namespace testtape::mtp
