#include "core/formats/images/grey_image.h"

#include "core/settings/setting.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace astarscope {
namespace {

constexpr int longestSide = 1'000'000; // Of libpng; OpenCV's own is a little more.

void checkSides(GridSize size)
{
    if (std::max(size.width, size.height) > longestSide)
        throw InputError(concat("an image of ", size, " is past the limit of ", groupDigits(longestSide),
                                " pixels a side"));
}

/// White is 1 or 255, and NaN is transparent.
cv::Mat withIntegerSamples(const cv::Mat_<float>& image, ImageHeader& header)
{
    if (std::any_of(image.begin(), image.end(), [](float sample) { return sample < 0 || sample > 255; }))
        throw InputError(concat("the TIFF image's samples are not brightnesses from 0 to 1 or 255; save it "
                                "as a NumPy array, and say what they mean with ",
                                optionName("values")));
    if (!cv::checkRange(image))
        std::transform(image.begin(), image.end(), std::back_inserter(header.opacity),
                       [](float sample) { return !std::isnan(sample); });
    cv::Mat integers;
    image.convertTo(integers, CV_16U, cv::countNonZero(image > 1) > 0 ? 257 : 65535);
    return integers;
}

cv::Mat decodeAsStored(std::string_view bytes, const ImageHeader& header)
{
    checkSides(header.size);
    cv::Mat image;
    try {
        image = cv::imdecode(
            {reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size())},
            cv::IMREAD_UNCHANGED);
    } catch (const cv::Exception& error) {
        throw InputError(concat("the ", header.format, " image cannot be decoded: ", error.err));
    }
    if (image.empty())
        throw InputError(concat("the ", header.format, " image is damaged or cut off: it does not hold the ",
                                header.size, " pixels that its header states"));
    return image;
}

cv::Mat decode(std::string_view bytes, ImageHeader& header)
{
    cv::Mat image = decodeAsStored(bytes, header);
    if (header.isFloat && image.channels() == 1)
        image = withIntegerSamples(image, header);
    if (image.depth() != CV_8U && image.depth() != CV_16U)
        throw InputError(
            concat("the ", header.format, " image's samples are not unsigned integers of up to 16 bits"));
    if (image.total() != static_cast<std::size_t>(header.size.cells()))
        throw InputError(concat("the ", header.format, " image is damaged: it states two different sizes"));
    if (header.isZeroWhite && image.depth() == CV_16U) // OpenCV has turned only fewer bits round.
        cv::bitwise_not(image, image);
    return image;
}

/// Swaps red and blue, between OpenCV's order and ours, and drops any alpha. Grey serves for all three.
cv::Mat withRedAndBlueSwapped(const cv::Mat& image)
{
    cv::Mat turned(image.size(), CV_MAKETYPE(image.depth(), Picture::channels));
    cv::mixChannels(image, turned,
                    image.channels() < 3 ? std::vector{0, 0, 0, 1, 0, 2} : std::vector{2, 0, 1, 1, 0, 2});
    return turned;
}

std::string encodeAsPng(const cv::Mat& image)
{
    checkSides({image.cols, image.rows});
    std::vector<std::uint8_t> png;
    if (!cv::imencode(".png", image, png, {cv::IMWRITE_PNG_COMPRESSION, image.channels() == 1 ? 6 : 1}))
        throw FileError("cannot build the PNG in memory");
    return {png.begin(), png.end()};
}

} // namespace

GreyImage::GreyImage(std::string_view bytes, ImageHeader header) : m_header(std::move(header))
{
    const std::string repaired = std::exchange(m_header.repaired, {});
    m_image = std::make_unique<cv::Mat>(decode(repaired.empty() ? bytes : repaired, m_header));
}

GreyImage::~GreyImage() = default;

void GreyImage::turnUpright()
{
    const int orientation = m_header.orientation();
    if (orientation < 2 || orientation > 8)
        return;
    cv::Mat& image = *m_image;
    if (orientation > 4)
        image = image.t();
    constexpr std::array mirrors{1, -1, 0}; // Left to right, both ways, and top to bottom.
    if (orientation != 5)
        cv::flip(image, image, mirrors.at((orientation - 2) % 4));
    m_wasTurned = true;
}

GridSize GreyImage::size() const
{
    return {m_image->cols, m_image->rows};
}

int GreyImage::white() const
{
    return m_header.white.value_or(m_image->depth() == CV_8U ? 255 : 65535);
}

bool GreyImage::hasAlpha() const
{
    return m_image->channels() % 2 == 0 && !m_header.hasPaddingForAlpha;
}

bool GreyImage::hasTransparency() const
{
    return hasAlpha() || m_header.transparentGrey || !m_header.opacity.empty();
}

double GreyImage::shareInColour() const
{
    const cv::Mat& image = *m_image;
    if (image.channels() < 3)
        return 0;
    std::int64_t coloured = 0;
    cv::Mat row;
    for (int y = 0; y < image.rows; ++y) {
        image.row(y).convertTo(row, CV_8U, 255.0 / white());
        for (int x = 0; x < image.cols; ++x) {
            const std::uint8_t* const pixel = row.ptr(0, x);
            const auto [least, most] = std::minmax({pixel[0], pixel[1], pixel[2]});
            coloured += most - least > 16 ? 1 : 0; // Less is a tint, as of scanned paper.
        }
    }
    return static_cast<double>(coloured) / size().cells();
}

std::string GreyImage::format() const
{
    return concat(m_header.format, ", ", m_header.isFloat ? "floats read as " : "", 8 * m_image->elemSize1(),
                  "-bit ", m_image->channels() < 3 ? "grey" : "colour",
                  hasTransparency() ? " with alpha" : "", m_wasTurned ? ", turned as its EXIF says" : "");
}

template <class Sample>
void GreyImage::readRow(int y, std::span<Pixel> row) const
{
    constexpr int largest = std::numeric_limits<Sample>::max();
    const int channels = m_image->channels();
    const bool usesAlpha = hasAlpha();
    const int white = m_header.white.value_or(largest);
    const int transparent = m_header.transparentGrey.value_or(-1);
    const auto* samples = m_image->ptr<Sample>(y);
    for (Pixel& pixel : row) {
        const int grey =
            channels < 3 ? samples[0] : (114 * samples[0] + 587 * samples[1] + 299 * samples[2] + 500) / 1000;
        pixel = {static_cast<std::uint16_t>(std::min(grey, white)),
                 usesAlpha ? samples[channels - 1] == largest : grey != transparent};
        samples += channels;
    }
    for (std::size_t x = 0; x < row.size() && !m_header.opacity.empty(); ++x)
        row[x].isOpaque = m_header.opacity.at(y * row.size() + x);
}

void GreyImage::forEachRow(const std::function<void(std::span<const Pixel>)>& visit) const
{
    std::vector<Pixel> row(size().width);
    for (int y = 0; y < size().height; ++y) {
        if (m_image->depth() == CV_8U)
            readRow<std::uint8_t>(y, row);
        else
            readRow<std::uint16_t>(y, row);
        visit(row);
    }
}

std::vector<std::int64_t> GreyImage::histogram() const
{
    std::vector<std::int64_t> counts(white() + 1);
    forEachRow([&](std::span<const Pixel> row) {
        for (const Pixel pixel : row)
            counts[pixel.grey] += pixel.isOpaque ? 1 : 0;
    });
    return counts;
}

std::vector<std::uint16_t> GreyImage::greys() const
{
    std::vector<std::uint16_t> values;
    values.reserve(size().cells());
    forEachRow([&](std::span<const Pixel> row) {
        for (const Pixel pixel : row)
            values.push_back(pixel.grey);
    });
    return values;
}

Picture GreyImage::picture() const
{
    cv::Mat bytes;
    withRedAndBlueSwapped(*m_image).convertTo(bytes, CV_8U, 255.0 / white());
    return {size(), {bytes.datastart, bytes.dataend}};
}

OccupancyMap GreyImage::toMap(const std::function<Cell(int)>& cellOf, Transparency transparency) const
{
    std::vector<Cell> cellOfGrey;
    for (int grey = 0; grey <= white(); ++grey)
        cellOfGrey.push_back(cellOf(grey));
    OccupancyMap map(size(), Cell::Unknown);
    auto next = map.cells.begin();
    forEachRow([&](std::span<const Pixel> row) {
        next = std::transform(row.begin(), row.end(), next, [&](Pixel pixel) {
            return pixel.isOpaque || transparency == Transparency::IsIgnored ? cellOfGrey[pixel.grey]
                                                                             : Cell::Unknown;
        });
    });
    return map;
}

NpyArray decodeImageNumbers(std::string_view bytes)
{
    ImageHeader header = readImageHeader(bytes);
    if (header.isFloat) {
        if (const cv::Mat image = decodeAsStored(bytes, header); image.channels() == 1)
            return {{image.rows, image.cols}, std::vector<float>(image.reshape(1, 1))};
    }
    GreyImage image(bytes, std::move(header));
    if (image.shareInColour() > 0)
        throw InputError(
            "the image is in colour, so its pixels are not numbers; save it in grey, or as an array");
    image.turnUpright();
    return {{image.size().height, image.size().width}, image.greys()};
}

std::string encodeGreyPng(GridSize size, const std::vector<std::uint8_t>& greys)
{
    return encodeAsPng(cv::Mat(greys).reshape(1, size.height));
}

std::string encodePng(const Picture& picture)
{
    return encodeAsPng(
        withRedAndBlueSwapped(cv::Mat(picture.rgb).reshape(Picture::channels, picture.size.height)));
}

} // namespace astarscope
