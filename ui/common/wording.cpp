#include "ui/common/wording.h"

#include "core/profiler/line_timeline.h"
#include "core/records/run.h"

#include <QFile>

#include <cmath>

namespace astarscope::ui {

QString plainText(std::string_view utf8)
{
    QString text = QString::fromStdString(withoutControls(utf8));
    std::ranges::replace_if(
        text, [](QChar letter) { return letter.isNonCharacter(); }, u' ');
    return text;
}

QStringList textsOf(const std::vector<std::string>& utf8)
{
    QStringList texts;
    for (const std::string& each : utf8)
        texts << plainText(each);
    return texts;
}

QString capitalised(QString text)
{
    return text.replace(0, 1, text.left(1).toUpper());
}

std::string optionAsField(std::string_view key, std::string_view value)
{
    return concat("“", capitalised(textOf(key).replace('-', ' ')).toStdString(), "”",
                  value.empty() ? "" : " ", value);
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
