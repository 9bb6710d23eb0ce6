#pragma once

#include "core/base/enum_names.h"
#include "core/base/errors.h"
#include "core/base/text.h"

namespace astarscope::python {

template <class Enum>
Enum choiceNamed(std::string_view setting, std::string_view name)
{
    if (const std::optional<Enum> choice = enumNamed<Enum>(name))
        return *choice;
    std::string choices;
    for (const std::string_view choice : enumNames(Enum{}))
        choices += concat(choices.empty() ? "'" : ", '", choice, "'");
    throw InputError(concat(setting, " must be one of ", choices, ", not '", name, "'"));
}

} // namespace astarscope::python
