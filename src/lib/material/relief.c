/* Height maps come without a scale. This finds the one that best explains the normal map, by least
 * squares. */
#include "material/relief.h"

#include "material/prepare.h"

#include <math.h>

enum {
    MOST_SIDE = 256, /* finer mips of a scan are mostly noise */
    ROW_STEP = 7
};

static const double usual = 0.03, deepest = 0.15;

static double height_at(const loam_mip *mip, int x, int y) {
    return (mip->planes[LOAM_PLANE_RELIEF][loam_mip_place(mip, x, y)] & 65535) / 65535.0;
}

double loam_material_relief(const loam_material *material) {
    if (!(material->info.maps & LOAM_MAP_HEIGHT))
        return 0;
    if (!(material->info.maps & LOAM_MAP_NORMAL))
        return usual;
    const loam_mip *mip = material->mips;
    while (LOAM_MAX(mip->width, mip->height) > MOST_SIDE || !mip->planes[LOAM_PLANE_RELIEF])
        mip++;
    double product = 0, squares = 0;
    for (int y = 1; y < mip->height; y += ROW_STEP)
        for (int x = 1; x < mip->width; x++) {
            double right = height_at(mip, x + 1, y) - height_at(mip, x - 1, y);
            double up = height_at(mip, x, y - 1) - height_at(mip, x, y + 1);
            uint32_t texel = mip->planes[LOAM_PLANE_SURFACE][loam_mip_place(mip, x, y)];
            double nx = (texel & 255) / 127.5 - 1, ny = (texel >> 8 & 255) / 127.5 - 1;
            product -= (nx * right + ny * up) / sqrt(LOAM_MAX(1 - nx * nx - ny * ny, 0.05));
            squares += right * right + up * up;
        }
    return squares > 0 ? LOAM_CLAMP(2 * product / squares / mip->width, 0, deepest) : 0;
}
