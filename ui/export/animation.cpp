#include "ui/export/animation.h"

#include "ui/map/map_picture.h"
#include "ui/palette.h"

#include <QPainter>

#include <gif_lib.h>

#include <algorithm>

namespace astarscope::ui {
namespace {

constexpr int mostFrames = 60;
constexpr int frameCentiseconds = 7;
constexpr int lastFrameCentiseconds = 150;

/// The map's colours and the halfway mix of each pair, which is enough for smooth edges.
QList<QRgb> animationColours()
{
    const QList<QRgb> pure{colours::freeCell, colours::wall,     colours::unknownCell,
                           colours::history,  colours::frontier, colours::path,
                           colours::start,    colours::goal,     qRgb(0, 0, 0)};
    QList<QRgb> table;
    for (qsizetype a = 0; a < pure.size(); ++a) {
        for (qsizetype b = a; b < pure.size(); ++b)
            table << qRgb((qRed(pure[a]) + qRed(pure[b])) / 2, (qGreen(pure[a]) + qGreen(pure[b])) / 2,
                          (qBlue(pure[a]) + qBlue(pure[b])) / 2);
    }
    table.resize(64, table.front()); // GIF takes powers of two.
    return table;
}

class GifEncoder {
public:
    GifEncoder(std::string& output, QSize size) : m_gif(EGifOpen(&output, append, nullptr), close)
    {
        std::vector<GifColorType> colours;
        for (const QRgb rgb : m_colours)
            colours.push_back({static_cast<GifByteType>(qRed(rgb)), static_cast<GifByteType>(qGreen(rgb)),
                               static_cast<GifByteType>(qBlue(rgb))});
        const auto count = static_cast<int>(colours.size());
        const ColorMapObject table{count, GifBitSize(count), false, colours.data()};
        require(m_gif ? GIF_OK : GIF_ERROR);
        EGifSetGifVersion(m_gif.get(), true);
        require(EGifPutScreenDesc(m_gif.get(), size.width(), size.height(), 8, 0, &table));

        constexpr std::string_view application = "NETSCAPE2.0";
        constexpr std::array<GifByteType, 3> loopForever{1, 0, 0};
        require(EGifPutExtensionLeader(m_gif.get(), APPLICATION_EXT_FUNC_CODE));
        require(EGifPutExtensionBlock(m_gif.get(), application.size(), application.data()));
        require(EGifPutExtensionBlock(m_gif.get(), loopForever.size(), loopForever.data()));
        require(EGifPutExtensionTrailer(m_gif.get()));
    }

    void addFrame(const QImage& frame, int centiseconds)
    {
        const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&timing, extension.data());
        require(EGifPutExtension(m_gif.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

        QImage indexed = frame.convertToFormat(QImage::Format_Indexed8, m_colours);
        require(EGifPutImageDesc(m_gif.get(), 0, 0, indexed.width(), indexed.height(), false, nullptr));
        for (int y = 0; y < indexed.height(); ++y)
            require(EGifPutLine(m_gif.get(), indexed.scanLine(y), indexed.width()));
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

    QList<QRgb> m_colours = animationColours();
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_gif;
};

} // namespace

std::string animateSearch(const SearchReplay& search)
{
    constexpr int margin = 10;
    const QRectF place(QPointF(margin, margin), MapPicture::of(search, 0).fit({0, 0, 800, 800}, 1).size());
    QImage frame(place.size().toSize().grownBy({margin, margin, margin, margin}), QImage::Format_RGB32);

    std::string bytes;
    {
        GifEncoder gif(bytes, frame.size());
        const int frames = std::clamp(search.steps(), 1, mostFrames);
        for (int index = 1; index <= frames; ++index) {
            frame.fill(Qt::white);
            QPainter painter(&frame);
            MapPicture::of(search, static_cast<std::int32_t>(std::int64_t{search.steps()} * index / frames))
                .paint(painter, place, 1);
            painter.end();
            gif.addFrame(frame, index == frames ? lastFrameCentiseconds : frameCentiseconds);
        }
    }
    return bytes;
}

} // namespace astarscope::ui
