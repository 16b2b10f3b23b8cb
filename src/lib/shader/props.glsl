// More snippets, as in material.glsl: for a mesh's material, and for seating props in a terrain's.

// On a mesh that moves, and on a seated prop, rules look at another place than textures do.
//: pixel_unmoved
    loam_pixel.facing = vec3(at.normal_x, at.normal_y, at.normal_z);
    loam_pixel.altitude = at.y;
    loam_pixel.seated = false;
//: ruled_normal
    vec3 facing = loam_pixel.facing;
//: ruled_altitude
    ground.altitude += loam_pixel.altitude - at.y;

//: field_vertex
    value = $5;
    blur = 0.0f;
//: place_mesh
    vec2 scale = vec2($1, $1);
    vec2 uv = vec2(at.chart.u, at.chart.v) * scale;
    vec2 right = vec2(at.chart.right_u, at.chart.right_v);
    vec2 down = vec2(at.chart.down_u, at.chart.down_v);
//: mesh_point

// Adds a mesh's UV and its derivatives to a point in the mesh's own space. v runs down the textures.
// `tangent` is as in glTF, or all 0 to work it out from the derivatives.
LoamPoint loam_point_uv(LoamPoint bare, vec2 uv, vec2 right, vec2 down, vec4 tangent) {
    vec3 n = vec3(bare.normal_x, bare.normal_y, bare.normal_z);
    vec3 along = tangent.xyz;
    float side = tangent.w;
    if (side == 0.0f) {
        vec3 across = vec3(bare.right_x, bare.right_y, bare.right_z);
        vec3 below = vec3(bare.down_x, bare.down_y, bare.down_z);
        float area = right.x * down.y - right.y * down.x;
        along = (across * down.y - below * right.y) * (float(area > 0.0f) * 2.0f - 1.0f);
        side = -dot(cross(across, below), n) * (float(area > 0.0f) * 2.0f - 1.0f);
    }
    along -= n * dot(n, along);
    LoamPoint at = bare;
    if (dot(along, along) > 1e-30f) {
        along = normalize(along);
        at.tangent_x = along.x;
        at.tangent_y = along.y;
        at.tangent_z = along.z;
    }
    at.chart.handedness = 1.0f - 2.0f * float(side < 0.0f);
    at.chart.u = uv.x * $1;
    at.chart.v = uv.y * $1;
    at.chart.right_u = right.x * $1;
    at.chart.right_v = right.y * $1;
    at.chart.down_u = down.x * $1;
    at.chart.down_v = down.y * $1;
//: mesh_bump_mip
    float mip = log2(max(max(length(right * vec2($1, $2)), length(down * vec2($1, $2))), 1.0f));
//: mesh_bump
    at.chart = loam_chart_bump(at.chart, loam_texel($1));
//: mesh_point_end
    return at;
}

// A mesh in a scene: its vertex colour, and its normal and height there, which the rules look at.
struct LoamMoved {
    vec4 paint;
    vec3 normal;
    float altitude;
};

LoamMoved loam_moved(vec4 paint, vec3 normal, float altitude) {
    LoamMoved moved;
    moved.paint = paint;
    moved.normal = normalize(normal);
    moved.altitude = altitude;
    return moved;
}
//: entry_moved

// The material on a mesh that has been moved or turned. `at` stays in the mesh's own space.
LoamSample loam_material_moved(LoamPoint at, LoamMoved moved, float season) {
    vec4 paint = moved.paint;
//: entry_debug_moved

vec3 loam_material_debug_moved(int view, LoamPoint at, LoamMoved moved, float season) {
    vec4 paint = moved.paint;
//: pixel_moved
    loam_pixel.facing = moved.normal;
    loam_pixel.altitude = moved.altitude;

//: slot_layer_seated
    if (loam_pixel.seated) {
        layer.projection = LOAM_PROJECTION_TRIPLANAR;
    }
//: ground_under

// The terrain's unit normal under a position, and the position's height above it. Its cells are cut
// from north-east to south-west.
vec4 loam_ground_under(vec3 position) {
    vec2 last = vec2($1, $2);
    vec2 place = clamp((position.xz - vec2($3, $4)) * vec2($5, $6), vec2(0.0f, 0.0f), last - 0.001f);
    vec2 part = place - floor(place);
    float beyond = floor(part.x + part.y);
    vec2 corner = floor(place) + beyond;
    vec2 toward = abs(part - beyond);
    float way = 1.0f - 2.0f * beyond;
    vec4 texel = $7 * (1.0f - toward.x - toward.y) + $8 * toward.x + $9 * toward.y;
//: ground_under_end
    vec2 lean = (texel.ba * 255.0f - 128.0f) / 127.0f;
    vec3 normal = vec3(lean.x, sqrt(max(1.0f - dot(lean, lean), 0.001f)), lean.y);
    return vec4(normal, position.y - ($1) - dot(texel.rg, vec2(256.0f, 1.0f)) * $2);
}
//: entry_seat

// A prop's surface, with the ground's layers up to `reach` metres above the ground. `on` is a point
// of the prop in the terrain's space. `ground` is as loam_ground_under gives it.
LoamProp loam_material_seat(LoamPoint on, LoamProp prop, vec4 ground, float reach, vec4 paint, float season) {
    if (ground.w >= reach) {
        return prop;
    }
    LoamPoint at = loam_seat_point(on, ground, reach);
//: seat_end
    loam_pixel.facing = ground.xyz;
    loam_pixel.altitude = at.y - ground.w;
    loam_pixel.seated = true;
    LoamSample s = loam_shade(pixel, at, paint, season);
    LoamProp soil = prop;
    soil.color = loam_sample_color(s);
    soil.normal = loam_sample_world_normal(s, at);
    soil.orm = loam_sample_orm(s);
    return loam_seat_blend(prop, soil, on, ground, reach);
}
