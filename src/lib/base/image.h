/* Reading the caller's images. */
#ifndef LOAM_LIB_IMAGE_H
#define LOAM_LIB_IMAGE_H

#include "base/base.h"

/* Checks an image of any size, and fills in a stride of 0. `what` names it in the message. */
loam_status loam_image_check(loam_image *image, const char *what, loam_error *error);
/* The same for an input, within LOAM_MAX_IMAGE_SIDE. One without pixels passes. */
loam_status loam_channel_check(loam_channel *channel, const char *what, loam_error *error);

static inline void *loam_image_at(const loam_image *image, int x, int y) {
    ptrdiff_t pixel = (ptrdiff_t)image->channels << image->type;
    ptrdiff_t stride = image->stride ? image->stride : pixel * image->width;
    return (char *)image->pixels + y * stride + x * pixel;
}

/* Asks for `count` pixels from (x, y) on ahead of their use, as far as they lie in the image. The
 * processor does not foresee short runs of rows that lie far apart. */
static inline void loam_image_prefetch(const loam_image *image, int x, int y, int count) {
#if defined(__GNUC__) || defined(__clang__)
    if (y < 0 || y >= image->height)
        return;
    const char *end = loam_image_at(image, LOAM_MIN(x + count, image->width), y);
    for (const char *at = loam_image_at(image, LOAM_MAX(x, 0), y); at < end; at += 64) {
        __builtin_prefetch(at);
        __asm__ volatile(""); /* or GCC drops the loop as one with no effect */
    }
#else
    (void)image, (void)x, (void)y, (void)count;
#endif
}

/* `count` values of a checked channel from (x, y) on. Integers are scaled to 0..1; floats stay as
 * they are, except that those not finite read as 0. */
void loam_channel_read(const loam_channel *channel, int x, int y, int count, float *values);

static inline loam_channel loam_channel_of_floats(float *values, int width, int height, int pitch) {
    return (loam_channel){
        .image = {values, width, height, 1, LOAM_F32, pitch * (ptrdiff_t)sizeof(float)}};
}

#endif
