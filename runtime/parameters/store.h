// The values that the host has set, by key. The store outlives any one program, which is how values survive a swap.
#pragma once

#include <functional>
#include <map>

#include "runtime/parameters/bound_values.h"
#include "runtime/parameters/fit.h"
#include "runtime/parameters/literal.h"

namespace spvmix::runtime {

/// Whether `key` is `root`, or goes on from it into an array or struct.
bool isWithin(std::string_view key, std::string_view root);
ValueShape shapeOf(const Value& value);
std::vector<double> numbersOf(const Value& value);

class ParameterStore {
public:
    explicit ParameterStore(std::shared_ptr<const PipelineObject> pipeline) : bound_(std::move(pipeline)) {}

    BoundValues& bound() { return bound_; }

    ParameterHandle handle(std::string_view key);
    Diagnostics set(ParameterHandle handle, const Value& value);
    Diagnostics set(ParameterHandle handle, GivenResource given, uint32_t element);
    Diagnostics set(std::string_view key, const Literal& literal);

    /// Stands in for a default: it is ignored if it does not fit or the host has set the key, and a swap forgets it.
    void suggest(std::string_view key, const Value& value);
    void suggest(std::string_view key, GivenResource given);

    /// Has `suggester` make its suggestions now, and keeps it for `foresee`.
    void suggestThrough(std::function<void(ParameterStore&)> suggester);

    Diagnostics switchTo(std::shared_ptr<const PipelineObject> pipeline);

    /// Gives the values that a user of this store, which draws with values of its own, would bind with the next
    /// pipeline.
    using Follower = std::function<BoundValues(const Pipeline&)>;
    /// Registers a follower of a store that is never bound itself. The store keeps only a weak reference.
    void addFollower(const std::shared_ptr<const Follower>& follower);
    /// Predicts what would be bound after `switchTo`: by each follower, or else by this store.
    std::vector<BoundValues> foresee(const Pipeline& pipeline) const;

private:
    /// One `set` of the first `size` numbers.
    struct Write {
        size_t size = 0;
        uint64_t order = 0;  ///< An array and one of its elements are two keys; the later wins.
    };

    /// The values that the host gave for one key.
    struct Given {
        ValueShape shape;
        std::vector<double> numbers;
        std::vector<Write> writes;    ///< Those that still show: each is later and shorter than the one before.
        std::optional<Literal> text;  ///< Waits until there is a type to read it as.
        std::vector<GivenResource> resources;  ///< By element.
        uint64_t resourceOrder = 0;
        uint64_t order = 0;        ///< Of the last `set` of any kind, or zero.
        bool isInherited = false;  ///< From a key that was renamed to this one.
    };

    struct Slot {
        std::string key;
        ParameterHandle handle{};  ///< The slot's index, below a hash of the key.
        Given given;
        bool wasNoted = false;
        std::vector<Place> places;  ///< These two are for the current program.
        std::vector<uint32_t> resources;
    };

    Slot& slotOf(ParameterHandle handle);
    void resolve(Slot& slot) const;
    std::string typeOf(const Slot& slot) const;
    void checkValue(const Slot& slot, const ValueShape& shape) const;
    static std::span<double> beginValue(Given& given, const ValueShape& shape);
    Diagnostics commitValue(Slot& slot, size_t size);
    Diagnostics commit(Slot& slot);
    void apply(uint32_t index, uint32_t element, GivenResource& given);
    void inherit(const Renames& renames);
    void readWaitingText(Diagnostics& warnings);
    void applyNumbersAgain(const Slot& slot, const Write& write, Diagnostics& warnings);
    void applyResourcesAgain(Slot& slot, Diagnostics& warnings);
    Diagnostic setAside(const Slot& slot, std::string_view given) const;

    BoundValues bound_;
    std::vector<Slot> slots_;
    std::map<std::string, ParameterHandle, std::less<>> handles_;
    uint64_t nextOrder_ = 1;
    std::function<void(ParameterStore&)> suggester_;
    std::vector<std::weak_ptr<const Follower>> followers_;
};

}  // namespace spvmix::runtime
