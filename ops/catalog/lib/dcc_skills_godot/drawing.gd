@tool
extends RefCounted
## Draws a scene with Godot's own renderer, in an even light.

const _SIZE := Vector2i(360, 270)
const _BACKGROUND := Color(0.247, 0.271, 0.314)


## Writes the job's `picture`, and gives what went wrong.
static func write(scene: Node, job: Dictionary) -> String:
	var tree := Engine.get_main_loop() as SceneTree
	var view := SubViewport.new()
	view.size = _SIZE
	view.own_world_3d = true
	view.msaa_3d = Viewport.MSAA_4X
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for light: Light3D in scene.find_children("*", "Light3D"):
		light.light_energy = 0
	var camera := _camera(_point(job.eye as Array), _point(job.target as Array))
	view.add_child(scene)
	view.add_child(camera)
	await tree.process_frame
	tree.root.add_child(view)
	camera.make_current()
	for _frame in 2:
		await RenderingServer.frame_post_draw
	var error := view.get_texture().get_image().save_png(str(job.picture))
	view.remove_child(scene)
	view.free()
	return "" if error == OK else error_string(error)


static func _point(numbers: Array) -> Vector3:
	return Vector3(numbers[0] as float, numbers[2] as float, -(numbers[1] as float))


static func _camera(eye: Vector3, target: Vector3) -> Camera3D:
	var camera := Camera3D.new()
	camera.fov = 30
	camera.near = eye.distance_to(target) / 100
	camera.far = eye.distance_to(target) * 200
	camera.transform = Transform3D(Basis.looking_at((target - eye).normalized()), eye)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = _BACKGROUND
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.45, 0.45, 0.45)
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.4, -0.4, 0)
	sun.light_energy = 0.5
	camera.add_child(sun)
	return camera
