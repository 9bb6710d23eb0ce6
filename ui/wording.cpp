#include "ui/wording.h"

#include "core/runs/run.h"

#include <QFile>

namespace astarscope::ui {

QString plainText(std::string_view utf8)
{
    QString text = QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
    for (QChar& letter : text) {
        if (letter.category() == QChar::Other_Control || letter.isNonCharacter())
            letter = u' ';
    }
    return text;
}

QString capitalised(QString text)
{
    return text.replace(0, 1, text.left(1).toUpper());
}

QString toolTipOf(const QString& text)
{
    return "<p>" + text.toHtmlEscaped() + "</p>";
}

std::filesystem::path toPath(const QString& path)
{
    return QFile::encodeName(path).toStdString();
}

QString describePosition(const Run& run, std::int32_t position)
{
    const Stamp stamp = run.stampAt(position);
    return words(stamp.phase == Phase::Backward ? "backward step " : "step ", groupDigits(stamp.step));
}

} // namespace astarscope::ui
