#include "engine/secrets/masking.hpp"

#include <initializer_list>

namespace testtape::secrets {
namespace {

/// Masks each member that is not one of a provider's own words.
class BodyMasker {
public:
    explicit BodyMasker(const Secrets& secrets) : secrets_(&secrets) {}

    void operator()(TestRequested& event) const { mask(event.test); }
    void operator()(TestFound& event) const { mask(event.test); }
    void operator()(TestStarted& event) const { mask(event.test); }
    void operator()(Subject& event) const { mask({&event.name}, Text::name); }
    void operator()(Step& event) const { mask({&event.text}, Text::logged); }
    void operator()(Selection& event) const { mask({&event.text}, Text::name); }
    void operator()(Totals& /*event*/) const {}
    void operator()(Log& event) const { mask({&event.text}, Text::logged); }
    void operator()(Cancellation& event) const { mask({&event.text}, Text::logged); }
    void operator()(Diagnostic& event) const { mask({&event.text}, Text::logged); }
    void operator()(Opaque& event) const { mask(event.payload, Text::logged); }

    void operator()(TestFinished& event) const {
        Result& result = event.result;
        mask(event.test);
        mask({&result.message, &result.reason, &result.output}, Text::printed);
        mask({&result.stack_trace}, Text::logged);
        for (Attachment& attachment : result.attachments) {
            mask({&attachment.name, &attachment.content}, Text::printed);
            mask({&attachment.location}, Text::name);
        }
    }

    /// A filter must go on matching the names.
    void operator()(Fact& event) const {
        const bool selects = contains(event.name, "Filter") || contains(event.name, "Where");
        mask({&event.name}, Text::name);
        mask({&event.value}, selects ? Text::name : Text::logged);
    }

    void operator()(Output& event) const {
        mask({&event.test_id, &event.test_name}, Text::name);
        mask({&event.text}, Text::printed);
    }

private:
    void mask(std::initializer_list<std::string*> texts, Text kind) const {
        for (std::string* text : texts) secrets_->mask(*text, kind);
    }

    void mask(Payload& payload, Text kind) const {
        for (Field& field : payload.fields) mask({&field.name, &field.value}, kind);
        mask({&payload.data}, Text::logged);
    }

    void mask(Test& test) const {
        mask({&test.id, &test.parent_id, &test.name, &test.full_name, &test.class_name, &test.method_name},
             Text::name);
        mask({&test.skip_reason}, Text::printed);
        for (Field& property : test.properties) mask({&property.name, &property.value}, Text::name);
        mask(test.payload, Text::name);
    }

    const Secrets* secrets_;
};

}  // namespace

SourceId Masking::add_source(const Source& source) {
    Source masked = source;
    secrets_->mask(masked.name, Text::name);
    secrets_->mask(masked.found_in, Text::name);
    return sink_->add_source(masked);
}

void Masking::append(const Event& event) {
    if (secrets_->empty()) return sink_->append(event);
    Event masked = event;
    std::visit(BodyMasker(*secrets_), masked.body);
    sink_->append(masked);
}

}  // namespace testtape::secrets
