#include "core/formats/images/image_header.h"

#include <cstdio> // jpeglib.h needs it, and does not include it.
#include <memory>

#include <jpeglib.h>

#include <jerror.h> // It numbers its codes by the version that jpeglib.h defines.

// OpenCV fills what a JPEG lacks with grey and reports success. So libjpeg skims the file first, and here its
// warnings count.

namespace astarscope {
namespace {

[[noreturn]] void fail(j_common_ptr decoder)
{
    const auto& header = *static_cast<const ImageHeader*>(decoder->client_data);
    if (decoder->err->msg_code == JWRN_HIT_MARKER)
        header.failAsTooShort();
    if (decoder->err->msg_code == JWRN_EXTRANEOUS_DATA)
        header.failAsTooLong();
    std::string message(JMSG_LENGTH_MAX, '\0');
    decoder->err->format_message(decoder, message.data());
    throw InputError(concat("the JPEG image is damaged or cut off: ", message.c_str()));
}

void failIfPixelsAreLost(j_common_ptr decoder, int /*level*/)
{
    constexpr int usualPaddingBytes = 64; // Some cameras leave a few stray bytes before a marker.
    const int code = decoder->err->msg_code;
    const auto& details = decoder->err->msg_parm.i;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC ||
        (code == JWRN_EXTRANEOUS_DATA && details[0] > usualPaddingBytes && details[1] == JPEG_EOI))
        fail(decoder);
}

} // namespace

ImageHeader readJpegHeader(std::string_view bytes)
{
    ImageHeader header{.format = "JPEG", .isLossy = true};
    jpeg_error_mgr errors{};
    jpeg_decompress_struct decoder{.err = jpeg_std_error(&errors), .client_data = &header};
    errors.error_exit = fail;
    errors.emit_message = failIfPixelsAreLost;
    jpeg_create_decompress(&decoder);
    const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&decoder,
                                                                                    jpeg_destroy_decompress);
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&decoder, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&decoder, TRUE);
    for (auto* marker = decoder.marker_list; marker && !header.exif.starts_with("Exif");
         marker = marker->next)
        header.exif.assign(reinterpret_cast<const char*>(marker->data), marker->data_length);
    header.size = checkedGridSize(decoder.image_width, decoder.image_height);

    decoder.scale_denom = 8;
    jpeg_start_decompress(&decoder);
    std::vector<JSAMPLE> row(std::size_t{decoder.output_width} * decoder.output_components);
    for (JSAMPROW start = row.data(); decoder.output_scanline < decoder.output_height;)
        jpeg_read_scanlines(&decoder, &start, 1);
    jpeg_finish_decompress(&decoder);
    return header;
}

} // namespace astarscope
