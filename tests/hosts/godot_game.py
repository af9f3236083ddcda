"""A small game with what a save could lose, in a headless Godot or in the editor."""

import contextlib
import struct
import zlib

import godot_support
import support

LEVEL = """[gd_scene load_steps=9 format=3 uid="uid://cabcdefgh12"]

[ext_resource type="PackedScene" uid="uid://bprop1234567" path="res://prop.tscn" id="1_prop"]
[ext_resource type="Texture2D" uid="uid://bskin1234567" path="res://skin.png" id="2_skin"]
[ext_resource type="Script" path="res://player.gd" id="3_code"]

[sub_resource type="StandardMaterial3D" id="Paint"]
albedo_texture = ExtResource("2_skin")

[sub_resource type="BoxMesh" id="Box"]
material = SubResource("Paint")

[sub_resource type="Animation" id="Rise"]
tracks/0/type = "value"
tracks/0/imported = false
tracks/0/enabled = true
tracks/0/path = NodePath("Crate:position")
tracks/0/interp = 1
tracks/0/loop_wrap = true
tracks/0/keys = {
"times": PackedFloat32Array(0, 1),
"transitions": PackedFloat32Array(1, 1),
"update": 0,
"values": [Vector3(0, 5, 0), Vector3(0, 9, 0)]
}

[sub_resource type="AnimationLibrary" id="Clips"]
_data = {
&"rise": SubResource("Rise")
}

[sub_resource type="Gradient" id="Spare"]

[node name="Level" type="Node3D"]

; The artist's own note.
[node name="Crate" type="MeshInstance3D" parent="." groups=["props"]]
mesh = SubResource("Box")
metadata/note = "two
[node name=\\"lines\\"]; é"

[node name="Chair" parent="." instance=ExtResource("1_prop")]

[node name="Leg" parent="Chair" index="0"]
visible = false

[node name="Player" type="Node3D" parent="." node_paths=PackedStringArray("target")]
script = ExtResource("3_code")
speed = 3.5
target = NodePath("../Crate")

[node name="Clock" type="Timer" parent="Player"]
autostart = true

[node name="Land" type="AbsentTerrain" parent="."]
height_map = ExtResource("2_skin")
tiles = 12

[node name="Clips" type="AnimationPlayer" parent="."]
libraries = {
&"": SubResource("Clips")
}
autoplay = "rise"

[connection signal="timeout" from="Player/Clock" to="Player" method="tick"]
[connection signal="eroded" from="Land" to="Player" method="tick"]

[editable path="Chair"]
"""
PROP = """[gd_scene format=3 uid="uid://bprop1234567"]
[sub_resource type="BoxMesh" id="box"]
[node name="Prop" type="Node3D"]
[node name="Leg" type="MeshInstance3D" parent="."]
mesh = SubResource("box")
"""
PLAYER = """extends Node3D
@export var speed := 1.0
@export var target: Node3D
func _ready() -> void:
\tScore.points += 1
\ttarget.queue_free()
func tick() -> void:
\tpass
"""


def png():
    def chunk(kind, body):
        size, checksum = len(body), zlib.crc32(kind + body)
        return struct.pack(">I", size) + kind + body + struct.pack(">I", checksum)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"\0\xff\0\0"))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


@contextlib.contextmanager
def running(place, folder):
    """`place` is `editor`, `headless` in the game's folder, or headless `outside` it."""
    client = support.Client("godot", folder)
    client.game = game = folder / "game"
    client.trial = godot_support.Trial(client)
    game.mkdir()
    settings = '[autoload]\nScore="*res://score.gd"\n'
    for name, text in {
        "project.godot": f"config_version=5\n{settings}",
        "score.gd": "extends Node\nvar points := 0\n",
        "player.gd": PLAYER,
        "prop.tscn": PROP,
    }.items():
        (game / name).write_text(text)
    (game / "skin.png").write_bytes(png())
    if place == "editor":
        godot = godot_support.editor(client, settings)
    else:
        godot = godot_support.headless(client, game if place == "headless" else folder)
    with godot:
        yield client


@contextlib.contextmanager
def raw_switch_off(client):
    value = client.env.pop("DCC_SKILLS_ALLOW_RAW_EXECUTION")
    try:
        yield
    finally:
        client.env["DCC_SKILLS_ALLOW_RAW_EXECUTION"] = value
