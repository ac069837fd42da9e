// The values that the host has set, by key. The store outlives any one program, which is how values survive a swap.
#pragma once

#include <functional>
#include <list>
#include <map>

#include "runtime/parameters/bound_values.h"
#include "runtime/parameters/fit.h"
#include "runtime/parameters/literal.h"

namespace spvmix::runtime {

/// Whether `key` is `root`, or goes on from it into an array or struct.
bool isWithin(std::string_view key, std::string_view root);
ValueShape shapeOf(const Value& value);
std::vector<double> numbersOf(const Value& value);

/// A program's store writes each value to one target, in the layout of its pipeline. A scope's has a target for each
/// layout that its programs have.
class ParameterStore {
public:
    explicit ParameterStore(std::shared_ptr<const PipelineObject> pipeline);
    /// A scope's store.
    ParameterStore() : isScope_(true) {}

    /// Of a program's store.
    BoundValues& bound() { return targets_.front().bound; }

    ParameterHandle handle(std::string_view key);
    bool has(std::string_view key) const;
    Diagnostics set(ParameterHandle handle, const Value& value);
    /// Does the same if the key last took a value of this shape, which needs no check. Returns whether it has.
    bool setAgain(ParameterHandle handle, const Value& value);
    Diagnostics set(ParameterHandle handle, GivenResource given, uint32_t element);
    Diagnostics set(std::string_view key, const Literal& literal);

    /// Stands in for a default: it is ignored if it does not fit or the host has set the key, and a swap forgets it.
    void suggest(std::string_view key, const Value& value);
    void suggest(std::string_view key, GivenResource given);

    /// Has `suggester` make its suggestions now, and keeps it for `foresee`.
    void suggestThrough(std::function<void(ParameterStore&)> suggester);

    /// Replaces the target of a program's store.
    Diagnostics switchTo(std::shared_ptr<const PipelineObject> pipeline);

    /// A scope's target for this signature, or null.
    BoundValues* findLayout(const std::shared_ptr<const uint64_t>& signature);
    /// Adds one and fills it, and drops those whose signatures are gone.
    BoundValues& addLayout(BoundValues values, const std::shared_ptr<const uint64_t>& signature, const Renames& renames,
                           Diagnostics& warnings);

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
        uint64_t order = 0;           ///< Of the last `set` of any kind, or zero.
        std::optional<Literal> text;  ///< Waits until there is a type to read it as.
        std::vector<GivenResource> resources;  ///< By element.
        KnownMembers members;                  ///< If the first of those stands for a `cbuffer`.
        uint64_t resourceOrder = 0;
        bool isInherited = false;  ///< From a key that was renamed to this one.
    };

    /// A place that takes 32-bit components as they are.
    struct DirectPlace {
        std::byte* start = nullptr;
        uint64_t* version = nullptr;  ///< Of its block.
        ComponentStrides strides;
    };

    struct Slot {
        ParameterHandle handle{};  ///< The slot's index, below a hash of the key.
        /// The code of the shape that can go straight to the direct places, unchecked, as most sets of a frame do. Zero
        /// if none can.
        uint32_t directShape = 0;
        bool hasMorePlaces = false;
        DirectPlace firstPlace;
        /// The last such value, with its order, until `endDirect` moves it to `given`. The order is zero if there is
        /// none.
        uint64_t directOrder = 0;
        std::array<uint32_t, 16> directWords{};
        std::vector<DirectPlace> morePlaces;

        Given given;
        std::string key;
        bool wasNoted = false;
        bool wasRefused = false;  ///< By one of a scope's targets.

        uint32_t index() const { return static_cast<uint32_t>(handle); }
    };

    /// What one target has of one key.
    struct Match {
        std::vector<Place> places;
        std::vector<uint32_t> resources;
        std::optional<uint32_t> constantBuffer;
        bool takesValue = false;  ///< Whether the `set` that is under way applies here.
    };

    struct Target {
        BoundValues bound;
        std::weak_ptr<const uint64_t> signature;
        std::vector<Match> matches;  ///< One for each slot.
    };

    Slot& slotOf(ParameterHandle handle);
    static Match resolve(const Target& target, const Slot& slot);
    static std::string typeOf(const Target& target, const Slot& slot);
    template <class Check>
    Diagnostics checkTargets(Slot& slot, Check check);
    Diagnostics checkValue(Slot& slot, const ValueShape& shape);
    static void checkResource(const Target& target, const Slot& slot, const GivenResource& given, uint32_t element);
    static std::span<double> beginValue(Given& given, const ValueShape& shape);
    void commitValue(Slot& slot, size_t size, Diagnostics& warnings);
    void commit(Slot& slot, bool isBuffer, Diagnostics& warnings);
    void planDirect(Slot& slot);
    static void endDirect(Slot& slot);
    static void apply(BoundValues& bound, uint32_t index, uint32_t element, GivenResource& given);

    // These are in replay.cpp.
    void inherit(const Renames& renames);
    void replay(const Renames& renames, Diagnostics& warnings);
    void readWaitingText(Diagnostics& warnings);
    static void applyNumbersAgain(Target& target, const Slot& slot, const Write& write, Diagnostics& warnings);
    static void applyResourcesAgain(Target& target, Slot& slot, Diagnostics& warnings);
    static Diagnostic setAside(const Target& target, const Slot& slot, std::string_view given);

    std::vector<Slot> slots_;
    uint64_t nextOrder_ = 1;
    std::list<Target> targets_;  ///< The newest comes first.
    bool isScope_ = false;
    KnownMembers checkedMembers_;  ///< Of the `set` that is under way. It is here to keep its memory.
    std::map<std::string, ParameterHandle, std::less<>> handles_;
    std::function<void(ParameterStore&)> suggester_;
    std::vector<std::weak_ptr<const Follower>> followers_;
};

/// Appends `faults` as warnings, for what goes wrong with one value while the rest goes on.
void warnOf(Diagnostics faults, Diagnostics& warnings);

}  // namespace spvmix::runtime
