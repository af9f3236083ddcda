//! Async operations. A script's job lives in its host, and a Rust handler's in this process.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use serde_json::Value;

use super::answers::Started;
use crate::operation::{Json, json};
use crate::registry::{Body, Wait, checked_result};
use crate::sessions::typed;
use crate::wire::{JobState, JobStatus, LIMITS, Method};
use crate::{Call, Error, ErrorCode, Registry, Sessions};

const MAX_RUNNING: usize = LIMITS.queue;
const MAX_FINISHED: usize = LIMITS.finished_jobs;

#[derive(Default)]
pub(super) struct Jobs {
    /// The oldest first, with how many there have been.
    own: Mutex<(VecDeque<Job>, u64)>,
}

struct Job {
    call: Call,
    status: Arc<Mutex<JobStatus>>,
    thread: JoinHandle<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Jobs {
    pub fn start(
        &self,
        registry: &Registry,
        key: &str,
        params: &Value,
        call: &Call,
    ) -> Result<Json, Error> {
        let status = Arc::new(Mutex::new(JobStatus {
            job_id: String::new(),
            key: key.into(),
            state: JobState::Running,
            progress: None,
            result: None,
            error: None,
        }));
        let heard = status.clone();
        // A job outlasts its request, so it has a cancellation and a listener of its own.
        let call = Call { cancelled: Arc::default(), ..call.clone() }
            .on_progress(move |progress| lock(&heard).progress = Some(progress));
        let admitted = registry.admit(key, params, &call)?;
        if let Body::Script(script) = &admitted.entry.body {
            let started = script.call(&admitted.entry, admitted.params, true, &admitted.context)?;
            return json(typed::<Value>(&started)?);
        }

        let (jobs, count) = &mut *lock(&self.own);
        let is_running = |job: &Job| lock(&job.status).state == JobState::Running;
        let running = jobs.iter().filter(|job| is_running(job)).count();
        if running == MAX_RUNNING {
            return Err(Error::new(
                ErrorCode::HostBusy,
                format_args!("{MAX_RUNNING} jobs are running, which is the limit"),
            ));
        }
        if let Some(oldest) = jobs
            .iter()
            .position(|job| !is_running(job))
            .filter(|_| jobs.len() - running >= MAX_FINISHED)
        {
            jobs.remove(oldest);
        }
        *count += 1;
        let id = format!("job-{}-{count}", std::process::id());
        lock(&status).job_id = id.clone();
        let its_status = status.clone();
        let thread = std::thread::spawn(move || {
            // Until its handler ends, nobody knows whether a job has failed.
            let outcome = admitted.run_until(Wait::End);
            finish(&mut lock(&its_status), outcome);
        });
        jobs.push_back(Job { call, status, thread });
        json(Started { job_id: id })
    }

    /// Ending the process would cut a handler off in the middle of its work.
    pub fn wait_for_all(&self) {
        let jobs = std::mem::take(&mut lock(&self.own).0);
        jobs.into_iter().for_each(|job| drop(job.thread.join()));
    }

    pub fn report(
        &self,
        id: &str,
        cancel: bool,
        registry: &Registry,
        client: &Sessions,
    ) -> Result<JobStatus, Error> {
        if let Some(job) = lock(&self.own).0.iter().find(|job| lock(&job.status).job_id == id) {
            if cancel {
                job.call.cancel();
            }
            return Ok(lock(&job.status).clone());
        }
        let (session, _) = id.rsplit_once('.').ok_or_else(|| {
            let message = format_args!(
                "this server has no job {id:.80}; it keeps those that it started, and the last {MAX_FINISHED} that finished"
            );
            Error::new(ErrorCode::InvalidParams, message)
        })?;
        let session = client.choose(Some(session)).map_err(|error| {
            Error::new(
                error.code(),
                format_args!(
                    "{error}. Its jobs ended with it, and may or may not have taken effect"
                ),
            )
        })?;
        let mut status: JobStatus = client.ask(&session, &Method::JobStatus { job: id })?;
        // A filter hides an operation's jobs with it.
        let entry = registry.find(&status.key)?;
        if cancel {
            status = client.ask(&session, &Method::JobCancel { job: id })?;
        }
        if let Some(result) = status.result.take() {
            finish(&mut status, checked_result(&entry.contract, &result));
        }
        Ok(status)
    }
}

fn finish(status: &mut JobStatus, outcome: Result<Json, Error>) {
    match outcome {
        Ok(result) => (status.state, status.result) = (JobState::Succeeded, Some(result)),
        Err(error) => {
            let is_cancelled = error.code() == ErrorCode::Cancelled;
            status.state = if is_cancelled { JobState::Cancelled } else { JobState::Failed };
            status.error = Some(error);
        }
    }
}
