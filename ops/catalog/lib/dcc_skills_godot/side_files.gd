@tool
extends RefCounted
## Which files beside an export are its own, and where new ones meet no one else's.
##
## The record is that of dcc_skills_common/side_files.py, so any host can export over another's.
## Names are paths from the export's folder.


static func record_of(target: String) -> String:
	return ".%s.side-files" % target.get_file()


## Gives the record's text, for files that now lie in `folder`.
static func describe(folder: String, names: PackedStringArray, prefix: String) -> String:
	var hashes := {}
	for name in names:
		hashes[prefix + name] = FileAccess.get_sha256(folder.path_join(name))
	return JSON.stringify(hashes, "  ") + "\n"


## Gives the record, and the side files that are still as it lists them.
static func replaceable(target: String) -> PackedStringArray:
	var folder := target.get_base_dir()
	var record := folder.path_join(record_of(target))
	if not FileAccess.file_exists(record):
		return [record_of(target)] if is_link(record) else []
	var names: PackedStringArray = [record_of(target)]
	var json := JSON.new()
	json.parse(FileAccess.get_file_as_string(record))
	# An export that is gone may have been renamed, and still use its side files.
	var is_valid := json.data is Dictionary and FileAccess.file_exists(target)
	var listed: Dictionary = json.data if is_valid else {}
	for name: String in listed:
		var place := folder.path_join(name)
		if (
			name != target.get_file()
			and _is_direct(folder, name)
			and FileAccess.file_exists(place)
			and not is_read_only(place)
			and FileAccess.get_sha256(place) == str(listed[name])
		):
			names.append(name)
	return names


## Gives "" if the side files can lie beside the export, or else such as `hero_files/`.
static func free_prefix(
	target: String, names: PackedStringArray, ours: PackedStringArray
) -> String:
	var prefix := ""
	var number := 1
	while not _are_free(target.get_base_dir(), prefix, names, ours):
		var suffix := "" if number == 1 else "_%d" % number
		prefix = "%s_files%s/" % [target.get_file().get_basename(), suffix]
		number += 1
	return prefix


static func is_link(path: String) -> bool:
	var folder := DirAccess.open(path.get_base_dir())
	return folder != null and folder.is_link(path)


static func is_taken(path: String) -> bool:
	return FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path) or is_link(path)


## A rename would not heed this, nor does root.
static func is_read_only(path: String) -> bool:
	if not FileAccess.file_exists(path):
		return false
	if OS.get_name() == "Windows":
		return FileAccess.get_read_only_attribute(path)
	return FileAccess.get_unix_permissions(path) & 0b010_010_010 == 0


static func _are_free(
	folder: String, prefix: String, names: PackedStringArray, ours: PackedStringArray
) -> bool:
	for bare in names:
		var name := prefix + bare
		if not _is_direct(folder, name) or is_taken(folder.path_join(name)) and name not in ours:
			return false
	return true


## Whether a name stays in the folder, and passes only real folders on its way.
static func _is_direct(folder: String, name: String) -> bool:
	var place := folder
	for part in name.replace("\\", "/").split("/"):
		if part in ["", ".", ".."] or FileAccess.file_exists(place):
			return false
		place = place.path_join(part)
		if is_link(place):
			return false
	return true
