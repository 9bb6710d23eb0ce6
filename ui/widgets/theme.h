#pragma once

#include "core/base/enum_names.h"

namespace astarscope::ui {

enum class Theme { System, Light, Dark };

constexpr Names<3> enumNames(Theme)
{
    return {"system", "light", "dark"};
}

/// For the main windows that exist, with all that they open. The system only decides between light and dark.
void applyTheme(Theme theme);

} // namespace astarscope::ui
