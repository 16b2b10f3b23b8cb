group_uniforms prop;
uniform sampler2D prop_albedo : source_color, filter_linear_mipmap_anisotropic;
uniform sampler2D prop_normal : hint_normal, filter_linear_mipmap_anisotropic;
/** Occlusion, roughness and metalness. */
uniform sampler2D prop_orm : hint_default_black, filter_linear_mipmap_anisotropic;
/** From `loam prepare`. Without it the ground fades in, and does not follow the cracks. */
uniform sampler2D prop_rank : hint_default_black, filter_linear_mipmap_anisotropic;
group_uniforms placing;
/** How many metres the ground climbs. */
uniform float loam_reach : hint_range(0.01, 4.0) = 0.4;
/** Where the terrain's north-west corner lies in the scene. */
uniform vec3 loam_corner = vec3(0.0);
group_uniforms;

varying vec3 loam_position;

void vertex() {
    loam_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz - loam_corner;
}

void fragment() {
    mat3 to_scene = mat3(INV_VIEW_MATRIX);
    vec2 bump = texture(prop_normal, UV).xy * 2.0 - 1.0;
    vec3 bumped = TANGENT * bump.x + BINORMAL * bump.y + NORMAL * sqrt(max(1.0 - dot(bump, bump), 0.0));
    // A texture that is not set reads as black, which neither of these ever is.
    vec3 orm = texture(prop_orm, UV).rgb;
    vec2 rank = texture(prop_rank, UV).rg;
    LoamProp prop = LoamProp(loam_decoded(texture(prop_albedo, UV)).rgb, normalize(to_scene * bumped),
            orm == vec3(0.0) ? vec3(1.0, 0.8, 0.0) : orm, rank == vec2(0.0) ? vec2(0.5, 0.111) : rank);

    LoamPoint at = loam_point(loam_position, dFdx(loam_position), dFdy(loam_position), to_scene * NORMAL);
    prop = loam_material_seat(at, prop, loam_ground_under(loam_position), loam_reach, COLOR, loam_season);
    ALBEDO = loam_for_renderer(prop.color);
    NORMAL = prop.normal * to_scene;
    AO = prop.orm.x;
    ROUGHNESS = prop.orm.y;
    METALLIC = prop.orm.z;
}
