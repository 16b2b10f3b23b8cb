/* The table of image formats. */
#include "image/codec.h"

static const io_codec *const codecs[] = {
    [LOAM_FORMAT_PNG] = &loam_io_png,   [LOAM_FORMAT_TIFF] = &loam_io_tiff,
    [LOAM_FORMAT_EXR] = &loam_io_exr,   [LOAM_FORMAT_JPEG] = &loam_io_jpeg,
    [LOAM_FORMAT_DDS] = &loam_io_dds,   [LOAM_FORMAT_KTX2] = &loam_io_ktx2,
    [LOAM_FORMAT_TGA] = &loam_io_tga,   [LOAM_FORMAT_BMP] = &loam_io_bmp,
    [LOAM_FORMAT_WEBP] = &loam_io_webp,
};

const io_codec *loam_io_codec(loam_format format) {
    return (unsigned)format < LOAM_COUNT(codecs) ? codecs[format] : NULL;
}

const char *loam_format_name(loam_format format) {
    return loam_io_codec(format) ? codecs[format]->name : NULL;
}

const char *loam_format_extension(loam_format format) {
    return loam_io_codec(format) ? codecs[format]->extensions[0] : NULL;
}

loam_format loam_format_find(const char *name) {
    for (int format = 1; format < LOAM_COUNT(codecs); format++)
        for (const char *const *extension = codecs[format]->extensions; *extension; extension++)
            if (loam_io_same_word(name, *extension))
                return (loam_format)format;
    return LOAM_FORMAT_AUTO;
}

bool loam_format_readable(loam_format format) {
    return loam_io_codec(format) && codecs[format]->decode;
}

bool loam_format_writable(loam_format format) {
    return loam_io_codec(format) && codecs[format]->encoder;
}

loam_format loam_io_format_of(const io_input *input) {
    uint8_t head[4];
    if (loam_io_input_read(input, 0, head, sizeof head, NULL) != LOAM_OK)
        return LOAM_FORMAT_AUTO;
    for (int format = 1; format < LOAM_COUNT(codecs); format++)
        if (codecs[format]->recognise && codecs[format]->recognise(head))
            return (loam_format)format;
    loam_format named = loam_format_find(loam_path_extension(input->path));
    return named != LOAM_FORMAT_AUTO && !codecs[named]->recognise ? named : LOAM_FORMAT_AUTO;
}
