// The timed shaders. One is chosen by defining its name. The peers are written for this, and read the
// generated material's textures, at a mip that costs them nothing, as in a fragment shader.

#ifdef GRADIENTS
#define READ(maps, slice, scale, mip, bias) textureGrad(maps, vec3(position.xz * (scale), slice), \
    right.xz * (scale * exp2(bias)), down.xz * (scale * exp2(bias)))
#else
#define READ(maps, slice, scale, mip, bias) \
    textureLod(maps, vec3(position.xz * (scale), slice), right.w + (mip + bias))
#endif
#define MATERIAL(maps, slice, bias) READ(maps, slice, 1.0 / REPEAT, 0.0, float(bias))
#define WEIGHTS(bias) READ(loam_weights, 0, MAP_SCALE, MAP_MIP, float(bias))

#ifdef GROUND
layout(binding = GROUND) uniform sampler2DArray shapes;
#endif

Pixel shade(vec3 position, vec4 right, vec4 down) {
    Pixel p = Pixel(vec4(0.0), vec4(0.0));

#if defined(LOAM) || defined(COUNT)
#ifdef GROUND
    vec4 shape = textureLod(shapes, vec3(position.xz * MAP_SCALE, 0.0), 0.0);
    LoamPoint at = loam_point(vec3(position.x, shape.w, position.z),
                              vec3(right.x, -shape.x * right.x, 0.0),
                              vec3(0.0, -shape.z * down.z, down.z), shape.xyz);
#else
    LoamPoint at = loam_point(position, right.xyz, down.xyz, given[0].xyz);
#endif
    LoamSample s = loam_material(at, vec4(0.0), 0.0);
    LoamTexel normal = loam_sample_normal(s);
    p.color = vec4(s.red, s.green, s.blue, s.height);
    p.surface = vec4(normal.r, normal.g, s.roughness, s.occlusion);
#endif

#ifdef COUNT
    // Red is the taps, and green the layers that have weight in the coarsest band.
    p.color = vec4(loam_pixel.taps / 255.0, 0.0, 0.0, 0.0);
    for (int slot = 1; slot <= LOAM_LAYER_COUNT; slot++) {
        p.color.g += sign(loam_pixel.weights[loam_pixel.weights.length() - slot]) / 255.0;
    }
#endif

#ifdef CROSS_FADE
    p.color = mix(MATERIAL(loam_color0, 0, 0), MATERIAL(loam_color0, 1, 0), WEIGHTS(0).g);
#endif

#ifdef PUBLISHED
    // Wronski 2025: each difference of two mips is blended with the mask's mip, then the last mip.
    vec4 a = MATERIAL(loam_color0, 0, 0);
    vec4 b = MATERIAL(loam_color0, 1, 0);
    for (int level = 0; level < 4; level++) {
        vec4 next_a = MATERIAL(loam_color0, 0, level + 1);
        vec4 next_b = MATERIAL(loam_color0, 1, level + 1);
        p.color += mix(a - next_a, b - next_b, WEIGHTS(level).g);
        a = next_a;
        b = next_b;
    }
    p.color += mix(a, b, WEIGHTS(4).g);
#endif

#ifdef SPLAT
    vec4 weights = WEIGHTS(0);
    for (int layer = 0; layer < 4; layer++) {
        p.color += weights[layer] * MATERIAL(loam_color0, layer, 0);
        p.surface += weights[layer] * MATERIAL(loam_surface0, layer, 0);
    }
#endif

    // The device's limits: only writing the frame, 32 taps a pixel, and 1024 multiply-adds a pixel.
#ifdef WRITE
    p.color = p.surface = position.xzxz / 32.0;
#endif
#ifdef TAPS
    for (int i = 0; i < 32; i++) {
        p.color += MATERIAL(loam_color0, i & 1, 0) / 32.0;
        position.x += right.x;
    }
#endif
#ifdef ARITHMETIC
    p.color = position.xzxz + right;
#define FOUR(step) step step step step
    FOUR(FOUR(FOUR(FOUR(p.color = p.color * p.color + down;))))
#endif
    return p;
}
