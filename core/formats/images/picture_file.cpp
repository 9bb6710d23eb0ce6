#include "core/formats/images/picture_file.h"

#include "core/base/text.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/images/image_header.h"
#include "core/formats/map_file.h"
#include "core/storage/input_file.h"

namespace astarscope {
namespace {

constexpr std::int64_t mostStackBytes = std::int64_t{4} << 30;

GridSize pictureSizeIn(const NpyHeader& header)
{
    const Shape& shape = header.shape;
    if (shape.size() < 3 || shape.size() > 4 || shape.back() != Picture::channels || shape.front() == 0)
        throw InputError(
            concat("an array of shape ", toText(shape),
                   " holds no picture, which is (rows, columns, 3), or (count, rows, columns, 3)"));
    if (header.typeName() != "uint8" || header.isColumnMajor)
        throw InputError(concat("pictures are arrays of uint8 in C order, and this one is of ",
                                header.typeName(), header.isColumnMajor ? " in Fortran order" : ""));
    return checkedGridSize(shape[shape.size() - 2], shape[shape.size() - 3]);
}

/// `bytes` are the array's first, and `rest` has any others. So a stack is never in memory twice.
Pictures takePictures(std::string bytes, InputFile* rest)
{
    const NpyHeader header(bytes);
    const GridSize size = pictureSizeIn(header);
    const std::int64_t total = header.checkedSize(rest ? rest->size() : bytes.size());
    if (total > mostStackBytes)
        throw InputError(concat("its ", formatBytes(total), " of pictures are past the limit of ",
                                formatBytes(mostStackBytes)));
    const std::size_t each = std::size_t{Picture::channels} * size.cells();
    Pictures pictures(total / each);
    bytes.erase(0, header.dataOffset);
    for (std::shared_ptr<const Picture>& picture : pictures) {
        while (bytes.size() < each) {
            if (!rest || rest->readInto(bytes, each - bytes.size()) == 0)
                throw InputError("the array is cut off");
        }
        picture = std::make_shared<const Picture>(Picture{size, {bytes.data(), bytes.data() + each}});
        bytes.erase(0, each);
    }
    return pictures;
}

} // namespace

Pictures readPictures(const std::filesystem::path& path)
{
    return namingFile(path, [&]() -> Pictures {
        InputFile file(path);
        std::string start;
        file.readInto(start, NpyHeader::mostBytes);
        if (isNpy(start))
            return takePictures(std::move(start), &file);
        if (!isImage(start))
            throw InputError(
                "a picture is wanted here, and this is neither an image nor a .npy array of colours");
        GreyImage image(readFile(path, mostMapFileBytes));
        image.turnUpright();
        return {std::make_shared<const Picture>(image.picture())};
    });
}

bool showsPicture(const std::filesystem::path& path)
{
    return isFile(path) && isImage(readFileStart(path, 4096)) && !readPictures(path).front()->looksLikeMap();
}

Pictures decodePictures(std::string bytes)
{
    return takePictures(std::move(bytes), nullptr);
}

} // namespace astarscope
