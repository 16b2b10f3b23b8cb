group_uniforms placing;
/** On: the material lies in the mesh's own space, and moves and turns with its node. Off: it lies in the scene. */
uniform bool loam_follows_node = $f;
/** Where the terrain's north-west corner, or the planet's centre, lies in that space. */
uniform vec3 loam_corner = vec3(0.0);
/** The recipe's metres in one unit of that space. */
uniform float loam_metres_per_unit = 1.0;
group_uniforms;

$g#ifdef LOAM_GROUND_SIZE
uniform sampler2DArray loam_terrain_normals : filter_linear_mipmap_anisotropic, repeat_disable;
#endif

varying vec3 loam_position;

void vertex() {
    vec3 place = loam_follows_node ? VERTEX : (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
    loam_position = (place - loam_corner) * loam_metres_per_unit;
}

void fragment() {
    mat3 to_view = mat3(VIEW_MATRIX);
    mat3 normal_to_view = to_view;
    if (loam_follows_node) {
        to_view *= mat3(MODEL_MATRIX);
        normal_to_view *= MODEL_NORMAL_MATRIX;
    }
#ifdef LOAM_GROUND_SIZE
    // The ground's own normals, which do not change with the mesh's level of detail.
    vec3 facing = texture(loam_terrain_normals, vec3(loam_position.xz / LOAM_GROUND_SIZE, 0.0)).xyz - 0.5;
#else
    vec3 facing = NORMAL * to_view;
#endif
    LoamPoint at = loam_point(loam_position, dFdx(loam_position), dFdy(loam_position), facing);
    LoamOutputs outputs = loam_outputs(at, COLOR);
    ALBEDO = outputs.albedo;
    EMISSION = outputs.emission;
    SPECULAR = outputs.specular;
    NORMAL = normalize(normal_to_view * outputs.normal);
    AO = outputs.orm.x;
    ROUGHNESS = outputs.orm.y;
    METALLIC = outputs.orm.z;
}
