#include "core/formats/arrays/npy.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/text_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace astarscope {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

std::uint64_t readLittleEndian(std::string_view bytes)
{
    const auto read = [&](auto value) -> std::uint64_t {
        std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    };
    switch (bytes.size()) { // Copying a length that is not constant would be a call for every value.
    case 1:
        return read(std::uint8_t{});
    case 2:
        return read(std::uint16_t{});
    case 4:
        return read(std::uint32_t{});
    default:
        return read(std::uint64_t{});
    }
}

[[noreturn]] void failAsCutOffInHeader()
{
    throw InputError("the array is cut off inside its header");
}

/// What follows a key and its colon in the header, which is a Python dictionary.
std::string_view valueOf(std::string_view header, std::string_view key)
{
    const auto colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos)
        throw InputError(concat("the NumPy header has no '", key, "'"));
    return trimmed(header.substr(colon + 1));
}

Shape parseShape(std::string_view text)
{
    const auto end = text.find(')');
    if (!text.starts_with('(') || end == std::string_view::npos)
        throw InputError("the NumPy header's shape is not a tuple");
    Shape shape;
    for (text = text.substr(1, end - 1); !trimmed(text).empty();) {
        const auto comma = std::min(text.find(','), text.size());
        std::string_view number = trimmed(text.substr(0, comma));
        if (number.ends_with('L')) // Python 2 wrote these.
            number.remove_suffix(1);
        const auto length = parseInteger(number);
        if (!length || *length < 0)
            throw InputError("the NumPy header's shape holds something other than lengths");
        if (constexpr std::size_t mostAxes = 64; shape.size() == mostAxes) // As in NumPy.
            throw InputError(concat("the NumPy header's shape has more than ", mostAxes, " axes"));
        shape.push_back(*length);
        text.remove_prefix(std::min(comma + 1, text.size()));
    }
    return shape;
}

bool isNumericType(std::string_view type)
{
    constexpr std::array known{"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"};
    return type.size() == 3 && std::string_view("<>|=").find(type.front()) != std::string_view::npos &&
           std::ranges::find(known, type.substr(1)) != known.end();
}

} // namespace

double halfToDouble(std::uint64_t bits)
{
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31)
        magnitude = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 != 0 ? -magnitude : magnitude;
}

NpyHeader::NpyHeader(std::string_view bytes)
{
    constexpr std::size_t lengthOffset = 8;
    if (!isNpy(bytes))
        throw InputError("this is not a NumPy .npy array");
    if (bytes.size() < lengthOffset + 4)
        failAsCutOffInHeader();
    const int version = static_cast<unsigned char>(bytes[magic.size()]);
    if (version < 1 || version > 3)
        throw InputError(concat("version ", version, " of the .npy format is not known"));

    const std::size_t textOffset = lengthOffset + (version == 1 ? 2 : 4);
    dataOffset = textOffset + readLittleEndian(bytes.substr(lengthOffset, textOffset - lengthOffset));
    if (dataOffset > bytes.size())
        failAsCutOffInHeader();
    const std::string_view text = bytes.substr(textOffset, dataOffset - textOffset);

    const std::string_view quoted = valueOf(text, "descr");
    const std::string_view type =
        quoted.empty() ? quoted : quoted.substr(1, quoted.find(quoted.front(), 1) - 1);
    if (!isNumericType(type))
        throw InputError(concat("the array's type ", excerpt(type), " is not boolean, integer or float"));
    isBigEndian = type[0] == '>';
    kind = type[1];
    itemBytes = type[2] - '0';
    isColumnMajor = valueOf(text, "fortran_order").starts_with("True");
    shape = parseShape(valueOf(text, "shape"));
}

std::int64_t NpyHeader::checkedSize(std::uint64_t fileBytes) const
{
    const auto present = static_cast<std::int64_t>((fileBytes - std::min(dataOffset, fileBytes)) / itemBytes);
    std::int64_t size = 1;
    bool overflows = false;
    for (const std::int64_t length : shape)
        overflows |= __builtin_mul_overflow(size, length, &size);
    if (overflows || size != present)
        throw InputError(concat("the array is ", overflows || size > present ? "cut off" : "too long",
                                ": its shape is ", toText(shape), ", but it holds ",
                                counted(present, "value")));
    return size;
}

std::string NpyHeader::typeName() const
{
    return kind == 'b' ? "bool" : concat(kind == 'f' ? "float" : kind == 'i' ? "int" : "uint", 8 * itemBytes);
}

bool isNpy(std::string_view bytes)
{
    return bytes.starts_with(magic);
}

NpyArray::NpyArray(std::string content)
    : m_content(std::move(content)), m_header(m_content), m_size(m_header.checkedSize(m_content.size()))
{
}

double NpyArray::operator[](std::int64_t index) const
{
    if (!m_header.isColumnMajor)
        return stored(index);
    std::int64_t position = 0;
    for (std::size_t axis = shape().size(); axis-- > 0;) {
        position = position * shape()[axis] + index % shape()[axis];
        index /= shape()[axis];
    }
    return stored(position);
}

double NpyArray::stored(std::int64_t position) const
{
    const std::size_t itemBytes = m_header.itemBytes;
    const auto unusedBits = static_cast<int>(64 - 8 * itemBytes);
    std::uint64_t bits =
        readLittleEndian({m_content.data() + m_header.dataOffset + position * itemBytes, itemBytes});
    if (m_header.isBigEndian)
        bits = __builtin_bswap64(bits) >> unusedBits;

    if (m_header.kind == 'i')
        return static_cast<double>(static_cast<std::int64_t>(bits << unusedBits) >> unusedBits);
    if (m_header.kind != 'f')
        return static_cast<double>(bits);
    if (itemBytes == 2)
        return halfToDouble(bits);
    return itemBytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                          : std::bit_cast<double>(bits);
}

std::string NpyArray::encode(const Shape& shape, char kind, std::size_t itemBytes, std::string_view data)
{
    constexpr std::size_t alignment = 64;
    constexpr std::size_t preambleBytes = 10;
    std::string header = concat("{'descr': '", itemBytes == 1 ? "|" : "<", std::string(1, kind), itemBytes,
                                "', 'fortran_order': False, 'shape': ", toText(shape), ", }");
    header.append(alignment - 1 - (preambleBytes + header.size()) % alignment, ' ').push_back('\n');
    const std::string versionAndLength{1, 0, static_cast<char>(header.size()),
                                       static_cast<char>(header.size() >> 8)};
    return concat(magic, versionAndLength, header, data);
}

std::string toText(const Shape& shape)
{
    return concat("(", joined(shape, ", "), shape.size() == 1 ? ",)" : ")");
}

} // namespace astarscope
