@tool
extends RefCounted
## The picture files that a model names.

const CodeGuard := preload("code_guard.gd")

const EXTENSIONS: Array[String] = [
	"bmp", "dds", "exr", "hdr", "jpeg", "jpg", "ktx", "png", "svg", "tga", "webp"
]


## Gives the game's own texture if it has imported the file. Gives null for what is no picture.
static func texture(path: String) -> Texture2D:
	if path.get_extension().to_lower() not in EXTENSIONS or not FileAccess.file_exists(path):
		return null
	if ResourceLoader.exists(path) and CodeGuard.new().load_data(path) is Texture2D:
		return ResourceLoader.load(path) as Texture2D
	var image := Image.load_from_file(path)
	var loaded := ImageTexture.create_from_image(image) if image != null else null
	if loaded != null:
		loaded.resource_name = path.get_file().get_basename()
	return loaded
