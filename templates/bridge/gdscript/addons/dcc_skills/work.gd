@tool
extends RefCounted
## The queue between the network thread and the main thread, and the table of jobs.

const Job := preload("job.gd")
const Limits := preload("limits.gd")
const Task := preload("task.gd")
const Wire := preload("wire.gd")

var _lock := Mutex.new()
var _queue: Array[Task] = []
var _running: Task
var _jobs: Dictionary[String, Job] = {}
var _finished: Array[Job] = []
var _finished_bytes := 0
var _came_round := Limits.now()
var _is_stopped := false


func status() -> Dictionary:
	_lock.lock()
	_drop_unwanted()
	var facts := {
		"busy": _running != null or Limits.now() - _came_round > Limits.STALL_TIME,
		"running": null,
		"queued": _queue.size(),
	}
	if _running != null:
		facts.running = _running.key
	_lock.unlock()
	return facts


## Gives the refusal, or nothing.
func submit(task: Task) -> Dictionary:
	_lock.lock()
	_drop_unwanted()
	var has_room := _queue.size() < Limits.QUEUE
	if has_room:
		_queue.append(task)
		if task is Job:
			_jobs[(task as Job).id] = task
	_lock.unlock()
	var problem := "the host's queue is at its limit of %d calls" % Limits.QUEUE
	return {} if has_room else Wire.failure("host_busy", problem)


func report_job(job_id: String, should_cancel: bool) -> Dictionary:
	_lock.lock()
	var job: Job = _jobs.get(job_id)
	_lock.unlock()
	if job == null:
		var problem := "this session has no job %s; it keeps the last %d that finished"
		return Wire.failure("invalid_params", problem % [job_id, Limits.FINISHED_JOBS])
	if should_cancel:
		cancel(func(task: Task) -> bool: return task == job)
	return {"result": job.report()}


func cancel(is_chosen: Callable) -> void:
	_lock.lock()
	for task: Task in _queue.filter(is_chosen):
		_drop(task, "cancelled", "was cancelled before it started")
	if _running != null and is_chosen.call(_running):
		_running.is_asked_to_stop = true
	_lock.unlock()


## Does what is due on the network thread.
func tick() -> void:
	_lock.lock()
	_drop_unwanted()
	if _running != null:
		_running.tick()
	_lock.unlock()


## Starts nothing more, and asks a running body to end.
func stop() -> void:
	_is_stopped = true
	cancel(func(_task: Task) -> bool: return true)


## Gives the main thread its next task, which now counts as running, or null.
func take() -> Task:
	_lock.lock()
	_came_round = Limits.now()
	var first: Task = null if _queue.is_empty() or _running != null else _queue[0]
	_lock.unlock()
	if first == null:
		return null
	first.prepare()
	_lock.lock()
	_drop_unwanted()
	if not _is_stopped and first in _queue:
		_running = _queue.pop_front()
	_lock.unlock()
	return _running


## Answers under the lock, so that no later status names the task.
func finish(outcome: Dictionary, size: int) -> void:
	_lock.lock()
	_running.finish(outcome, size)
	_retire(_running)
	_running = null
	_came_round = Limits.now()
	_lock.unlock()


func _drop_unwanted() -> void:
	for task: Task in _queue.duplicate():
		if not task.is_wanted():
			_queue.erase(task)
		elif task.deadline <= Time.get_unix_time_from_system():
			_drop(task, "timeout", "timed out in the queue, and did not run")


func _drop(task: Task, code: String, what: String) -> void:
	_queue.erase(task)
	task.finish(Wire.failure(code, "%s %s" % [task.key, what]))
	_retire(task)


func _retire(task: Task) -> void:
	# The parameters may be large.
	task.request = {}
	var job := task as Job
	if job == null:
		return
	_finished.append(job)
	_finished_bytes += job.size
	while _finished.size() > Limits.FINISHED_JOBS or _finished_bytes > Limits.FINISHED_JOB_BYTES:
		var oldest: Job = _finished.pop_front()
		_finished_bytes -= oldest.size
		_jobs.erase(oldest.id)
