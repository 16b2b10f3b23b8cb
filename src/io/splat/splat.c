#include "base/io.h"
#include "image/pixels.h"
#include "splat/weights.h"

#include <loam/world.h>

struct loam_splat {
    const loam_context *context;
    loam_image images[LOAM_MAX_LAYERS];
    int image_count;
    loam_channel channels[LOAM_MAX_LAYERS];
    int channel_count;
    uint64_t empty_texels;
};

/* Weights leave one another room, so a weight in alpha is low wherever the others sum to 1. An
 * alpha that only marks the image as opaque, or as unpainted here and there, is full there. */
static bool alpha_is_weight(const loam_image *image) {
    int alpha = image->channels - 1;
    uint64_t painted = 0, full = 0;
    bool varies = false;
    for (int y = 0; y < image->height; y++) {
        const void *row = io_row(image, y);
        for (size_t at = 0; at < (size_t)image->width * image->channels; at += image->channels) {
            float others = 0, value = io_sample(row, image->type, at + alpha);
            for (int c = 0; c < alpha; c++)
                others += io_sample(row, image->type, at + c);
            varies = varies || value < 0.99F;
            painted += others > 0.5F;
            full += others > 0.5F && value >= 0.99F;
        }
    }
    return varies && 2 * full <= painted;
}

static bool keeps_alpha(const loam_splat_desc *desc, const char *path, const loam_image *image) {
    if (desc->alpha != LOAM_SPLAT_ALPHA_AUTO)
        return desc->alpha == LOAM_SPLAT_ALPHA_WEIGHT;
    bool weight = alpha_is_weight(image);
    loam_io_note(&desc->notes, LOAM_NOTE_GUESS, "splat-alpha",
                 "%s: alpha is %s as a weight; if that is wrong, give `%s` as --splat-alpha, or as "
                 "the `alpha` of a recipe's `splat`",
                 path, weight ? "taken" : "opaque, so it is not taken",
                 weight ? "ignore" : "weight");
    return weight;
}

static bool is_empty(const loam_splat *splat, int x, int y) {
    const loam_image *first = &splat->images[0];
    for (int i = 0; i < splat->channel_count; i++) {
        const loam_channel *channel = &splat->channels[i];
        const loam_image *image = &channel->image;
        int column = (int)((int64_t)x * image->width / first->width);
        int row = (int)((int64_t)y * image->height / first->height);
        if (io_sample(io_row(image, row), image->type,
                      (size_t)column * image->channels + channel->index) > 0)
            return false;
    }
    return true;
}

static loam_status read_maps(loam_splat *splat, const loam_splat_desc *desc, const weights_use *use,
                             loam_error *error) {
    loam_elevation_desc file = {0};
    if (desc->layout)
        LOAM_TRY(loam_desc_read(&file, sizeof file, desc->layout, "loam_elevation_desc", error));
    file.notes = desc->notes;
    for (int i = 0; i < desc->path_count; i++) {
        loam_image *image = &splat->images[splat->image_count++];
        bool named = false;
        file.path = desc->paths[i];
        LOAM_TRY(loam_io_weights_read(splat->context, &file, use, image, &named, error));
        int count = image->channels;
        if (io_has_alpha(image) && !keeps_alpha(desc, desc->paths[i], image))
            count--;
        if (splat->channel_count + count > LOAM_MAX_LAYERS)
            return loam_fail(error, LOAM_ERROR_LIMIT, "%s: splat maps may hold up to %d weights",
                             desc->paths[i], LOAM_MAX_LAYERS);
        for (int c = 0; c < count; c++)
            splat->channels[splat->channel_count++] = (loam_channel){*image, c, false};
    }
    for (int y = 0; y < splat->images[0].height; y++)
        for (int x = 0; x < splat->images[0].width; x++)
            splat->empty_texels += is_empty(splat, x, y);
    if (splat->empty_texels)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "splat-empty",
                     "%s: %llu texel%s no weight at all, so the first layer shows there; paint "
                     "them to choose another",
                     desc->paths[0], (unsigned long long)splat->empty_texels,
                     splat->empty_texels == 1 ? " has" : "s have");
    return LOAM_OK;
}

loam_status loam_io_splat_read(const loam_context *context, const loam_splat_desc *desc,
                               const weights_use *use, loam_splat **splat, loam_error *error) {
    *splat = NULL;
    loam_splat_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_splat_desc", error));
    if (!ours.paths || ours.path_count < 1 || ours.path_count > LOAM_MAX_LAYERS)
        return loam_invalid(error, "give 1 to %d splat maps", LOAM_MAX_LAYERS);
    if ((unsigned)ours.alpha > LOAM_SPLAT_ALPHA_IGNORE)
        return loam_invalid(error, "%d is not a loam_splat_alpha", (int)ours.alpha);
    loam_splat *made = loam_allocate_zeroed(context, 1, sizeof *made);
    if (!made)
        return loam_no_memory(error);
    made->context = context;
    loam_status status = read_maps(made, &ours, use, error);
    if (status == LOAM_OK)
        *splat = made;
    else
        loam_splat_destroy(made);
    return status;
}

loam_status loam_splat_read(const loam_context *context, const loam_splat_desc *desc,
                            loam_splat **splat, loam_error *error) {
    return loam_io_splat_read(context, desc, NULL, splat, error);
}

void loam_splat_destroy(loam_splat *splat) {
    if (!splat)
        return;
    for (int i = 0; i < splat->image_count; i++)
        loam_image_release(splat->context, &splat->images[i]);
    loam_context_release(splat->context, splat);
}

const loam_channel *loam_splat_channels(const loam_splat *splat, int *count) {
    *count = splat->channel_count;
    return splat->channels;
}

uint64_t loam_splat_empty_texels(const loam_splat *splat) {
    return splat->empty_texels;
}
