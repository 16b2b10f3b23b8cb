/* The stand-alone blend, and the texture that it reads. */
#include "base/image.h"
#include "kernels/operators.h"
#include "material/material.h"

#include <loam/settle.h>

#include <string.h>

typedef struct vec2 {
    float x, y;
} vec2;

/* clang-format off */
#include "kernels/subset_begin.inc"
#include "material/settle.inc"
#include "kernels/subset_end.inc"
/* clang-format on */

float loam_settle(const float rank[2], float weight) {
    return settle((vec2){rank[0], rank[1]}, weight);
}

static void encode_ranks(const loam_image *color, bool ranked, const loam_image *ranks) {
    for (int y = 0; y < color->height; y++) {
        for (int x = 0; x < color->width; x++) {
            /* The material's ranks are 0 at 128 and these at 127.5: every second one steps down. */
            int red = LOAM_MAX(((const uint8_t *)loam_image_at(color, x, y))[3] - ((x ^ y) & 1), 0);
            float z = (float)red * (6.0f / 255) - 3, square = ranked ? z * z : 1;
            const uint8_t texel[4] = {(uint8_t)red, (uint8_t)lrintf(square * (255.0f / 9)), 0, 255};
            memcpy(loam_image_at(ranks, x, y), texel, (size_t)ranks->channels);
        }
    }
}

loam_status loam_material_ranks(const loam_material *material, const loam_image *image,
                                loam_error *error) {
    if (!material || !image || !image->pixels)
        return loam_invalid(error, "loam_material_ranks needs a material and an image with pixels");
    int width = material->info.width, height = material->info.height;
    loam_image ranks = *image;
    LOAM_TRY(loam_image_check(&ranks, "the image", error));
    if (ranks.width != width || ranks.height != height || ranks.channels < 3 ||
        ranks.type != LOAM_U8)
        return loam_invalid(error, "the image must be %d x %d, with 3 or 4 channels of 8 bits",
                            width, height);
    void *texels = loam_allocate_zeroed(material->context, (size_t)width * (size_t)height, 4);
    if (!texels)
        return loam_no_memory(error);
    loam_image color = {texels, width, height, 4, LOAM_U8, 0};
    loam_status status = loam_material_read(material, LOAM_TEXTURE_COLOR, 0, &color, error);
    if (status == LOAM_OK)
        encode_ranks(&color, material->info.rank_source != LOAM_RANK_NONE, &ranks);
    loam_context_release(material->context, texels);
    return status;
}
