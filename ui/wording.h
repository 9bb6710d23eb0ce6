#pragma once

#include "core/base/text.h"

#include <QString>

#include <filesystem>

namespace astarscope {
class Run;
}

namespace astarscope::ui {

/// Control characters, which a file's name may hold and XML may not, become spaces.
QString plainText(std::string_view utf8);

template <class... Parts>
QString words(const Parts&... parts)
{
    return plainText(concat(parts...));
}

QString capitalised(QString text);

/// Qt guesses whether a tooltip is HTML, so this escapes the text and says that it is. It also wraps then.
QString toolTipOf(const QString& text);

std::filesystem::path toPath(const QString& path);

/// "step 740", or "backward step 12".
QString describePosition(const Run& run, std::int32_t position);

} // namespace astarscope::ui
