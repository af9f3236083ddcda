//! Decides which thread takes a step that may block: a read, a call or a write.
//!
//! Most steps are over sooner than another thread would wake, so the thread that drives the runtime
//! takes them itself. If it stays in one for a moment, another thread goes on with the runtime.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, Thread};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::{Notify, oneshot};
use tokio::task::yield_now;

/// A step keeps the runtime waiting for one or two of these at most.
const MOMENT: Duration = Duration::from_millis(1);
const POOL_THREADS: usize = 512;

struct Step {
    /// It waits for the client's next message, which usually comes only after our answer.
    is_last: bool,
    /// Lowers the count that it is given, and only then hands its outcome over.
    take: Box<dyn FnOnce(&AtomicUsize) + Send>,
}

/// An error if the step panicked. The step is taken even if this is dropped.
pub(super) type Outcome<T> = oneshot::Receiver<T>;

pub(super) struct Turns {
    runtime: Runtime,
    queue: Mutex<VecDeque<Step>>,
    queued: Notify,
    /// How many steps are under way, on any thread.
    taken: AtomicUsize,
    /// Odd while the driving thread is in a step.
    turn: AtomicU64,
    watcher: Thread,
}

impl Turns {
    /// Runs a future to its end. Steps that are then under way are left to themselves.
    pub fn run<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
        main: impl FnOnce(Arc<Self>) -> F,
    ) -> std::io::Result<T> {
        let turns = Arc::new(Self {
            runtime: Builder::new_current_thread()
                .max_blocking_threads(POOL_THREADS)
                .enable_all()
                .build()?,
            queue: Mutex::default(),
            queued: Notify::new(),
            taken: AtomicUsize::new(0),
            turn: AtomicU64::new(0),
            watcher: thread::current(),
        });
        let (main, watcher) = (turns.runtime.spawn(main(turns.clone())), thread::current());
        let (sender, ended) = mpsc::channel();
        turns.runtime.spawn(async move {
            drop(sender.send(main.await));
            watcher.unpark();
        });
        turns.hand_on();
        loop {
            if let Ok(outcome) = ended.try_recv() {
                return outcome.map_err(|error| resume_unwind(error.into_panic()));
            }
            turns.watch();
        }
    }

    pub fn take<T: Send + 'static>(&self, step: impl FnOnce() -> T + Send + 'static) -> Outcome<T> {
        self.add(false, step)
    }

    /// For the wait for the client's next message.
    pub fn take_last<T: Send + 'static>(
        &self,
        step: impl FnOnce() -> T + Send + 'static,
    ) -> Outcome<T> {
        self.add(true, step)
    }

    fn add<T: Send + 'static>(
        &self,
        is_last: bool,
        step: impl FnOnce() -> T + Send + 'static,
    ) -> Outcome<T> {
        let (sender, outcome) = oneshot::channel();
        let take = Box::new(|taken: &AtomicUsize| {
            let done = catch_unwind(AssertUnwindSafe(step));
            taken.fetch_sub(1, SeqCst);
            drop(done.map(|value| sender.send(value)));
        });
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).push_back(Step { is_last, take });
        self.queued.notify_one();
        outcome
    }

    fn watch(self: &Arc<Self>) {
        let turn = self.turn.load(SeqCst);
        if turn.is_multiple_of(2) {
            return thread::park();
        }
        thread::sleep(MOMENT);
        if self.end(turn) {
            self.hand_on();
        }
    }

    /// The driving thread and the watcher both try this, and the first to do so wins.
    fn end(&self, turn: u64) -> bool {
        self.turn.compare_exchange(turn, turn + 1, SeqCst, SeqCst).is_ok()
    }

    fn hand_on(self: &Arc<Self>) {
        let turns = self.clone();
        self.runtime.spawn_blocking(move || turns.drive());
    }

    fn drive(self: Arc<Self>) {
        loop {
            let (step, turns) = (self.runtime.block_on(self.next()), self.clone());
            let take = move || (step.take)(&turns.taken);
            // The other step may end at any time, and its answer must not wait for this one.
            if let others @ 1.. = self.taken.fetch_add(1, SeqCst) {
                // Slow calls may fill the pool, and the client can still cancel them.
                match step.is_last && others > POOL_THREADS / 2 {
                    true => drop(thread::spawn(take)),
                    false => drop(self.runtime.spawn_blocking(take)),
                }
                continue;
            }
            let turn = self.turn.fetch_add(1, SeqCst) + 1;
            self.watcher.unpark();
            take();
            if !self.end(turn) {
                return;
            }
        }
    }

    async fn next(&self) -> Step {
        // What the last step has set going comes first, since it may add a step.
        yield_now().await;
        loop {
            let step = {
                let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
                let first = queue.iter().position(|step| !step.is_last);
                queue.remove(first.unwrap_or(0))
            };
            match step {
                Some(step) => return step,
                None => self.queued.notified().await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn steps_that_wait_for_each_other_all_end() {
        let sum = Turns::run(|turns| async move {
            let (mut random, mut sum) = (fastrand::Rng::with_seed(18), 0);
            for _ in 0..300 {
                let count = random.usize(1..5);
                let all = Arc::new(Barrier::new(count));
                let steps = Vec::from_iter((0..count).map(|_| {
                    let (all, pause) = (all.clone(), Duration::from_micros(random.u64(..2500)));
                    turns.add(random.bool(), move || {
                        thread::sleep(pause);
                        usize::from(all.wait().is_leader())
                    })
                }));
                for step in steps {
                    sum += step.await.unwrap();
                }
            }
            sum
        });
        assert_eq!(sum.unwrap(), 300);
    }

    #[test]
    fn a_step_that_panics_or_never_ends_holds_nothing_up() {
        let outcomes = Turns::run(|turns| async move {
            let failed = turns.take(|| panic!("in a step")).await.is_err();
            let (sender, never) = mpsc::channel::<()>();
            std::mem::forget(sender);
            drop(turns.take(move || never.recv()));
            (failed, turns.take_last(|| 7).await)
        });
        assert_eq!(outcomes.unwrap(), (true, Ok(7)));
    }
}
