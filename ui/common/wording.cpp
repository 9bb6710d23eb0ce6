#include "ui/common/wording.h"

#include "core/runs/profiles/line_timeline.h"
#include "core/runs/run.h"

#include <QFile>
#include <QRegularExpression>

#include <cmath>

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

QString withoutFlags(QString message)
{
    static const QRegularExpression aside(R"( \(--[a-z][^)]*\))");
    static const QRegularExpression flag(R"((?<=^| )--([a-z][a-z-]*)(?![\w-]|\.\w))");
    message.remove(aside);
    for (auto match = flag.match(message); match.hasMatch(); match = flag.match(message)) {
        const QString name = capitalised(match.captured(1).replace('-', ' '));
        message.replace(match.capturedStart(), match.capturedLength(), "“" + name + "”");
    }
    return message;
}

QString toolTipOf(const QString& text)
{
    return "<p>" + text.toHtmlEscaped() + "</p>";
}

std::filesystem::path toPath(const QString& path)
{
    return QFile::encodeName(path).toStdString();
}

QString fromPath(const std::filesystem::path& path)
{
    return QFile::decodeName(path.c_str());
}

QString withoutMnemonics(QString text)
{
    return text.replace("&", "&&");
}

QString roughly(double value)
{
    const bool isLong = std::abs(value) >= 1000 && std::abs(value) < 1e9;
    return isLong ? textOf(groupDigits(std::llround(value))) : QString::number(value, 'g', 4);
}

QString signedBytes(double bytes)
{
    if (std::abs(bytes) < 100 && bytes != std::round(bytes))
        return textOf(bytes < 0 ? "−" : "+", withDecimals(std::abs(bytes), 2), " B");
    return textOf(bytes < 0 ? "−" : "+", formatBytes(std::llround(std::abs(bytes))));
}

QString describePosition(const Run& run, std::int32_t position)
{
    if (run.lines())
        return textOf(run.lines()->describe(position));
    const Stamp stamp = run.stampAt(position);
    if (stamp.phase == Phase::EncoderBackward)
        return "encoder backward";
    return textOf(stamp.phase == Phase::Backward ? "backward step " : "step ", groupDigits(stamp.step));
}

} // namespace astarscope::ui
