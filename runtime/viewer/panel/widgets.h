// The controls for single values. Each returns whether the user changed the value.
#pragma once

#include "runtime/viewer/parameter_list.h"

namespace spvmix::viewer {

/// Starts a row: the label, with `tip` under the pointer, and then room for one control.
void beginRow(const std::string& label, const std::string& tip);

/// Chooses the control by the parameter's type and attributes. With `isLinear`, a colour is shown encoded.
bool editNumbers(NumberParameter& parameter, bool isLinear);
/// Counts as changed once the user presses Enter or leaves the field.
bool editText(std::string& text, const char* hint);
/// An empty item is shown as `none`.
bool editChoice(std::string& chosen, const std::vector<std::string>& items, const char* none);

}  // namespace spvmix::viewer
