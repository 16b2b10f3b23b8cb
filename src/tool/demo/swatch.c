#include "swatch.h"

#include <loam/internal/srgb.h>

static float low_byte_light(uint32_t byte) {
    return loam_srgb_to_linear((float)(byte & 255U) / 255.0f);
}

rgb rgb_hex(uint32_t hex) {
    return (rgb){low_byte_light(hex >> 16), low_byte_light(hex >> 8), low_byte_light(hex)};
}

rgb rgb_along(const uint32_t *palette, int count, float t) {
    float place = lesser(saturate(t), 0.9999f) * (float)(count - 1);
    int index = (int)place;
    return rgb_mix(rgb_hex(palette[index]), rgb_hex(palette[index + 1]), place - (float)index);
}

typedef struct painting {
    swatch *ground;
    void (*painter)(texel *out, spot at);
} painting;

static void paint_row(void *data, int y) {
    const painting *job = data;
    swatch *ground = job->ground;
    float step = 1.0f / (float)ground->size;
    for (int x = 0; x < ground->size; x++) {
        size_t index = swatch_index(ground, x, y);
        spot at = {((float)x + 0.5f) * step, ((float)y + 0.5f) * step, ground->relief[index],
                   hash(x, y, 77)};
        job->painter(&ground->texels[index], at);
    }
}

void swatch_paint(swatch *ground, void (*painter)(texel *out, spot at)) {
    painting job = {ground, painter};
    loam_context_run(ground->context, ground->size, paint_row, &job);
}

/* Box-filters rows and writes them as columns, so that two calls filter both ways. */
static void blur_and_transpose(const swatch *ground, const float *in, float *out, int reach) {
    for (int y = 0; y < ground->size; y++) {
        double sum = 0.0;
        for (int x = -reach; x <= reach; x++)
            sum += in[swatch_index(ground, x, y)];
        for (int x = 0; x < ground->size; x++) {
            out[(size_t)x * (size_t)ground->size + (size_t)y] = (float)(sum / (2 * reach + 1));
            sum += in[swatch_index(ground, x + reach + 1, y)];
            sum -= in[swatch_index(ground, x - reach, y)];
        }
    }
}

void swatch_measure_relief(swatch *ground, float radius) {
    size_t count = (size_t)ground->size * (size_t)ground->size;
    int reach = 1 + (int)(0.5f * radius / ground->width * (float)ground->size);
    for (size_t i = 0; i < count; i++)
        ground->relief[i] = ground->texels[i].height;
    for (int pass = 0; pass < 2; pass++) {
        blur_and_transpose(ground, ground->relief, ground->spare, reach);
        blur_and_transpose(ground, ground->spare, ground->relief, reach);
    }
    for (size_t i = 0; i < count; i++)
        ground->relief[i] = ground->texels[i].height - ground->relief[i];
}

const texel *swatch_at(const swatch *ground, float x, float y) {
    float scale = (float)ground->size / ground->width;
    return &ground->texels[swatch_index(ground, floor_int(x * scale), floor_int(y * scale))];
}

#define PEBBLE_FACETS 7

void swatch_lay_pebble(swatch *ground, const pebble *lump) {
    float scale = (float)ground->size / ground->width;
    float radius = lump->radius * scale;
    float turn = TAU * chance(lump->id, 100);
    float cosine = cosf(turn) / radius;
    float sine = sinf(turn) / radius;
    float squeeze = between(lump->id, 101, 1.0f, 1.6f);
    float facets[PEBBLE_FACETS][2];
    for (int i = 0; i < PEBBLE_FACETS; i++) {
        float angle = TAU * ((float)i + 0.8f * chance(lump->id, 110 + i)) / PEBBLE_FACETS;
        float nearness = between(lump->id, 120 + i, 1.0f, 1.45f);
        facets[i][0] = cosf(angle) * nearness;
        facets[i][1] = sinf(angle) * nearness;
    }
    float centre_x = lump->x * scale;
    float centre_y = lump->y * scale;
    float reach = 1.2f * radius + 1.0f;
    for (int y = floor_int(centre_y - reach); y <= floor_int(centre_y + reach); y++) {
        for (int x = floor_int(centre_x - reach); x <= floor_int(centre_x + reach); x++) {
            float dx = (float)x + 0.5f - centre_x;
            float dy = (float)y + 0.5f - centre_y;
            float a = dx * cosine + dy * sine;
            float b = (dy * cosine - dx * sine) * squeeze;
            float broken = 0.0f;
            for (int i = 0; i < PEBBLE_FACETS; i++)
                broken = greater(broken, a * facets[i][0] + b * facets[i][1]);
            float out = mix(length(a, b), broken, lump->angular);
            float cover = saturate((1.0f - out) * radius + 0.5f) * lesser(radius, 1.0f);
            if (cover <= 0.0f)
                continue;
            texel top = lump->rim;
            top.height += lump->rise * lump->radius * sqrtf(saturate(1.0f - out * out));
            top.color = rgb_scale(top.color, between(hash(x, y, lump->id), 0, 0.85f, 1.15f));
            swatch_lay(ground, x, y, top, cover);
        }
    }
}

void swatch_lay_rod(swatch *ground, const knot *from, const knot *to) {
    float scale = (float)ground->size / ground->width;
    float x0 = from->x * scale;
    float y0 = from->y * scale;
    float run_x = to->x * scale - x0;
    float run_y = to->y * scale - y0;
    float inverse = 1.0f / greater(run_x * run_x + run_y * run_y, 1e-6f);
    float reach = greater(from->radius, to->radius) * scale + 0.5f;
    int left = floor_int(x0 + lesser(run_x, 0.0f) - reach);
    int right = floor_int(x0 + greater(run_x, 0.0f) + reach);
    int bottom = floor_int(y0 + greater(run_y, 0.0f) + reach);
    for (int y = floor_int(y0 + lesser(run_y, 0.0f) - reach); y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            float dx = (float)x + 0.5f - x0;
            float dy = (float)y + 0.5f - y0;
            float t = saturate((dx * run_x + dy * run_y) * inverse);
            dx -= t * run_x;
            dy -= t * run_y;
            float square = dx * dx + dy * dy;
            if (square >= reach * reach)
                continue;
            float radius = mix(from->radius, to->radius, t) * scale;
            float cover = saturate(radius - sqrtf(square) + 0.5f) * lesser(2.0f * radius, 1.0f);
            float bulge = sqrtf(greater(radius * radius - square, 0.0f)) / scale;
            texel top = {rgb_mix(from->look.color, to->look.color, t),
                         mix(from->look.height, to->look.height, t) + bulge, from->look.roughness};
            swatch_lay(ground, x, y, top, cover);
        }
    }
}
