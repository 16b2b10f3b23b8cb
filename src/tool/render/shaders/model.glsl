// The point of a mesh under a pixel: see model.h.
layout(std430, binding = BIND_SURFACE_CONSTANTS) uniform Table {
    render_model_table table;
};
// A texel for each triangle, with where its corners start; then three for each vertex: its position
// and u, its normal and v, and its tangent.
layout(binding = BIND_SURFACE + 1) uniform sampler2DArray triangles;

vec4 read_triangles(int at) {
    return texelFetch(triangles, ivec3(at % MODEL_COLUMNS, at / MODEL_COLUMNS, 0), 0);
}

struct OnModel {
    vec3 position; // in the mesh's own space
    vec2 uv;
    LoamTap tap;
    LoamPoint at; // whose chart has only its handedness
};

// A place's x and y are the weights of two corners. Interpolation would round a large number, so the
// triangle's is spread over all three. Returns false if the pixel is not on this mesh.
bool read_model(Ground ground, out OnModel found) {
    ivec3 parts = ivec3(floor(ground.place * vec3(0.5, 0.5, 1.0) + vec3(0.25, 0.25, 0.5)));
    int triangle = parts.x + 32 * parts.y + 1024 * (parts.z - MODEL_PLACE) - table.first;
    if (!ground.hit || parts.z < MODEL_PLACE || triangle < 0 || triangle >= table.count) {
        return false;
    }
    vec2 two = ground.place.xy - 2.0 * vec2(parts.xy);
    vec3 weights = vec3(1.0 - two.x - two.y, two);
    ivec3 corners = ivec3(read_triangles(triangle).xyz);
    mat3x4 texels[3];
    for (int k = 0; k < 3; k++) {
        texels[k] = mat3x4(read_triangles(corners.x + k), read_triangles(corners.y + k),
                           read_triangles(corners.z + k));
    }
    vec4 position = texels[0] * weights, normal = texels[1] * weights, tangent = texels[2] * weights;
    found.position = position.xyz;
    found.uv = vec2(position.w, normal.w);

    // How the UVs change with the position, within the triangle's plane.
    vec4 b = texels[0][1] - texels[0][0], c = texels[0][2] - texels[0][0];
    vec3 face = cross(b.xyz, c.xyz);
    vec3 across = face / max(dot(face, face), 1e-36);
    mat3x2 to_uv = outerProduct(vec2(b.w, texels[1][1].w - texels[1][0].w), cross(c.xyz, across)) +
                   outerProduct(vec2(c.w, texels[1][2].w - texels[1][0].w), cross(across, b.xyz));
    vec2 right = to_uv * ground.right, down = to_uv * ground.down;
    found.tap = LoamTap(found.uv.x, found.uv.y, right.x, right.y, down.x, down.y, 0.0);

    found.at = loam_point(ground.position, ground.right, ground.down, normal.xyz);
    vec3 n = normalize(normal.xyz), along = tangent.xyz - n * dot(n, tangent.xyz);
    if (dot(along, along) > 1e-12) {
        along = normalize(along);
        found.at.tangent_x = along.x;
        found.at.tangent_y = along.y;
        found.at.tangent_z = along.z;
    }
    found.at.chart.handedness = tangent.w < 0.0 ? -1.0 : 1.0;
    return true;
}
