/* Tells OpenGL normal maps from DirectX ones by what they show. */
#include "base/io.h"
#include "image/pixels.h"

#include <loam/io/material_files.h>
#include <math.h>

#define GRID 192 /* points a side that are looked at */

typedef struct correlation {
    double count, a, b, aa, bb, ab;
} correlation;

static void add(correlation *sums, double a, double b) {
    if (!isfinite(a) || !isfinite(b))
        return;
    *sums = (correlation){sums->count + 1,  sums->a + a,      sums->b + b,
                          sums->aa + a * a, sums->bb + b * b, sums->ab + a * b};
}

static double result(const correlation *sums) {
    double n = sums->count;
    double a = sums->aa * n - sums->a * sums->a, b = sums->bb * n - sums->b * sums->b;
    bool flat = a <= 1e-9 * n * sums->aa || b <= 1e-9 * n * sums->bb;
    return flat ? 0 : (sums->ab * n - sums->a * sums->b) / sqrt(a * b);
}

/* The texel at (u, v), in textures from the top left. */
static double texel(const loam_image *image, int index, double u, double v) {
    int x = LOAM_CLAMP((int)(u * image->width), 0, image->width - 1);
    int y = LOAM_CLAMP((int)(v * image->height), 0, image->height - 1);
    return io_sample(io_row(image, y), image->type, (size_t)x * image->channels + index);
}

static double change(const loam_image *image, int index, double u, double v, double du, double dv) {
    return texel(image, index, u + du, v + dv) - texel(image, index, u - du, v - dv);
}

loam_normal_fit loam_normal_measure(const loam_image *normal, const loam_channel *height) {
    if (!normal->pixels || normal->channels < 2)
        return (loam_normal_fit){0};
    const loam_image *relief = height && height->image.pixels ? &height->image : NULL;
    /* In large maps, neighbouring texels of an 8-bit height are mostly equal. */
    int width = LOAM_MIN(normal->width, relief ? relief->width : normal->width);
    double du = 1.0 / LOAM_MIN(width, 1024), dv = du * normal->width / normal->height;
    correlation across = {0}, down = {0}, curl = {0};
    for (int j = 0; j < GRID; j++)
        for (int i = 0; i < GRID; i++) {
            double u = (i + 0.5) / GRID, v = (j + 0.5) / GRID;
            /* A surface's mixed derivatives are equal; green measures its slope upwards. */
            add(&curl, change(normal, 0, u, v, 0, dv), -change(normal, 1, u, v, du, 0));
            if (!relief)
                continue;
            double sign = height->invert ? -1 : 1;
            add(&across, texel(normal, 0, u, v),
                -sign * change(relief, height->index, u, v, du, 0));
            add(&down, texel(normal, 1, u, v), sign * change(relief, height->index, u, v, 0, dv));
        }
    return (loam_normal_fit){result(&across), result(&down), result(&curl)};
}

loam_convention loam_normal_convention(const loam_normal_fit *fit) {
    double evidence = fabs(fit->curl) >= 0.1 ? fit->curl : 0;
    if (fabs(fit->across) >= 0.15 && fabs(fit->down) >= 0.15)
        evidence = fit->across * fit->down;
    if (evidence == 0)
        return LOAM_CONVENTION_AUTO;
    return evidence > 0 ? LOAM_CONVENTION_OPENGL : LOAM_CONVENTION_DIRECTX;
}
