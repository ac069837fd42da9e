#include "ir/tac/structure.h"

namespace spvmix::ir::tac {

void linkMarkers(Function& function) {
    std::vector<uint32_t> latest;  // Of each open construct.
    for (uint32_t i = 0; i < function.code.size(); ++i) {
        const Op op = function.code[i].op;
        if (dividesConstruct(op) || closesConstruct(op)) {
            function.code[latest.back()].next = i;
            latest.pop_back();
        }
        if (dividesConstruct(op) || opensConstruct(op)) latest.push_back(i);
    }
}

}  // namespace spvmix::ir::tac
