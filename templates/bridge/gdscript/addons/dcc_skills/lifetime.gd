@tool
extends RefCounted
## Ends the process when the launcher has gone. It lasts as long as the tree does.

const Limits := preload("limits.gd")

var _thread := Thread.new()
var _is_closed := false
var _is_quitting := false


func watch_stdin(tree: SceneTree, withdraw: Callable) -> void:
	# Unlike a method, a lambda keeps this object alive.
	tree.root.tree_exiting.connect(func() -> void: _quit())
	_thread.start(_wait.bind(tree, withdraw))


func _wait(tree: SceneTree, withdraw: Callable) -> void:
	while not OS.read_buffer_from_stdin(1).is_empty():
		pass
	_is_closed = true
	if withdraw.is_valid():
		withdraw.call()
	tree.quit.call_deferred()
	var until := Limits.now() + Limits.EXIT_TIME
	while not _is_quitting:
		if Limits.now() > until:
			OS.kill(OS.get_process_id())
		OS.delay_msec(5)


func _quit() -> void:
	_is_quitting = true
	# A read of stdin cannot be interrupted, and an ordinary exit would wait for it.
	if not _is_closed:
		OS.kill(OS.get_process_id())
	_thread.wait_to_finish()
