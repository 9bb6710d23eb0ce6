#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/images/image_header.h"

#include <tiffio.h>

#include <algorithm>
#include <memory>

// OpenCV passes over strips that are too short, drops the alpha of a grey TIFF, and at 16 bits ignores that
// 0 may be white. So libtiff reads the file first.

namespace astarscope {
namespace {

/// A file in memory, as libtiff asks for one.
struct MemoryFile {
    std::string_view bytes;
    toff_t position = 0;

    static MemoryFile& of(thandle_t handle) { return *static_cast<MemoryFile*>(handle); }

    static tmsize_t read(thandle_t handle, void* buffer, tmsize_t length)
    {
        MemoryFile& file = of(handle);
        const std::size_t count = file.bytes.copy(static_cast<char*>(buffer), length,
                                                  std::min<toff_t>(file.position, file.bytes.size()));
        file.position += count;
        return static_cast<tmsize_t>(count);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence)
    {
        MemoryFile& file = of(handle);
        file.position = offset + (whence == SEEK_CUR   ? file.position
                                  : whence == SEEK_END ? file.bytes.size()
                                                       : 0);
        return file.position;
    }
};

class TiffCheck {
public:
    explicit TiffCheck(std::string_view bytes) : m_file{bytes}
    {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        const auto keepQuiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepQuiet, nullptr);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepQuiet, nullptr);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), mostPieceBytes);
        m_tiff.reset(TIFFClientOpenExt(
            "image", "rc", &m_file, MemoryFile::read,
            [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, MemoryFile::seek,
            [](thandle_t) { return 0; },
            [](thandle_t file) -> toff_t { return MemoryFile::of(file).bytes.size(); }, nullptr, nullptr,
            options.get()));
        if (!m_tiff)
            throw InputError("the TIFF image is damaged or cut off");
    }
    TiffCheck(const TiffCheck&) = delete;
    TiffCheck& operator=(const TiffCheck&) = delete;
    ~TiffCheck() = default;

    ImageHeader run()
    {
        m_header.size = checkedGridSize(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                        field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
        if (field(TIFFTAG_BITSPERSAMPLE) > 16 || field(TIFFTAG_SAMPLESPERPIXEL) > 4)
            throw InputError(
                "the TIFF image has more than 4 channels or 16 bits; save it as a PNG or a NumPy array");
        if (TIFFIsCODECConfigured(field(TIFFTAG_COMPRESSION)) == 0)
            throw InputError("the TIFF image's compression is not known; save it as a PNG");
        m_header.isLossy = field(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
        m_header.isZeroWhite = field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE;
        m_isGreyWithAlpha = field(TIFFTAG_SAMPLESPERPIXEL) == 2;
        if (m_isGreyWithAlpha &&
            (isTiled() || field(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG ||
             field(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT || field(TIFFTAG_BITSPERSAMPLE) % 8 != 0))
            throw InputError(
                "the alpha of a tiled, planar or turned grey TIFF is not read; save it as a PNG");
        readPieces();
        return std::move(m_header);
    }

private:
    static constexpr tmsize_t mostPieceBytes = 8 * maxMapCells;

    template <class Value = std::uint16_t>
    Value field(std::uint32_t tag) const
    {
        Value value = 0;
        TIFFGetFieldDefaulted(m_tiff.get(), tag, &value);
        return value;
    }

    bool isTiled() const { return TIFFIsTiled(m_tiff.get()) != 0; }

    /// A piece is a strip or a tile.
    void readPieces()
    {
        TIFF* const tiff = m_tiff.get();
        const tmsize_t pieceBytes = isTiled() ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
        const std::int64_t pieces = isTiled() ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
        if (pieceBytes <= 0 || pieces > 2 * mostPieceBytes / pieceBytes || pieceBytes > mostPieceBytes)
            throw InputError("the TIFF image is damaged: its strips or tiles do not fit its size");
        const std::unique_ptr<void, decltype(&_TIFFfree)> buffer(_TIFFmalloc(pieceBytes), _TIFFfree);
        if (!buffer)
            throw std::bad_alloc();
        for (std::uint32_t piece = 0; piece < pieces; ++piece) {
            const tmsize_t length = (isTiled() ? TIFFReadEncodedTile
                                               : TIFFReadEncodedStrip)(tiff, piece, buffer.get(), pieceBytes);
            if (length < 0 || TIFFGetStrileByteCount(tiff, piece) == 0)
                m_header.failAsTooShort();
            if (m_isGreyWithAlpha)
                noteOpacity({static_cast<const char*>(buffer.get()), static_cast<std::size_t>(length)});
        }
        if (field(TIFFTAG_COMPRESSION) == COMPRESSION_NONE && pieces == 1 && !isTiled() &&
            TIFFGetStrileByteCount(tiff, 0) >=
                static_cast<std::uint64_t>(pieceBytes + TIFFScanlineSize(tiff)) &&
            field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP) == static_cast<std::uint32_t>(m_header.size.height))
            m_header.failAsTooLong();
    }

    void noteOpacity(std::string_view pixels)
    {
        const std::size_t sampleBytes = field(TIFFTAG_BITSPERSAMPLE) / 8;
        for (std::size_t alpha = sampleBytes; alpha < pixels.size(); alpha += 2 * sampleBytes)
            m_header.opacity.push_back(pixels.substr(alpha, sampleBytes).find_first_not_of('\xff') ==
                                       std::string_view::npos);
    }

    MemoryFile m_file;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff{nullptr, TIFFClose};
    ImageHeader m_header{.format = "TIFF"};
    bool m_isGreyWithAlpha = false;
};

} // namespace

ImageHeader readTiffHeader(std::string_view bytes)
{
    return TiffCheck(bytes).run();
}

} // namespace astarscope
