#pragma once

#include "core/base/text.h"

#include <QStringList>

#include <filesystem>

namespace astarscope {
class Run;
}

namespace astarscope::ui {

/// Control characters, which a file's name may hold and XML may not, become spaces.
QString plainText(std::string_view utf8);

template <class... Parts>
QString textOf(const Parts&... parts)
{
    return plainText(concat(parts...));
}

QStringList textsOf(const std::vector<std::string>& utf8);

QString capitalised(QString text);

/// How the window's messages name an option: as its field does.
std::string optionAsField(std::string_view key, std::string_view value);

/// Qt guesses whether a tooltip is HTML, so this escapes the text and says that it is. It also wraps then.
QString toolTipOf(const QString& text);

std::filesystem::path toPath(const QString& path);
QString fromPath(const std::filesystem::path& path);

/// For a menu, a tab or a button, which would take a single & for a shortcut.
QString withoutMnemonics(QString text);

/// To four significant digits, or to the unit if it has more before the point.
QString roughly(double value);

/// "+313 KiB"
QString signedBytes(double bytes);

/// "step 740", "backward step 12", or "encoder backward".
QString describePosition(const Run& run, std::int32_t position);

} // namespace astarscope::ui
