#ifndef LOAM_UNITY
#define LOAM_UNITY
// Loam_float, at the end, stores its textures here for the reads.
#define LOAM_RESOURCE(type, name, place) static type name
#define LOAM_PARAMETER(type, name, value) static type name = value

$m
// Unity makes these from their names. A texture's own sampler would be an error in a pass that does
// not read that texture.
SamplerState loam_trilinear_repeat_aniso8;
SamplerState loam_trilinear_clamp_aniso8;

// A ray's hit has no neighbouring pixels, and reads the finest mips.
#ifdef SHADER_STAGE_RAY_TRACING
#define LOAM_DDX(x) (0.0 * (x))
#define LOAM_DDY(x) (0.0 * (x))
#else
#define LOAM_DDX(x) ddx(x)
#define LOAM_DDY(x) ddy(x)
#endif

// The centres of a control map's outer texels lie on the terrain's edges.
#define LOAM_CONTROL(map, uv) map.tex.SampleGrad(loam_trilinear_clamp_aniso8, \
        (uv * (map.texelSize.zw - 1.0) + 0.5) * map.texelSize.xy, LOAM_DDX(uv), LOAM_DDY(uv))

// For a Custom Function node named Loam, with these ports in this order. Position is
// in metres from LOAM_ANCHOR, with +Z north. Normals are in world space.
$lvoid Loam_float(float3 Position, float3 Normal, $p, float Season,
$x$t                out float3 BaseColor, out float3 WorldNormal, out float Smoothness,
                out float Occlusion, out float Metallic) {
$b    loam_repeat = loam_trilinear_repeat_aniso8;
    loam_clamp = loam_trilinear_clamp_aniso8;
$g    float3 flip = float3(1.0, 1.0, -1.0);
    float3 p = Position * flip;
    LoamPoint at = loam_point(p, LOAM_DDX(p), LOAM_DDY(p), Normal * flip);
$u    LoamSample s = $c, Season);
    float3 orm = loam_sample_orm(s);
    BaseColor = loam_sample_color(s);
    WorldNormal = loam_sample_world_normal(s, at) * flip;
    Smoothness = 1.0 - orm.y;
    Occlusion = orm.x;
    Metallic = orm.z;
}

#endif
