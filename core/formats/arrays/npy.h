#pragma once

#include "core/base/grid.h"

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace astarscope {

using Shape = std::vector<std::int64_t>;

/// What the start of a .npy file says of the rest.
struct NpyHeader {
    /// NumPy itself reads no longer header.
    static constexpr std::size_t mostBytes = 10'012;

    Shape shape;
    char kind = 0; ///< 'b', 'i', 'u' or 'f'.
    std::size_t itemBytes = 0;
    bool isBigEndian = false;
    bool isColumnMajor = false;
    std::size_t dataOffset = 0;

    /// Throws InputError unless `bytes` start with the header of an array of booleans, integers or floats.
    explicit NpyHeader(std::string_view bytes);

    /// The number of values. Throws InputError unless a file of this length holds just that many.
    std::int64_t checkedSize(std::uint64_t fileBytes) const;

    std::string typeName() const; ///< "float32"
};

/// From the bits of a float16.
double halfToDouble(std::uint64_t bits);

bool isNpy(std::string_view bytes);

/// A numeric array in NumPy's .npy format, which it keeps as it came.
class NpyArray {
public:
    /// Throws InputError unless `content` is a whole array of booleans, integers or floats.
    explicit NpyArray(std::string content);

    template <class T>
    NpyArray(const Shape& shape, const std::vector<T>& values)
        : NpyArray(encode(shape,
                          std::is_floating_point_v<T> ? 'f'
                          : std::is_signed_v<T>       ? 'i'
                                                      : 'u',
                          sizeof(T),
                          {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}))
    {
    }

    const std::string& content() const { return m_content; }
    const Shape& shape() const { return m_header.shape; }
    std::int64_t size() const { return m_size; }

    /// The value at an index in row-major order, whatever the order in the file.
    double operator[](std::int64_t index) const;

    /// The value at a position in the file's own order, which is quicker where the order does not matter.
    double stored(std::int64_t position) const;

    template <class T>
    std::vector<T> values() const
    {
        std::vector<T> converted(m_size);
        for (std::int64_t i = 0; i < m_size; ++i)
            converted[i] = static_cast<T>((*this)[i]);
        return converted;
    }

private:
    static std::string encode(const Shape& shape, char kind, std::size_t itemBytes, std::string_view data);

    std::string m_content;
    NpyHeader m_header;
    std::int64_t m_size;
};

/// The largest array that is read: a map of doubles at the limit, and its header.
constexpr std::uint64_t mostNpyBytes = 8 * maxMapCells + 65'536;

std::string toText(const Shape& shape); ///< "(200, 400)"

} // namespace astarscope
