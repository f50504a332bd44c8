#!/usr/bin/env python3
"""Writes assets/models/still_life.glb: a small model with one of each kind of material.

Every shape is a profile turned about the y axis. The build does not run this; run it after changing it.
"""
import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any, Callable, Sequence

Profile = list[tuple[float, float]]  # radius and height, from the bottom up; a repeated point is a crease
Json = dict[str, Any]

binary = bytearray()
gltf: dict[str, list[Json]] = {
    key: [] for key in ("bufferViews", "accessors", "images", "textures", "materials", "meshes", "nodes")
}


def add(key: str, item: Json) -> int:
    gltf[key].append(item)
    return len(gltf[key]) - 1


def view(data: bytes) -> int:
    offset = len(binary)
    binary.extend(data + bytes(-len(data) % 4))
    return add("bufferViews", {"buffer": 0, "byteOffset": offset, "byteLength": len(data)})


def accessor(rows: Sequence[Sequence[float]], code: str = "f") -> int:
    width = len(rows[0])
    data = b"".join(struct.pack(f"<{width}{code}", *row) for row in rows)
    columns = list(zip(*struct.iter_unpack(f"<{width}{code}", data)))
    return add("accessors", {"bufferView": view(data), "count": len(rows), "componentType": {"f": 5126, "H": 5123}[code],
                             "type": f"VEC{width}" if width > 1 else "SCALAR",
                             "min": [min(column) for column in columns], "max": [max(column) for column in columns]})


def texture(name: str, texel: Callable[[float, float], Sequence[int]], side: int = 128) -> Json:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    centres = [(i + 0.5) / side for i in range(side)]
    rows = b"".join(b"\0" + b"".join(bytes(texel(u, v)) for u in centres) for v in centres)
    png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    png += chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    source = add("images", {"name": name, "mimeType": "image/png", "bufferView": view(png)})
    return {"index": add("textures", {"source": source})}


def material(color: Sequence[float], metallic: float, roughness: float, base_map: Json | None = None, **more: Any) -> int:
    surface: Json = {"baseColorFactor": color, "metallicFactor": metallic, "roughnessFactor": roughness}
    if base_map:
        surface["baseColorTexture"] = base_map
    return add("materials", {"pbrMetallicRoughness": surface, **more})


def turned(profile: Profile, paint: int, steps: int = 32, repeats: tuple[float, float] = (1, 1)) -> int:
    positions, normals, uvs, indices = [], [], [], []
    for row, (radius, height) in enumerate(profile):
        below, above = profile[max(row - 1, 0)], profile[min(row + 1, len(profile) - 1)]
        length = math.dist(below, above)
        outward, upward = (above[1] - below[1]) / length, (below[0] - above[0]) / length
        for step in range(steps + 1):
            sine, cosine = math.sin(math.tau * step / steps), math.cos(math.tau * step / steps)
            positions.append((radius * sine, height, radius * cosine))
            normals.append((outward * sine, upward, outward * cosine))
            uvs.append((repeats[0] * step / steps, repeats[1] * (1 - row / (len(profile) - 1))))
            if step < steps and above != profile[row]:
                at, over = len(positions) - 1, len(positions) + steps
                indices += [(index,) for index in (at, at + 1, over, over, at + 1, over + 1)]
    attributes = {"POSITION": accessor(positions), "NORMAL": accessor(normals), "TEXCOORD_0": accessor(uvs)}
    return add("meshes", {"primitives": [{"attributes": attributes, "indices": accessor(indices, "H"), "material": paint}]})


def place(name: str, mesh: int, at: Sequence[float], **more: Any) -> None:
    add("nodes", {"name": name, "mesh": mesh, "translation": at, **more})


def ball(radius: float, rows: int = 16) -> Profile:
    angles = [math.pi * row / rows for row in range(rows + 1)]
    return [(radius * math.sin(angle), radius * (1 - math.cos(angle))) for angle in angles]


def dimple(u: float, v: float) -> Sequence[int]:
    x, y = 0.35 * math.sin(math.tau * u), 0.35 * math.sin(math.tau * v)
    return [round(127.5 + 127.5 * value) for value in (x, y, math.sqrt(1 - x * x - y * y))] + [255]


def arrange() -> None:
    grain = texture("wood", lambda u, v: [round(c * (0.9 + 0.1 * math.sin(math.tau * 24 * v))) for c in (150, 104, 66)] + [255])
    place("board", turned([(0, -0.1), (1.7, -0.1), (1.7, -0.1), (1.7, 0), (1.7, 0), (0, 0)],
                          material((1, 1, 1, 1), 0, 0.6, grain), 64, (1, 3)), (0, 0, 0))
    glaze = texture("glaze", lambda u, v: (30, 64, 150, 255) if (5 * v + abs(u - 0.5)) % 1 < 0.35 else (240, 238, 230, 255))
    vase = [(0.25 + 0.17 * math.sin(5.6 * row / 24), 1.5 * row / 24) for row in range(25)]
    place("vase", turned(vase, material((1, 1, 1, 1), 0, 0.25, glaze, doubleSided=True), repeats=(8, 1)), (-0.25, 0, -0.55))
    gold = material((1, 0.72, 0.3, 1), 1, 0.3, normalTexture=texture("dimples", dimple, 32))
    place("hammered ball", turned(ball(0.36), gold, repeats=(14, 7)), (-0.85, 0, 0.45))

    holes = texture("lattice", lambda u, v: (40, 42, 46, 0 if abs(u - 0.5) + abs(v - 0.5) < 0.52 else 255))
    lattice = material((1, 1, 1, 1), 0, 0.5, holes, alphaMode="MASK", doubleSided=True)
    place("lantern", turned([(0.33, 0), (0.33, 0.8)], lattice, repeats=(10, 4)), (0.85, 0, -0.35))
    place("lamp", turned(ball(0.2, 8), material((0, 0, 0, 1), 0, 1, emissiveFactor=(1, 0.62, 0.22)), 16), (0.85, 0, -0.35))
    glass = material((0.3, 0.8, 0.7, 0.4), 0, 0.15, alphaMode="BLEND")
    place("glass dome", turned([(r, h - 0.45) for r, h in ball(0.45)[8:]], glass), (0.45, 0, 0.75))
    beads = [(0.24 * math.sin(math.tau * i / 9), 0, 0.24 * math.cos(math.tau * i / 9)) for i in range(9)]
    place("beads", turned(ball(0.075, 8), material((0.7, 0.04, 0.04, 1), 0, 0.3), 12), (0.45, 0, 0.75),
          extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": accessor(beads)}}})


def main() -> None:
    arrange()
    document = {"asset": {"version": "2.0"}, "extensionsUsed": ["EXT_mesh_gpu_instancing"], "scene": 0,
                "scenes": [{"nodes": list(range(len(gltf["nodes"])))}], "buffers": [{"byteLength": len(binary)}], **gltf}
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(binary)) + b"BIN\0" + binary
    path = Path(__file__).resolve().parent.parent / "assets/models/still_life.glb"
    path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    main()
