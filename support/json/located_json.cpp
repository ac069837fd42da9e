// nlohmann's events carry no position, so the parser reads through an iterator that tells how far it has come.
#include "support/json/located_json.h"

#include <nlohmann/json.hpp>

namespace spvmix::ir {
namespace {

using Json = nlohmann::json;
using Kind = JsonValue::Kind;

struct ReportingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    size_t* consumed;

    const char& operator*() const { return *at; }
    ReportingIterator& operator++() {
        ++at;
        ++*consumed;
        return *this;
    }
    bool operator==(const ReportingIterator& other) const { return at == other.at; }
};

class TreeBuilder final : public nlohmann::json_sax<Json> {
public:
    TreeBuilder(std::string_view text, size_t depthLimit, JsonValue& root)
        : text_(text), depthLimit_(depthLimit), root_(root) {}

    std::optional<JsonFault> run() {
        const ReportingIterator first{text_.data(), &consumed_};
        const ReportingIterator last{text_.data() + text_.size(), &consumed_};
        Json::sax_parse(first, last, this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
        return std::move(fault_);
    }

    bool null() override { return addAsWritten(Kind::Null); }
    bool boolean(bool /*value*/) override { return addAsWritten(Kind::Bool); }
    bool number_integer(number_integer_t /*value*/) override { return addAsWritten(Kind::Number); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return addAsWritten(Kind::Number); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
        return addAsWritten(Kind::Number);
    }
    bool binary(binary_t& /*value*/) override { return false; }
    bool key(string_t& value) override { return string(value); }
    bool string(string_t& value) override {
        add(Kind::String).text = value;
        return true;
    }
    bool start_object(size_t /*count*/) override { return open(Kind::Object); }
    bool start_array(size_t /*count*/) override { return open(Kind::Array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
        std::string_view message = error.what();
        const size_t dash = message.find(" - ");
        message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2);
        const bool isLexical = !message.starts_with("unexpected");
        const size_t start = nextTokenStart();
        fault_ = {.offset = isLexical ? std::min(position - 1, text_.size()) : std::min(start, position - 1),
                  .message = std::string(message.substr(0, std::min<size_t>(message.find("; last read"), 120)))};
        return false;
    }

private:
    size_t nextTokenStart() const {
        size_t at = previousEnd_;
        while (true) {
            at = std::min(text_.find_first_not_of(" \t\r\n,:", at), text_.size());
            const bool isBlock = text_.substr(at).starts_with("/*");
            if (!isBlock && !text_.substr(at).starts_with("//")) return at;
            const size_t end = text_.find(isBlock ? "*/" : "\n", at + 2);
            if (end == std::string_view::npos) return at;
            at = end + (isBlock ? 2 : 1);
        }
    }

    JsonValue& add(Kind kind) {
        JsonValue& value = open_.empty() ? root_ : open_.back()->items.emplace_back();
        value.kind = kind;
        value.offset = nextTokenStart();
        // The parser has to look one character beyond a number.
        previousEnd_ = kind != Kind::Number
                           ? consumed_
                           : std::min(text_.find_first_not_of("0123456789+-.eE", value.offset), text_.size());
        value.length = previousEnd_ - value.offset;
        return value;
    }

    bool addAsWritten(Kind kind) {
        JsonValue& value = add(kind);
        value.text = text_.substr(value.offset, value.length);
        return true;
    }

    bool open(Kind kind) {
        open_.push_back(&add(kind));
        if (open_.size() > depthLimit_) fault_ = {.offset = open_.back()->offset, .isTooDeep = true};
        return !fault_;
    }

    bool close() {
        open_.pop_back();
        previousEnd_ = consumed_;
        return true;
    }

    std::string_view text_;
    size_t depthLimit_;
    JsonValue& root_;
    std::vector<JsonValue*> open_;
    size_t consumed_ = 0;
    size_t previousEnd_ = 0;
    std::optional<JsonFault> fault_;
};

}  // namespace

std::optional<JsonFault> parseJson(std::string_view text, size_t depthLimit, JsonValue& root) {
    return TreeBuilder(text, depthLimit, root).run();
}

}  // namespace spvmix::ir
