// Goes through the summaries of bound functions in text order, entering a callee at each selection's first call of it.
#pragma once

#include <functional>

#include "mixer/choices/choices.h"

namespace spvmix::mixer {

class Walk {
public:
    /// All that the source says, or only what folding left.
    enum class Scope : uint8_t { Summary, Code };

    Walk(Link& link, Scope scope) : consulted(link.choices->selectors.size()), link_(link), scope_(scope) {}

    void enter(LinkedFunction* function, Condition when, bool isCertain = true);
    void mention(LinkedVariable& variable, Condition when);
    /// Enters the initialisers of the statics that have been mentioned, and so on.
    void enterInitialisers();
    /// Has each function entered again at its next call.
    void forgetFunctions() { entered_.clear(); }

    /// `isCertain` says whether every path through the stage gets there.
    std::function<void(LinkedVariable& stream, ir::Access, Condition when, bool isCertain)> onStream;
    std::function<void(LinkedVariable& initialised, Condition when)> onStatic;
    std::function<void(const ir::Function&, Condition when)> onFunction;

    std::vector<LinkedVariable*> statics;  // Those with initialisers that have been mentioned.
    std::unordered_map<const LinkedVariable*, Condition> mentioned;
    std::vector<bool> consulted;  // By selector.

private:
    void enter(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound, Condition when,
               bool isCertain);
    void consult(Condition condition);

    Link& link_;
    Scope scope_;
    std::unordered_map<ir::Hash, Condition> entered_;
    std::unordered_map<uint32_t, bool> isConsulted_;  // By condition.
    std::vector<Case<LinkedVariable*>> uninitialised_;
};

}  // namespace spvmix::mixer
