#include "live/serve/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <memory>
#include <thread>

#include "analyzers/reports/json_values.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "live/os/interrupt.hpp"
#include "recorder/input/json.hpp"

namespace testtape {
namespace {

/// The last two are those of the Language Server Protocol.
enum class Code : std::int32_t {
    parse_error = -32700,
    invalid_request = -32600,
    no_method = -32601,
    invalid_parameters = -32602,
    internal = -32603,
    cancelled = -32800,
    failed = -32803,
};

constexpr std::size_t most_members = 1000;

Json response(const Json& id, const char* member, Json value) {
    Json message = {{"jsonrpc", "2.0"}, {"id", id}};
    message[member] = std::move(value);
    return message;
}

Json refusal(const Json& id, Code code, std::string_view message) {
    const std::string shown = secrets::known().masked(std::string(message), secrets::Text::logged);
    return response(id, "error", {{"code", static_cast<int>(code)}, {"message", shown}});
}

bool is_id(const Json& value) { return value.is_string() || value.is_number() || value.is_null(); }

/// The responses to one message, which are sent when its last request lets go of them.
class Responses {
public:
    Responses(Channel& channel, bool is_batch) : channel_(&channel), is_batch_(is_batch) {}
    Responses(const Responses&) = delete;
    Responses& operator=(const Responses&) = delete;
    Responses(Responses&&) = delete;
    Responses& operator=(Responses&&) = delete;

    ~Responses() {
        if (text_.empty()) return;
        if (is_batch_) text_ += ']';
        channel_->send(text_);
    }

    void add(const Json& message) {
        const std::lock_guard lock(mutex_);
        if (is_batch_) text_ += text_.empty() ? '[' : ',';
        text_ += text_of(message);
    }

private:
    Channel* channel_;
    bool is_batch_;
    std::mutex mutex_;
    std::string text_;
};

struct Job {
    const Method* method = nullptr;
    Json id;
    Json run_id;
    Json parameters;
    std::shared_ptr<Responses> responses;  ///< Null for a notification.
    std::stop_source stop;
};

/// Serves its jobs in order, on a thread of its own.
class JobQueue {
public:
    explicit JobQueue(Channel& channel) : channel_(&channel) {}

    void add(Job job) {
        const std::lock_guard lock(mutex_);
        jobs_.push_back(std::move(job));
        changed_.notify_all();
    }

    /// A job that still waits is answered at once.
    std::size_t cancel(const std::function<bool(const Job&)>& is_meant) {
        const std::lock_guard lock(mutex_);
        const bool at_work = current_ && is_meant(*current_);
        if (at_work) current_->stop.request_stop();
        for (const Job& job : jobs_) {
            if (is_meant(job) && job.responses)
                job.responses->add(refusal(job.id, Code::cancelled, "it was cancelled"));
        }
        return std::erase_if(jobs_, is_meant) + (at_work ? 1 : 0);
    }

    void drain() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return jobs_.empty() && !current_; });
    }

private:
    void work(const std::stop_token& end) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, end, [&] { return !jobs_.empty(); })) {
            current_ = std::move(jobs_.front());
            jobs_.pop_front();
            lock.unlock();
            const Json answer = answer_to(*current_);
            if (current_->responses) current_->responses->add(answer);
            lock.lock();
            current_.reset();
            changed_.notify_all();
        }
    }

    [[nodiscard]] Json answer_to(const Job& job) const {
        const auto notify = [&](std::string_view method, Json parameters) {
            channel_->send(
                text_of({{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(parameters)}}));
        };
        try {
            return response(job.id, "result",
                            job.method->serve({job.parameters, job.run_id, job.stop.get_token(), notify}));
        } catch (const BadParameters& error) {
            return refusal(job.id, Code::invalid_parameters, error.what());
        } catch (const Interrupted&) {
            return refusal(job.id, Code::cancelled, "it was cancelled");
        } catch (const Error& error) {
            return refusal(job.id, Code::failed, error.what());
        } catch (const std::exception& error) {
            return refusal(job.id, Code::internal, error.what());
        }
    }

    Channel* channel_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Job> jobs_;
    std::optional<Job> current_;
    std::jthread thread_{[this](const std::stop_token& end) { work(end); }};
};

class Server {
public:
    Server(Channel& channel, const Methods& methods)
        : channel_(&channel), methods_(&methods), reading_(channel), running_(channel) {}

    void run() {
        while (!exiting_) {
            const auto frame = channel_->receive();
            if (!frame) break;
            frame->fault.empty() ? take_message(frame->text) : refuse(Code::invalid_request, frame->fault);
        }
        wind_down();
    }

private:
    void refuse(Code code, std::string_view message) { channel_->send(text_of(refusal({}, code, message))); }

    void wind_down() {
        running_.cancel([](const Job& /*job*/) { return true; });
        running_.drain();
        reading_.drain();
    }

    void take_message(std::string_view text) {
        if (nests_deeper_than(text, json_depth_limit))
            return refuse(Code::invalid_request, "the message is " + too_deep(json_depth_limit));
        Json message;
        try {
            // The ordered kind takes quadratic time to read an object.
            const auto parsed = nlohmann::json::parse(text);
            if (is_too_wide(parsed))
                return refuse(
                    Code::invalid_request,
                    fmt::format("an object has too many members: the limit is {}", grouped(most_members)));
            message = parsed;
        } catch (const nlohmann::json::exception& error) {
            const std::string_view what = error.what();
            return refuse(Code::parse_error, shortened(what.substr(what.find(' ') + 1), 200));
        }
        const bool is_batch = message.is_array() && !message.empty();
        const auto responses = std::make_shared<Responses>(*channel_, is_batch);
        if (!is_batch) return take_request(message, responses);
        for (const Json& request : message) take_request(request, responses);
    }

    static bool is_too_wide(const nlohmann::json& value) {
        if (value.is_object() && value.size() > most_members) return true;
        return value.is_structured() && std::ranges::any_of(value, is_too_wide);
    }

    void take_request(const Json& request, const std::shared_ptr<Responses>& responses) {
        const auto member = [&](const char* name) {
            return request.contains(name) ? request.at(name) : Json();
        };
        if (!request.contains("method") && (request.contains("result") || request.contains("error"))) return;
        Job job{.id = member("id"), .parameters = member("params")};
        if (!is_id(job.id) || member("jsonrpc") != "2.0" || !member("method").is_string()) {
            return responses->add(refusal(is_id(job.id) ? job.id : Json(), Code::invalid_request,
                                          R"(a request is an object with "jsonrpc": "2.0", a method, and a )"
                                          "string or a number as its id"));
        }
        if (request.contains("id")) job.responses = responses;
        if (job.parameters.is_null() || job.parameters == Json::array()) job.parameters = Json::object();
        job.run_id = job.parameters.contains("runId") ? job.parameters.at("runId") : job.id;
        const auto answer = dispatch(member("method").get<std::string>(), job);
        if (answer && job.responses) responses->add(*answer);
    }

    /// Nothing if a queue has taken the job.
    std::optional<Json> dispatch(const std::string& name, const Job& job) {
        verbose("the client asks for {}", shortened(name, 100));
        exiting_ = exiting_ || name == "exit";
        if (name == "exit") return response(job.id, "result", {});
        if (shut_down_) return refusal(job.id, Code::invalid_request, "the server is shut down");
        if (!job.parameters.is_object())
            return refusal(job.id, Code::invalid_parameters, "params must be an object");
        if (name == "initialize") return response(job.id, "result", introduction());
        if (name == "shutdown") {
            shut_down_ = true;
            wind_down();
            return response(job.id, "result", {});
        }
        if (name == "$/cancelRequest" || name == "testing/cancel")
            return response(job.id, "result",
                            {{"cancelled", cancel(name == "testing/cancel", job.parameters)}});
        const auto method = methods_->find(name);
        if (method == methods_->end())
            return refusal(job.id, Code::no_method,
                           fmt::format("there is no method {}", shortened(name, 100)));
        Job queued = job;
        queued.method = &method->second;
        (method->second.lane == Method::Lane::running ? running_ : reading_).add(std::move(queued));
        return std::nullopt;
    }

    std::size_t cancel(bool by_run, const Json& parameters) {
        const Json id = parameters.value(by_run ? "runId" : "id", Json());
        if (by_run) return running_.cancel([&](const Job& job) { return id.is_null() || job.run_id == id; });
        const auto has_id = [&](const Job& job) { return job.responses && job.id == id; };
        return running_.cancel(has_id) + reading_.cancel(has_id);
    }

    [[nodiscard]] Json introduction() const {
        Json names = {"testing/cancel"};
        for (const auto& [name, method] : *methods_) names.push_back(name);
        return {{"serverInfo", {{"name", "testtape"}}},
                {"capabilities",
                 {{"format", 1}, {"methods", names}, {"maxMessageBytes", Channel::message_limit}}}};
    }

    Channel* channel_;
    const Methods* methods_;
    JobQueue reading_;
    JobQueue running_;
    bool shut_down_ = false;
    bool exiting_ = false;
};

}  // namespace

void serve(Channel& channel, const Methods& methods) { Server(channel, methods).run(); }

}  // namespace testtape
