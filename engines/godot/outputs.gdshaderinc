$i
// ==== For Godot ====

$s$v#ifdef LOAM_VIEWS
/** Shows how the picture is made, unlit. */
uniform int loam_view : hint_enum("Material", "Weights", "Shares", "Transitions", "Altitude", "Slope", "Mip", "Lattice", "Taps", "Color", "Normal", "Roughness", "Occlusion", "Metalness", "Height") = 0;
#endif

// What fragment() sets. The normal is in the material's own space.
struct LoamOutputs {
    vec3 albedo;
    vec3 emission;
    vec3 normal;
    vec3 orm;
    float specular;
};

// The Compatibility renderer takes colours as sRGB.
vec3 loam_for_renderer(vec3 color) {
#ifdef LOAM_COMPATIBILITY
    return vec3(loam_srgb(color.r), loam_srgb(color.g), loam_srgb(color.b));
#else
    return color;
#endif
}

LoamOutputs loam_outputs(LoamPoint at, $w weights) {
#ifdef LOAM_VIEWS
    if (loam_view != 0) {
        vec3 shown = loam_for_renderer(loam_material_debug$e(loam_view, at, weights, loam_season));
        vec3 facing = vec3(at.normal_x, at.normal_y, at.normal_z);
        return LoamOutputs(vec3(0.0), shown, facing, vec3(1.0, 1.0, 0.0), 0.0);
    }
#endif
    LoamSample s = loam_material$e(at, weights, loam_season);
    return LoamOutputs(loam_for_renderer(loam_sample_color(s)), vec3(0.0),
            loam_sample_world_normal(s, at), loam_sample_orm(s), 0.5);
}

