/* The CPU's planes as the four-channel textures that shaders read. */
#include "base/image.h"
#include "base/srgb.h"
#include "material/prepare.h"

typedef struct reading {
    const loam_mip *mip;
    loam_texture texture;
    loam_image image;
    const loam_srgb_tables *srgb;
    int shift; /* levels from the image to `mip` */
} reading;

static void read_texel(const reading *job, int x, int y, uint32_t out[4]) {
    const loam_mip *mip = job->mip;
    size_t place = loam_mip_place(mip, LOAM_MIN(x >> job->shift, mip->width - 1),
                                  LOAM_MIN(y >> job->shift, mip->height - 1));
    out[3] = 65535;
    if (job->texture == LOAM_TEXTURE_COLOR) {
        uint32_t first = mip->planes[LOAM_PLANE_RED_GREEN][place];
        uint32_t second = mip->planes[LOAM_PLANE_BLUE_RANK][place];
        out[0] = job->srgb->encoded[first & 65535] * 257u;
        out[1] = job->srgb->encoded[first >> 16] * 257u;
        out[2] = job->srgb->encoded[second & 65535] * 257u;
        out[3] = (second >> 16) * 257;
    } else if (job->texture == LOAM_TEXTURE_SURFACE) {
        for (int k = 0; k < 4; k++)
            out[k] = (loam_mip_texel(mip, LOAM_PLANE_SURFACE, place) >> 8 * k & 255) * 257;
    } else if (job->texture == LOAM_TEXTURE_RELIEF) {
        uint32_t texel = loam_mip_texel(mip, LOAM_PLANE_RELIEF, place);
        out[0] = texel & 65535;
        out[1] = (texel >> 16 & 255) * 257;
        out[2] = (texel >> 24) * 257;
        out[3] = loam_mip_texel(mip, LOAM_PLANE_LEVELLED, place) & 65535;
    } else {
        out[0] = mip->planes[0][place] & 65535;
        out[1] = mip->planes[0][place] >> 16;
        out[2] = mip->planes[1][y];
    }
}

static void read_rows(void *data, int first, int end) {
    const reading *job = data;
    for (int y = first; y < end; y++) {
        void *row = loam_image_at(&job->image, 0, y);
        for (int x = 0; x < job->image.width; x++) {
            uint32_t texel[4];
            read_texel(job, x, y, texel);
            for (int k = 0; k < 4; k++) {
                if (job->image.type == LOAM_U8)
                    ((uint8_t *)row)[4 * x + k] = (uint8_t)((texel[k] + 128) / 257);
                else
                    ((uint16_t *)row)[4 * x + k] = (uint16_t)texel[k];
            }
        }
    }
}

loam_status loam_material_read(const loam_material *material, loam_texture texture, int level,
                               const loam_image *image, loam_error *error) {
    if (!material || !image || !image->pixels)
        return loam_invalid(error, "loam_material_read needs a material and an image with pixels");
    if ((unsigned)texture > LOAM_TEXTURE_TABLE)
        return loam_invalid(error, "texture is %d, which is no loam_texture", (int)texture);
    int levels = texture == LOAM_TEXTURE_TABLE ? 1 : material->info.levels;
    if (level < 0 || level >= levels)
        return loam_invalid(error, "level is %d, but the texture has levels 0 to %d", level,
                            levels - 1);
    const loam_mip *mip = texture == LOAM_TEXTURE_TABLE ? &material->table : &material->mips[level];
    reading job = {.mip = mip, .texture = texture, .image = *image};
    LOAM_TRY(loam_image_check(&job.image, "the image", error));
    if (image->width != mip->width || image->height != mip->height || image->channels != 4 ||
        image->type == LOAM_F32)
        return loam_invalid(error, "the image must be %d x %d, with 4 channels of 8 or 16 bits",
                            mip->width, mip->height);
    if (texture != LOAM_TEXTURE_TABLE && level < material->info.first_level) {
        job.mip = &material->mips[material->info.first_level];
        job.shift = material->info.first_level - level;
    }
    loam_srgb_tables *srgb = NULL;
    if (texture == LOAM_TEXTURE_COLOR) {
        job.srgb = srgb = loam_context_allocate(material->context, sizeof *srgb);
        if (!srgb)
            return loam_no_memory(error);
        loam_srgb_tables_init(srgb);
    }
    loam_parallel_rows(material->context, mip->height, mip->width, read_rows, &job);
    loam_context_release(material->context, srgb);
    return LOAM_OK;
}
