"""Runs in GIMP: a busy image, and all that a read must leave as it was."""

import hashlib

from gi.repository import Gegl, Gimp


def make_busy():
    image = Gimp.get_images()[0]
    layer = image.get_layer_by_name("Ink")
    image.select_ellipse(Gimp.ChannelOps.REPLACE, 4, 4, 20, 12)
    layer.edit_fill(Gimp.FillType.WHITE)
    layer.add_mask(layer.create_mask(Gimp.AddMaskType.SELECTION))
    layer.set_offsets(3, -2)
    image.get_layer_by_name("Top").set_visible(False)
    image.add_hguide(8)
    image.set_selected_layers([layer])


def pixels(drawable):
    whole = Gegl.Rectangle.new(0, 0, drawable.get_width(), drawable.get_height())
    data = drawable.get_buffer().get(whole, 1, "RGBA u8", Gegl.AbyssPolicy.NONE)
    return hashlib.sha256(bytes(data)).hexdigest()


def layers(items):
    return [
        [
            *(each.get_id(), each.get_name(), each.get_visible(), each.get_opacity()),
            *(list(each.get_offsets()), each.get_mask() and pixels(each.get_mask())),
            layers(each.get_children()) if each.is_group() else pixels(each),
        ]
        for each in items
    ]


def fingerprint():
    return [
        {
            "id": image.get_id(),
            "files": [
                file and file.get_uri()
                for file in (image.get_file(), image.get_exported_file())
            ],
            "changed": image.is_dirty(),
            "undo": image.undo_is_enabled(),
            "selected": [each.get_id() for each in image.get_selected_layers()],
            "selection": pixels(image.get_selection()),
            "guide": image.find_next_guide(0),
            "parasites": sorted(image.get_parasite_list()),
            "layers": layers(image.get_layers()),
        }
        for image in Gimp.get_images()
    ]
