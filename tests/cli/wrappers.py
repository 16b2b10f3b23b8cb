"""Stand-ins for the code that Unity and Unreal put around Loam's wrappers."""
import re

UNITY = """\
struct UnityTexture2DArray {{ Texture2DArray tex; SamplerState samplerstate; }};
struct UnityTexture2D {{ Texture2D tex; SamplerState samplerstate; float4 texelSize; }};
{source}
Texture2DArray bound; Texture2D control;
float4 shade(float3 p) {{
    UnityTexture2DArray t; t.tex = bound;
    UnityTexture2D c; c.tex = control; c.texelSize = float4(0.125, 0.125, 8, 8);
    float3 color, normal; float x, y, z;
    Loam_float(p, p, {paint}, 0, {mesh}{textures}color, normal, x, y, z);
    return float4(color + normal, x + y + z);
}}
"""
UNREAL = """{source}
Texture2DArray bound; SamplerState bound_sampler;
float3 node({parameters}, inout float3 WorldNormal, inout float3 ORM) {{
{code}}}
float4 shade(float3 p) {{
    float3 normal = 0, orm = 0;
    return float4(node({arguments}, normal, orm) + normal + orm, 1);
}}
"""
PIXEL = "float4 main(float3 p : TEXCOORD0) : SV_Target { return shade(p); }\n"
RAY_HIT = """
struct Payload { float4 color; };
[shader("closesthit")] void main(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
    payload.color = shade(WorldRayOrigin() + RayTCurrent() * WorldRayDirection());
}
"""


def unity(folder):
    """Defines shade(position), with a value for each port."""
    source = (folder / "loam_unity.hlsl").read_text()
    ports = source[source.index("void Loam_float"):]
    return UNITY.format(
        source=source, paint="p.xz" if "float2 UV" in ports else "p.xyzz",
        mesh="p.xy, p, 0, " * ("MeshUV" in ports),
        textures="t, " * ports.count("UnityTexture2DArray ") + "c, " * ports.count("Texture2D "))


def unreal(folder):
    """The same, with the inputs that the node's comment lists."""
    code = (folder / "loam_unreal_node.txt").read_text()
    known = {"Position": ("float3", "p"), "Normal": ("float3", "p"), "Paint": ("float4", "p.xyzz"),
             "MeshUV": ("float2", "p.xy"), "SceneNormal": ("float3", "p")}
    parameters, arguments = [], []
    for name in re.search("// Inputs: (.*)", code)[1].split(", "):
        kind, value = known.get(name, ("float", "p.x"))
        if name[0].islower():
            kind, value = f"Texture2DArray {name}, SamplerState", "bound, bound_sampler"
            name += "Sampler"
        parameters.append(f"{kind} {name}")
        arguments.append(value)
    return UNREAL.format(source=(folder / "loam_unreal.ush").read_text(), code=code,
                         parameters=", ".join(parameters), arguments=", ".join(arguments))
