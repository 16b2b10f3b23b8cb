// Where a vertex of the terrain is in Terrain3D's maps; z is -1 outside its regions.
ivec3 loam_terrain3d_texel(vec2 vertex) {
    vec2 region = floor(vertex / _region_size);
    ivec2 cell = ivec2(region) + _region_map_size / 2;
    ivec2 kept = clamp(cell, ivec2(0), ivec2(_region_map_size - 1));
    int slice = kept == cell ? _region_map[kept.y * _region_map_size + kept.x] - 1 : -1;
    return ivec3(ivec2(vertex - region * _region_size), slice);
}

// Adds the two layers that are painted at a vertex.
LoamGiven loam_terrain3d_add(LoamGiven given, vec2 vertex, float weight) {
    ivec3 texel = loam_terrain3d_texel(vertex);
    if (texel.z < 0) {
        return given;
    }
    uint word = floatBitsToUint(texelFetch(_control_maps, texel, 0).r);
    float overlay = float((word >> 14u) & 255u) / 255.0;
    LoamGiven base = loam_given_add(given, int(word >> 27u), weight * (1.0 - overlay));
    return loam_given_add(base, int((word >> 22u) & 31u), weight * overlay);
}

// `paint` is Terrain3D's colour map: a tint, and in alpha a change of roughness about 0.5.
LoamOutputs loam_terrain3d(vec3 position, vec3 facing, vec4 paint) {
    vec2 vertex = floor(position.xz / _vertex_spacing);
    vec2 t = position.xz / _vertex_spacing - vertex;
    LoamGiven given = loam_given_none();
    given = loam_terrain3d_add(given, vertex, (1.0 - t.x) * (1.0 - t.y));
    given = loam_terrain3d_add(given, vertex + vec2(1.0, 0.0), t.x * (1.0 - t.y));
    given = loam_terrain3d_add(given, vertex + vec2(0.0, 1.0), (1.0 - t.x) * t.y);
    given = loam_terrain3d_add(given, vertex + vec2(1.0, 1.0), t.x * t.y);
    LoamPoint at = loam_point(position, dFdx(position), dFdy(position), facing);
    LoamOutputs outputs = loam_outputs(at, given);
    outputs.albedo *= paint.rgb;
    outputs.orm.y = clamp(outputs.orm.y + 2.0 * paint.a - 1.0, 0.0, 1.0);
    return outputs;
}

// The end of fragment(). What Terrain3D read of its own textures is then unused, and is compiled away.
#define LOAM_TERRAIN3D_FRAGMENT \
    LoamOutputs loam = loam_terrain3d(v_vertex, NORMAL * mat3(VIEW_MATRIX), color_map); \
    ALBEDO = loam.albedo; \
    EMISSION = loam.emission; \
    SPECULAR = loam.specular; \
    NORMAL = mat3(VIEW_MATRIX) * loam.normal; \
    NORMAL_MAP = vec3(0.5, 0.5, 1.0); \
    NORMAL_MAP_DEPTH = 0.0; \
    AO = loam.orm.x; \
    AO_LIGHT_AFFECT = 0.0; \
    ROUGHNESS = loam.orm.y; \
    METALLIC = loam.orm.z;
