#include "base/srgb.h"

#include <loam/internal/srgb.h>

void loam_srgb_tables_init(loam_srgb_tables *tables) {
    for (int code = 0, light = 0; code < 256; code++) {
        tables->linear[code] = (uint16_t)lround(65535 * loam_srgb_to_linear(code / 255.0));
        double end = code < 255 ? 65535 * loam_srgb_to_linear((code + 0.5) / 255) : 65536;
        for (; light < end; light++)
            tables->encoded[light] = (uint8_t)code;
    }
}
