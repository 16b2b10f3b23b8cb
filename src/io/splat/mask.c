#include "elevation/file.h"
#include "splat/weights.h"

#include <math.h>

static bool is_flat(const loam_image *image, int index) {
    float range[2];
    loam_io_channel_range(image, index, range);
    return range[0] == range[1];
}

/* Editors and GDAL leave one grey under all that is transparent. Returns it, or -1 if alpha hides
 * nothing or is another map. `plain` says whether all the rest has one value. */
static float grey_under_alpha(const loam_image *image, bool *plain) {
    size_t channels = (size_t)image->channels;
    size_t count = (size_t)image->width * (size_t)image->height * channels;
    float under = -1, shown = -1;
    *plain = true;
    for (size_t at = 0; at < count; at += channels) {
        float first = io_sample(image->pixels, image->type, at);
        if (io_sample(image->pixels, image->type, at + channels - 1) > 0) {
            *plain = *plain && (shown < 0 || first == shown);
            shown = first;
            continue;
        }
        under = under < 0 ? first : under;
        for (size_t c = 0; c + 1 < channels; c++)
            if (io_sample(image->pixels, image->type, at + c) != under)
                return -1;
    }
    return shown < 0 ? -1 : under;
}

/* Returns the channel that holds the mask, having cleared what nobody sees in it. */
static int heed_alpha(const loam_image *image, const char *path, const loam_notes *notes) {
    bool plain = false;
    float under = io_has_alpha(image) ? grey_under_alpha(image, &plain) : -1;
    if (under < 0 || (under == 0 && !plain))
        return 0;
    loam_io_note(notes, LOAM_NOTE_GUESS, "mask-channel",
                 "%s: %s; in a recipe, `channel: r` reads it as it is stored", path,
                 plain ? "is one colour on a transparent layer, so alpha is taken as the mask"
                       : "what is transparent in it is taken as 0");
    if (plain)
        return image->channels - 1;
    size_t channels = (size_t)image->channels;
    for (size_t at = 0; at < (size_t)image->width * (size_t)image->height * channels;
         at += channels)
        if (!(io_sample(image->pixels, image->type, at + channels - 1) > 0))
            io_set_sample(image->pixels, image->type, at, 0);
    return 0;
}

/* How far a channel's mean is from plain black or plain white. */
static double ink_in(const loam_image *image, int index) {
    size_t count = (size_t)image->width * (size_t)image->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += io_sample(image->pixels, image->type, i * (size_t)image->channels + (size_t)index);
    return fmin(sum / (double)count, 1 - sum / (double)count);
}

/* JPEG leaks the edges of green or blue paint into red: up to half as strong, and on
 * few pixels. Returns the paint's channel if red holds no more than that, and else 0. */
static int find_leaking_channel(const loam_image *image) {
    float spans[3], range[2];
    for (int c = 0; c < 3; c++) {
        loam_io_channel_range(image, c, range);
        spans[c] = range[1] - range[0];
    }
    int paint = spans[2] > spans[1] ? 2 : 1;
    return spans[0] < 0.6F * spans[paint] && ink_in(image, 0) < ink_in(image, paint) / 3 ? paint
                                                                                         : 0;
}

/* A mask painted on a transparent layer keeps its shape in alpha, and one painted in pure green or
 * blue has nothing in red. */
static int guess_channel(const loam_image *image, const char *path, const loam_notes *notes) {
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    if (image->channels == 1)
        return 0;
    bool jpeg = image->channels == 3 && loam_io_is_among(loam_path_extension(path), "jpg jpeg");
    int leaking = jpeg ? find_leaking_channel(image) : 0;
    if (!leaking && !is_flat(image, 0))
        return heed_alpha(image, path, notes);
    for (int c = leaking ? leaking : 3; c > 0; c--) {
        int index = loam_io_channel_index(image, "rgba"[c]);
        if (index <= 0 || is_flat(image, index))
            continue;
        loam_io_note(
            notes, LOAM_NOTE_GUESS, "mask-channel",
            "%s: its first channel is %sflat, so %s is taken as the mask; a recipe can name "
            "another channel",
            path, leaking ? "all but " : "", names[c]);
        return index;
    }
    return 0;
}

/* A GIS saves yes and no as 1 and 0, and shares as percentages or in metres. */
static void check_range(const loam_channel *mask, const loam_elevation_desc *desc) {
    if (desc->scale != 0 || !desc->notes.report)
        return;
    float range[2];
    loam_io_channel_range(&mask->image, mask->index, range);
    loam_type type = mask->image.type;
    double most = range[1] * (type == LOAM_F32 ? 1.0 : type == LOAM_U8 ? UINT8_MAX : UINT16_MAX);
    bool dark = most > 0.5 && most < (type == LOAM_U8 ? 1.5 : UINT8_MAX + 0.5);
    if (type == LOAM_F32 ? most >= 2 : dark || round(most) == 100)
        loam_io_note(&desc->notes, LOAM_NOTE_WARNING, "mask-range",
                     "%s: its greatest value, %.5g, is %s white; give the mask `white: %.5g` in a "
                     "recipe if that value is meant as full",
                     desc->path, most, type == LOAM_F32 ? "far past" : "far from", most);
}

loam_status loam_io_mask_open(const loam_context *context, const loam_elevation_desc *desc,
                              const weights_use *use, loam_channel *mask, loam_error *error) {
    *mask = (loam_channel){0};
    bool named = false;
    LOAM_TRY(loam_io_weights_read(context, desc, use, &mask->image, &named, error));
    if (!desc->channel) {
        mask->index = guess_channel(&mask->image, desc->path, &desc->notes);
    } else if (!named && loam_io_channel_find(desc->channel, mask->image.channels, &mask->index,
                                              error) != LOAM_OK) {
        loam_image_release(context, &mask->image);
        loam_error_prefix(error, "%s", desc->path);
        return LOAM_ERROR_INVALID;
    }
    check_range(mask, desc);
    return LOAM_OK;
}

loam_status loam_mask_open(const loam_context *context, const loam_elevation_desc *desc,
                           loam_channel *mask, loam_error *error) {
    *mask = (loam_channel){0};
    loam_elevation_desc ours = {0};
    LOAM_TRY(loam_desc_read(&ours, sizeof ours, desc, "loam_elevation_desc", error));
    return loam_io_mask_open(context, &ours, NULL, mask, error);
}

loam_status loam_mask_read(const loam_context *context, const char *path, char channel,
                           const loam_notes *notes, loam_channel *mask, loam_error *error) {
    const char name[] = {channel, 0};
    loam_elevation_desc desc = {sizeof desc, path, .notes = notes ? *notes : (loam_notes){0},
                                .channel = channel ? name : NULL};
    return loam_io_mask_open(context, &desc, NULL, mask, error);
}
