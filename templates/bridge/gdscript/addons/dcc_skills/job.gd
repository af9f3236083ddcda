@tool
extends "task.gd"
## A call that outlasts its client, and keeps its outcome.

const _LONGEST_ID := -9223372036854775807

var id: String
var size := 0

var _timeout: float
var _lock := Mutex.new()
var _facts: Dictionary


func _init(call_request: Dictionary, job_id: String) -> void:
	super(call_request)
	id = job_id
	_timeout = request.get("timeout_secs", INF)
	_facts = {"job_id": id, "key": key, "state": "queued"}


func report() -> Dictionary:
	_lock.lock()
	var facts := _facts.duplicate()
	_lock.unlock()
	return facts


func begin() -> bool:
	deadline = Time.get_unix_time_from_system() + _timeout
	_note({"state": "running"})
	return true


func message_for(outcome: Dictionary) -> Dictionary:
	return {"id": _LONGEST_ID, "result": outcome.merged({"state": "succeeded"}).merged(report())}


func finish(outcome: Dictionary, message_size := 0) -> void:
	var state := "succeeded"
	if "error" in outcome:
		state = "cancelled" if outcome.error.code == "cancelled" else "failed"
	size = message_size
	_note(outcome.merged({"state": state}))


func _report(latest: Dictionary) -> void:
	_note({"progress": latest})


func _note(facts: Dictionary) -> void:
	_lock.lock()
	_facts.merge(facts, true)
	_lock.unlock()
