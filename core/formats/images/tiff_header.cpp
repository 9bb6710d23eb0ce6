#include "core/formats/images/image_header.h"

#include <tiffio.h>
#include <tiffio.hxx>

#include <memory>
#include <sstream>

// OpenCV passes over strips that are too short, drops the alpha of a grey TIFF, and at 16 bits ignores that
// 0 may be white. So libtiff reads the file first.

namespace astarscope {
namespace {

template <class Value = std::uint16_t>
Value field(TIFF* tiff, std::uint32_t tag)
{
    Value value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/// A piece is a strip or a tile.
void readPieces(TIFF* tiff, ImageHeader& header)
{
    constexpr tmsize_t mostBytes = 16 * maxMapCells;
    const bool isTiled = TIFFIsTiled(tiff) != 0;
    const bool isGreyWithAlpha = field(tiff, TIFFTAG_SAMPLESPERPIXEL) == 2;
    const int bits = field(tiff, TIFFTAG_BITSPERSAMPLE);
    if (isGreyWithAlpha && (isTiled || field(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG ||
                            field(tiff, TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT || bits % 8 != 0))
        throw InputError("the alpha of a tiled, planar or turned grey TIFF is not read; save it as a PNG");
    const tmsize_t pieceBytes = isTiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    const std::int64_t pieces = isTiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    if (pieceBytes <= 0 || pieces > mostBytes / pieceBytes)
        throw InputError("the TIFF image is damaged: its strips or tiles do not fit its size");

    // NOLINTNEXTLINE(modernize-avoid-c-arrays): unlike a vector, this costs nothing if the header lies.
    const auto buffer = std::make_unique_for_overwrite<char[]>(pieceBytes);
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
        const tmsize_t length =
            (isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, piece, buffer.get(), pieceBytes);
        if (length < 0 || TIFFGetStrileByteCount(tiff, piece) == 0)
            header.failAsTooShort();
        for (tmsize_t alpha = bits / 8; isGreyWithAlpha && alpha < length; alpha += bits / 4)
            header.opacity.push_back(buffer[alpha] == '\xff' && buffer[alpha + bits / 8 - 1] == '\xff');
    }
    if (field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE && pieces == 1 && !isTiled &&
        TIFFGetStrileByteCount(tiff, 0) >= pieceBytes + TIFFScanlineSize64(tiff) &&
        field<std::int32_t>(tiff, TIFFTAG_ROWSPERSTRIP) == header.size.height)
        header.failAsTooLong();
}

} // namespace

ImageHeader readTiffHeader(std::string_view bytes)
{
    [[maybe_unused]] static const std::pair silenced{TIFFSetErrorHandler(nullptr),
                                                     TIFFSetWarningHandler(nullptr)};
    std::istringstream stream{std::string(bytes)};
    const std::unique_ptr<TIFF, void (*)(TIFF*)> owner(TIFFStreamOpen("image", &stream), TIFFClose);
    TIFF* const tiff = owner.get();
    if (!tiff)
        throw InputError("the TIFF image is damaged or cut off");
    ImageHeader header{"TIFF", checkedGridSize(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                                               field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH))};
    const int channels = field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    header.isFloat = field(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP && channels == 1;
    if (field(tiff, TIFFTAG_BITSPERSAMPLE) > (header.isFloat ? 64 : 16) || channels > 4)
        throw InputError("the TIFF image has more than 4 channels, or more than 16 bits without being one "
                         "channel of floats; save it as a PNG or a NumPy array");
    if (TIFFIsCODECConfigured(field(tiff, TIFFTAG_COMPRESSION)) == 0)
        throw InputError("the TIFF image's compression is not known; save it as a PNG");
    header.isLossy = field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    header.isZeroWhite = field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE;
    readPieces(tiff, header);
    return header;
}

} // namespace astarscope
