extends SceneTree
## Serves a scene of its own: `godot --headless --script start.gd`.

const Bridge := preload("addons/dcc_skills/bridge.gd")
const HeadlessDocument := preload("addons/dcc_skills/headless_document.gd")


func _initialize() -> void:
	# Nothing is inside the tree before the first frame.
	await process_frame
	var bridge := Bridge.new(HeadlessDocument.new(root))
	root.add_child(bridge)
	if not bridge.start():
		quit(1)
