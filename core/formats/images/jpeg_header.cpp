#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/images/image_header.h"

#include <array>
#include <csetjmp>
#include <cstdio> // jpeglib.h needs it, and does not include it.

#include <jerror.h>
#include <jpeglib.h>

// OpenCV fills what a JPEG lacks with grey and reports success. So libjpeg reads the file first, at an
// eighth of its size, and here its warnings count.

namespace astarscope {
namespace {

class JpegCheck {
public:
    JpegCheck()
    {
        m_decoder.err = jpeg_std_error(&m_errors);
        m_decoder.client_data = this;
        m_errors.error_exit = leave;
        m_errors.emit_message = [](j_common_ptr decoder, int level) {
            if (level < 0 && losesPixels(*decoder->err))
                leave(decoder);
        };
    }
    JpegCheck(const JpegCheck&) = delete;
    JpegCheck& operator=(const JpegCheck&) = delete;
    ~JpegCheck() { jpeg_destroy_decompress(&m_decoder); }

    ImageHeader run(std::string_view bytes)
    {
        if (setjmp(m_exit) != 0)
            fail();
        jpeg_create_decompress(&m_decoder);
        jpeg_mem_src(&m_decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_read_header(&m_decoder, TRUE);
        m_header.size = checkedGridSize(m_decoder.image_width, m_decoder.image_height);

        m_decoder.scale_denom = 8;
        jpeg_start_decompress(&m_decoder);
        JSAMPARRAY row = m_decoder.mem->alloc_sarray(common(), JPOOL_IMAGE,
                                                     m_decoder.output_width * m_decoder.output_components, 1);
        while (m_decoder.output_scanline < m_decoder.output_height)
            jpeg_read_scanlines(&m_decoder, row, 1);
        jpeg_finish_decompress(&m_decoder);
        return m_header;
    }

private:
    static bool losesPixels(const jpeg_error_mgr& warning)
    {
        constexpr int usualPaddingBytes = 64; // Some cameras leave a few stray bytes before a marker.
        const int code = warning.msg_code;
        return code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
               code == JWRN_MUST_RESYNC ||
               (code == JWRN_EXTRANEOUS_DATA && warning.msg_parm.i[0] > usualPaddingBytes &&
                warning.msg_parm.i[1] == JPEG_EOI);
    }

    /// An exception cannot safely pass through libjpeg's C.
    [[noreturn]] static void leave(j_common_ptr decoder)
    {
        std::longjmp(static_cast<JpegCheck*>(decoder->client_data)->m_exit, 1);
    }

    [[noreturn]] void fail()
    {
        if (m_errors.msg_code == JWRN_JPEG_EOF)
            throw InputError("the JPEG image is cut off");
        if (m_errors.msg_code == JWRN_HIT_MARKER)
            m_header.failAsTooShort();
        if (m_errors.msg_code == JWRN_EXTRANEOUS_DATA)
            m_header.failAsTooLong();
        std::array<char, JMSG_LENGTH_MAX> message{};
        m_errors.format_message(common(), message.data());
        throw InputError(concat("the JPEG image is damaged: ", message.data()));
    }

    j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&m_decoder); }

    jpeg_decompress_struct m_decoder{};
    jpeg_error_mgr m_errors{};
    std::jmp_buf m_exit{};
    ImageHeader m_header{.format = "JPEG", .isLossy = true};
};

} // namespace

ImageHeader readJpegHeader(std::string_view bytes)
{
    return JpegCheck().run(bytes);
}

} // namespace astarscope
