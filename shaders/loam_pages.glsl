// Goes after loam.glsl, or stands alone. MIT licence.
// Generated from src/operators by tools/shaders/respell.py.

#ifndef LOAM_LIBRARY
struct LoamTexel {
    float r;
    float g;
    float b;
    float a;
};
#endif

// ---- What you supply ----------------------------------------------------------------------------

LoamTexel loam_read_page_table(float column, float row);

// ---- Pages --------------------------------------------------------------------------------------

// Finds a virtual texture's pages in the atlas of a page cache (<loam/cache.h>). It stands apart
// from the evaluator, and needs one read: LoamTexel loam_read_page_table(float column, float row),
// the RGBA8 table's texel at those whole coordinates, unfiltered.
//
// A table with an entry for every page would take gigabytes, but a frame sees only a small window
// of each level. So each level has 128 x 128 entries that wrap around. An entry holds its page's
// slot in red and green (255 for none), and which wrap the page is in, in blue and alpha.

// From loam_cache_info. Positions are in texels of level 0 and count from the origin, a texel of
// your choosing: keep it near the camera, and a float has full detail anywhere in the texture.
struct LoamCache {
    int origin_x;
    int origin_y;
    int levels;
    int page_size;
    int border;
    int atlas_width;
    int atlas_height;
};

// A position in one page.
struct LoamPage {
    float x; // the page, as loam_cache_request wants it
    float y;
    float level;
    float texel_x; // from its corner, without the border
    float texel_y;
};

// Where to read the atlas.
struct LoamAtlasPlace {
    float u;
    float v;
    float scale_u; // how u and v change with the position: multiply its gradients by these
    float scale_v;
    float level; // the one that was found; -1 while not even the coarsest page is there
};

// The level for a pixel, from how the position changes to the right and down. Anisotropic filtering
// may go up to the border's width; pass 1 without it. For trilinear filtering, read this level and
// the next, and mix them by the fraction.
float loam_page_level(const float right_x, const float right_y, const float down_x,
        const float down_y, const float anisotropy) {
    float right = right_x * right_x + right_y * right_y;
    float down = down_x * down_x + down_y * down_y;
    float squared = max(min(right, down), max(right, down) / (anisotropy * anisotropy));
    return 0.5 * log2(max(squared, 1.0));
}

// One axis of a position, as a page number and a texel in it. They come back in x and texel_x.
LoamPage loam_page_axis(const LoamCache cache, const int origin, const float position,
        const float level) {
    uint shift = uint(int(level));
    uint size = uint(cache.page_size);
    uint span = size << shift;
    uint start = uint(origin);
    // Spans are powers of two, so none of this rounds but the one sum.
    uint inside = start & (span - 1u);
    float first = float(start - inside) / float(span);
    float pages = (float(inside) + position) / float(span);
    float count = float(1u << (uint(cache.levels - 1) - shift));
    LoamPage page;
    page.x = clamp(first + floor(pages), 0.0, count - 1.0);
    page.texel_x = clamp(pages - (page.x - first), 0.0, 1.0) * float(size);
    page.y = page.x;
    page.texel_y = page.texel_x;
    page.level = level;
    return page;
}

// The page that a position wants at a level, which is rounded down. Write it to a feedback buffer.
// Positions outside the texture clamp to its edge. No taps.
LoamPage loam_page_at(const LoamCache cache, const float x, const float y, const float level) {
    float whole = clamp(floor(level), 0.0, float(uint(cache.levels - 1)));
    LoamPage page = loam_page_axis(cache, cache.origin_x, x, whole);
    LoamPage down = loam_page_axis(cache, cache.origin_y, y, whole);
    page.y = down.y;
    page.texel_y = down.texel_y;
    return page;
}

// Finds a position at a level or, while that page is pending, at the finest coarser one that is
// there. One table read, and one more for each level that is missing.
LoamAtlasPlace loam_page_find(const LoamCache cache, const float x, const float y,
        const float level) {
    float border = float(uint(cache.border));
    float side = float(uint(cache.page_size)) + 2.0 * border;
    float per_width = 1.0 / float(uint(cache.atlas_width));
    float per_height = 1.0 / float(uint(cache.atlas_height));
    LoamAtlasPlace place;
    place.u = 0.0;
    place.v = 0.0;
    place.level = -1.0;
    float wanted = max(level, 0.0);
    for (int tries = 0; tries < cache.levels && place.level < 0.0; tries++) {
        LoamPage page = loam_page_at(cache, x, y, wanted);
        float wrap_x = floor(page.x * 0.0078125);
        float wrap_y = floor(page.y * 0.0078125);
        LoamTexel entry = loam_read_page_table(page.x - wrap_x * 128.0,
                page.y + (page.level - wrap_y) * 128.0);
        float slot_x = floor(entry.r * 255.0 + 0.5);
        float slot_y = floor(entry.g * 255.0 + 0.5);
        // Under a half only for the right page, in a slot, for a pixel that still looks for one.
        float miss = abs(entry.b * 255.0 - wrap_x) + abs(entry.a * 255.0 - wrap_y) +
                max(slot_x - 254.0, 0.0) + (place.level + 1.0);
        float u = (slot_x * side + border + page.texel_x) * per_width;
        float v = (slot_y * side + border + page.texel_y) * per_height;
        place.u = miss < 0.5 ? u : place.u;
        place.v = miss < 0.5 ? v : place.v;
        place.level = miss < 0.5 ? page.level : place.level;
        wanted += 1.0;
    }
    float shrink = exp2(-place.level);
    place.scale_u = shrink * per_width;
    place.scale_v = shrink * per_height;
    return place;
}
