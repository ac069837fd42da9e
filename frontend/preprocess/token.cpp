#include "frontend/preprocess/token.h"

namespace spvmix::frontend {

int precedenceOf(TokenKind kind) {
    using enum TokenKind;
    switch (kind) {
        case OrOr: return 1;
        case AndAnd: return 2;
        case Bar: return 3;
        case Caret: return 4;
        case Ampersand: return 5;
        case Equal:
        case NotEqual: return 6;
        case Less:
        case LessEqual:
        case Greater:
        case GreaterEqual: return 7;
        case ShiftLeft:
        case ShiftRight: return 8;
        case Plus:
        case Minus: return 9;
        case Star:
        case Slash:
        case Percent: return 10;
        default: return 0;
    }
}

}  // namespace spvmix::frontend
