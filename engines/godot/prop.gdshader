group_uniforms placing;
/** On: altitude rules count from the scene's zero. Off: from the node's own origin. */
uniform bool loam_scene_altitude = true;
group_uniforms;

// The mesh's own space, in which its textures lie however the node moves.
varying vec3 loam_position;
varying vec3 loam_normal;
varying vec4 loam_tangent;

void vertex() {
    loam_position = VERTEX;
    loam_normal = NORMAL;
    loam_tangent = vec4(TANGENT, sign(dot(cross(NORMAL, TANGENT), BINORMAL)));
}

void fragment() {
    LoamPoint at = loam_point(loam_position, dFdx(loam_position), dFdy(loam_position), loam_normal);
    at = loam_point_uv(at, UV, dFdx(UV), dFdy(UV), loam_tangent);
    float altitude = (MODEL_MATRIX * vec4(loam_position, loam_scene_altitude ? 1.0 : 0.0)).y;
    LoamMoved moved = loam_moved(COLOR, MODEL_NORMAL_MATRIX * loam_normal, altitude);
    LoamOutputs outputs = loam_outputs(at, moved);
    ALBEDO = outputs.albedo;
    EMISSION = outputs.emission;
    SPECULAR = outputs.specular;
    NORMAL = normalize(mat3(VIEW_MATRIX) * MODEL_NORMAL_MATRIX * outputs.normal);
    AO = outputs.orm.x;
    ROUGHNESS = outputs.orm.y;
    METALLIC = outputs.orm.z;
}
