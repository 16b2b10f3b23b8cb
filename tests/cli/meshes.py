"""Makes small mesh files, and reads the ones that Loam writes."""
import io
import json
import struct
from types import SimpleNamespace

import numpy as np
from PIL import Image

KINDS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
ATTRIBUTES = {"positions": "POSITION", "normals": "NORMAL", "uvs": "TEXCOORD_0",
              "colors": "COLOR_0", "tangents": "TANGENT"}


def ball(cells=12, radius=1.0, lumps=0.0):
    """Six charts, every second one mirrored. Red is X from 0 to 1. UVs have v down."""
    s, t = (it.ravel() for it in np.meshgrid(*[np.linspace(-1, 1, cells + 1)] * 2))
    first = np.arange(s.size).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    quads = (first + [0, 1, cells + 2, 0, cells + 2, cells + 1]).reshape(-1, 3)
    normals, uvs = [], []
    for face in range(6):
        sign = 1 - 2 * (face % 2)
        normals.append(np.roll(np.column_stack([sign + 0 * s, sign * s, t]), face // 2, 1))
        uvs.append(np.column_stack([(face % 3 + 0.5) / 3 + 0.15 * sign * s,
                                    (face // 3 + 0.5) / 2 - 0.22 * t]))
    normals = np.concatenate(normals)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    positions = normals * radius * (1 + lumps * np.sin(normals * 6).prod(1, keepdims=True))
    return SimpleNamespace(
        positions=positions, normals=None if lumps else normals, uvs=np.concatenate(uvs),
        colors=np.column_stack([0.5 + normals[:, 0] / 2, np.zeros((len(normals), 2))]),
        indices=np.concatenate([quads + face * s.size for face in range(6)]), tangents=None)


def png(values):
    file = io.BytesIO()
    Image.fromarray(np.rint(values).astype(np.uint8)).save(file, "png")
    return file.getvalue()


def write_gltf(path, nodes, materials=(), images=()):
    """A node is a dict of glTF's keys, with a `shape` and perhaps a `material`. An image is a URI
    or the bytes of a PNG. A .gltf gets a .bin beside it."""
    data, views, accessors = bytearray(), [], []

    def view(content):
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(content)})
        data.extend(content + bytes(-len(content) % 4))
        return len(views) - 1

    def accessor(values, kind, number):
        values = np.asarray(values, kind)
        accessors.append({"bufferView": view(values.tobytes()), "componentType": number,
                          "count": len(values), "type": KINDS[values.shape[1]]})
        return len(accessors) - 1

    meshes = []
    for node in nodes:
        shape = node["shape"]
        meshes.append({"primitives": [{
            "attributes": {name: accessor(getattr(shape, key), "<f4", 5126)
                           for key, name in ATTRIBUTES.items() if getattr(shape, key) is not None},
            "indices": accessor(shape.indices.reshape(-1, 1), "<u4", 5125),
            **{key: node[key] for key in ["material"] if key in node}}]})
    file = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [*range(len(nodes))]}],
            "nodes": [{"mesh": i, **{key: value for key, value in node.items()
                                     if key not in ("shape", "material")}}
                      for i, node in enumerate(nodes)],
            "images": [{"uri": it} if isinstance(it, str) else
                       {"bufferView": view(it), "mimeType": "image/png"} for it in images],
            "textures": [{"source": i} for i in range(len(images))], "materials": list(materials),
            "meshes": meshes, "accessors": accessors, "bufferViews": views,
            "buffers": [{"byteLength": len(data)}]}
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".gltf":
        file["buffers"][0]["uri"] = path.with_suffix(".bin").name
        path.with_suffix(".bin").write_bytes(data)
    text = json.dumps({key: value for key, value in file.items() if value != []}).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(text if path.suffix == ".gltf" else struct.pack(
        "<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text +
        struct.pack("<I4s", len(data), b"BIN") + data)
    return path


def write_obj(path, shape, head=""):
    lines = [f"v {x:.7g} {y:.7g} {z:.7g} {red:.7g} 0 0"
             for (x, y, z), red in zip(shape.positions, shape.colors[:, 0])]
    lines += [f"vn {x:.7g} {y:.7g} {z:.7g}" for x, y, z in shape.normals]
    lines += [f"vt {u:.7g} {1 - v:.7g}" for u, v in shape.uvs]
    lines += ["f " + " ".join(f"{i}/{i}/{i}" for i in corners) for corners in shape.indices + 1]
    path.write_text(head + "\n".join(lines) + "\n")
    return path


def write_fbx(path, shape, z_up=False):
    """As text, in centimetres."""
    def array(name, values):
        values = np.ravel(values)
        return f"{name}: *{values.size} {{\na: {','.join(f'{it:.7g}' for it in values)}\n}}\n"

    def element(kind, name, values):
        return (f'LayerElement{kind}: 0 {{\nMappingInformationType: "ByPolygonVertex"\n'
                f'ReferenceInformationType: "Direct"\n{array(name, values[shape.indices])}}}\n')

    def turned(vectors):
        return vectors[:, [0, 2, 1]] * [1, -1, 1] if z_up else vectors

    kinds = {"Normal": ("Normals", turned(shape.normals)),
             "UV": ("UV", shape.uvs * [1, -1] + [0, 1]),
             "Color": ("Colors", np.pad(shape.colors, ((0, 0), (0, 1))))}
    settings = {"UpAxis": 1 + z_up, "FrontAxis": 2 - z_up, "FrontAxisSign": 1 - 2 * z_up}
    path.write_text(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\n" +
        "".join(f'P: "{key}", "int", "Integer", "",{value}\n' for key, value in settings.items()) +
        'P: "UnitScaleFactor", "double", "Number", "",1\n}\n}\n'
        'Objects: {\nGeometry: 1, "Geometry::ball", "Mesh" {\n' +
        array("Vertices", 100 * turned(shape.positions)) +
        array("PolygonVertexIndex", shape.indices * [1, 1, -1] - [0, 0, 1]) +
        "".join(element(kind, *rest) for kind, rest in kinds.items()) + "Layer: 0 {\n" +
        "".join(f'LayerElement: {{\nType: "LayerElement{kind}"\nTypedIndex: 0\n}}\n'
                for kind in kinds) +
        '}\n}\nModel: 2, "Model::ball", "Mesh" {\nVersion: 232\n}\n}\n'
        'Connections: {\nC: "OO",2,0\nC: "OO",1,2\n}\n')
    return path


def read_glb(path):
    """Its first primitive, with `images` by name and the whole `file`."""
    data = path.read_bytes()
    size, = struct.unpack_from("<I", data, 12)
    file = json.loads(data[20:20 + size])

    def view(index):
        start = 28 + size + file["bufferViews"][index]["byteOffset"]
        return data[start:start + file["bufferViews"][index]["byteLength"]]

    def values(index):
        accessor = file["accessors"][index]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(view(accessor["bufferView"]), kind).reshape(accessor["count"], -1)

    primitive = file["meshes"][0]["primitives"][0]
    attributes = primitive["attributes"]
    return SimpleNamespace(
        **{key: values(attributes[name]) if name in attributes else None
           for key, name in ATTRIBUTES.items()},
        indices=values(primitive["indices"]).reshape(-1, 3), file=file,
        images={it["name"]: np.asarray(Image.open(io.BytesIO(view(it["bufferView"])))).astype(int)
                for it in file.get("images", [])})


def at_uvs(picture, uvs):
    """The nearest texels."""
    x, y = (np.clip(uvs, 0, 0.99999) * picture.shape[1::-1]).astype(int).T
    return picture[y, x]
