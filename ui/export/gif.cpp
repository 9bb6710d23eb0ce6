#include "ui/export/gif.h"

#include "core/base/errors.h"
#include "ui/common/task_group.h"
#include "ui/export/figure.h"

#include <QHash>

#include <gif_lib.h>

#include <algorithm>
#include <span>

namespace astarscope::ui {
namespace {

constexpr int frameCentiseconds = 8;
constexpr int lastFrameCentiseconds = 200;
constexpr int unchanged = 255; // The transparent index, which leaves a pixel as the frame before had it.

QHash<QRgb, std::int64_t> countColours(const std::vector<QImage>& frames, const TaskLink& link)
{
    QHash<QRgb, std::int64_t> counts;
    for (const QImage& frame : frames) {
        link.throwIfStopped();
        const std::span pixels(reinterpret_cast<const QRgb*>(frame.constBits()),
                               frame.sizeInBytes() / sizeof(QRgb));
        for (auto first = pixels.begin(); first != pixels.end();) {
            const auto end = std::find_if(first, pixels.end(), [&](QRgb colour) { return colour != *first; });
            counts[*first] += end - first;
            first = end;
        }
    }
    return counts;
}

std::int64_t squaredDistance(QRgb a, QRgb b)
{
    const auto square = [](std::int64_t value) { return value * value; };
    return square(qRed(a) - qRed(b)) + square(qGreen(a) - qGreen(b)) + square(qBlue(a) - qBlue(b));
}

/// Takes in turn the colour whose pixels are worst off without it. So a figure's flat colours are exact, and
/// a small mark keeps its hue, which the commonest colours alone would spend on the shades of large edges.
QList<QRgb> paletteOf(const QHash<QRgb, std::int64_t>& counts)
{
    std::vector<std::tuple<std::int64_t, QRgb, std::int64_t>> losses; // With their colours and counts.
    for (const auto& [colour, count] : counts.asKeyValueRange())
        losses.emplace_back(count * squaredDistance(qRgb(0, 0, 0), qRgb(255, 255, 255)), colour, count);
    QList<QRgb> palette;
    while (palette.size() < unchanged) {
        palette << std::get<QRgb>(std::ranges::max(losses));
        for (auto& [loss, colour, count] : losses)
            loss = std::min(loss, count * squaredDistance(colour, palette.back()));
    }
    return palette;
}

class GifEncoder {
public:
    GifEncoder(std::string& output, QSize size, QList<QRgb> table)
        : m_colours(std::move(table)), m_gif(EGifOpen(&output, append, nullptr), close)
    {
        std::vector<GifColorType> colours;
        for (const QRgb rgb : m_colours)
            colours.push_back({static_cast<GifByteType>(qRed(rgb)), static_cast<GifByteType>(qGreen(rgb)),
                               static_cast<GifByteType>(qBlue(rgb))});
        colours.emplace_back(); // For the transparent index.
        const auto count = static_cast<int>(colours.size());
        const ColorMapObject map{count, GifBitSize(count), false, colours.data()};
        require(m_gif ? GIF_OK : GIF_ERROR);
        EGifSetGifVersion(m_gif.get(), true);
        require(EGifPutScreenDesc(m_gif.get(), size.width(), size.height(), 8, 0, &map));

        constexpr std::string_view application = "NETSCAPE2.0";
        constexpr std::array<GifByteType, 3> loopForever{1, 0, 0};
        require(EGifPutExtensionLeader(m_gif.get(), APPLICATION_EXT_FUNC_CODE));
        require(EGifPutExtensionBlock(m_gif.get(), application.size(), application.data()));
        require(EGifPutExtensionBlock(m_gif.get(), loopForever.size(), loopForever.data()));
        require(EGifPutExtensionTrailer(m_gif.get()));
        require(EGifPutComment(m_gif.get(), figureMark));
    }

    void addFrame(const QImage& frame, int centiseconds)
    {
        const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, centiseconds, unchanged};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&timing, extension.data());
        require(EGifPutExtension(m_gif.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

        const QImage indexed = frame.convertToFormat(QImage::Format_Indexed8, m_colours);
        require(EGifPutImageDesc(m_gif.get(), 0, 0, indexed.width(), indexed.height(), false, nullptr));
        for (int y = 0; y < indexed.height(); ++y) {
            std::vector<GifPixelType> line(indexed.scanLine(y), indexed.scanLine(y) + indexed.width());
            if (!m_previous.isNull())
                std::transform(
                    line.begin(), line.end(), m_previous.constScanLine(y), line.begin(),
                    [](GifPixelType now, GifPixelType before) { return now == before ? unchanged : now; });
            require(EGifPutLine(m_gif.get(), line.data(), indexed.width()));
        }
        m_previous = indexed;
    }

private:
    static int append(GifFileType* gif, const GifByteType* bytes, int count)
    {
        static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
        return count;
    }

    static void close(GifFileType* gif) { EGifCloseFile(gif, nullptr); }

    static void require(int status)
    {
        if (status != GIF_OK)
            throw FileError("cannot encode the animation as a GIF");
    }

    QList<QRgb> m_colours;
    QImage m_previous;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_gif;
};

} // namespace

std::string encodeGif(const std::vector<QImage>& frames, const TaskLink& link)
{
    std::string bytes;
    {
        GifEncoder gif(bytes, frames.front().size(), paletteOf(countColours(frames, link)));
        for (const QImage& frame : frames) {
            link.throwIfStopped();
            gif.addFrame(frame, &frame == &frames.back() ? lastFrameCentiseconds : frameCentiseconds);
        }
    }
    return bytes;
}

} // namespace astarscope::ui
