#pragma once

#include "core/formats/arrays/npy.h"
#include "core/formats/images/image_header.h"
#include "core/maps/occupancy_map.h"

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace cv {
class Mat;
}

namespace astarscope {

/// A decoded image, seen as greys unless its picture() is asked for. This is all that the project asks of
/// OpenCV.
class GreyImage {
public:
    struct Pixel {
        std::uint16_t grey;
        bool isOpaque;
    };

    enum class Transparency { IsUnknown, IsIgnored };

    /// Throws InputError.
    explicit GreyImage(std::string_view bytes) : GreyImage(bytes, readImageHeader(bytes)) {}
    GreyImage(std::string_view bytes, ImageHeader header);
    GreyImage(const GreyImage&) = delete;
    GreyImage& operator=(const GreyImage&) = delete;
    ~GreyImage();

    /// As its EXIF says, and as viewers show it.
    void turnUpright();

    GridSize size() const;
    int white() const;
    bool isLossy() const { return m_header.isLossy; }
    bool hasTransparency() const;
    double shareInColour() const; ///< Of the pixels, from 0 to 1.
    std::string format() const;   ///< "PNG, 8-bit grey"

    /// From the top.
    void forEachRow(const std::function<void(std::span<const Pixel>)>& visit) const;

    /// How many opaque pixels have each grey, from 0 to white.
    std::vector<std::int64_t> histogram() const;

    std::vector<std::uint16_t> greys() const; ///< Row by row, whether opaque or not.
    /// With 8 bits a colour, and without its alpha.
    Picture picture() const;

    OccupancyMap toMap(const std::function<Cell(int grey)>& cellOf,
                       Transparency transparency = Transparency::IsUnknown) const;

private:
    bool hasAlpha() const;
    template <class Sample>
    void readRow(int y, std::span<Pixel> row) const;

    ImageHeader m_header;
    std::unique_ptr<cv::Mat> m_image;
    bool m_wasTurned = false;
};

/// The numbers that the pixels of a grey image hold, upright. Throws InputError for an image in colour.
NpyArray decodeImageNumbers(std::string_view bytes);

// These throw InputError for a side that is too long.
std::string encodeGreyPng(GridSize size, const std::vector<std::uint8_t>& greys);
std::string encodePng(const Picture& picture);

} // namespace astarscope
