//! Runs searches and proofs a slice at a time, and side by side, with the same results on any number of threads.
//!
//! A *job* is an `async` function that reports its work by awaiting [`work`]. It never waits for anything. It only
//! pauses once it has done a slice of work, so that whoever polls it can stop, draw a frame or run another job.
//!
//! [`in_parallel`] polls several jobs in *rounds*: each job gets one slice, on any thread, and the results are put in
//! the order of the jobs. Where a job pauses depends only on its own work, so every round is the same on every machine.
//!
//! On one thread, a round of many jobs can take longer than a frame. So it can be *interrupted* between two jobs. Unlike
//! a pause, that ends no slice, and so changes no result.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Work is counted in ticks of the game. Looking at one state of a search is about this much work.
pub const WORK_PER_STATE: u64 = 8;
/// A job pauses after this much work, which takes about half a millisecond.
const SLICE: u64 = 768;

thread_local! {
    /// The work that the job which this thread is polling has done since it last paused.
    static WORK_IN_SLICE: Cell<u64> = const { Cell::new(0) };
    /// Whether the caller that is polling on this thread accepts an interruption.
    static MAY_INTERRUPT: Cell<bool> = const { Cell::new(false) };
    /// Whether the poll that is returning has been interrupted.
    static IS_INTERRUPTED: Cell<bool> = const { Cell::new(false) };
}

/// A job whose type is hidden, so that it can be stored beside others or call itself.
pub type BoxedJob<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Counts `ticks` of work, and pauses the job if it has used up its slice.
pub async fn work(ticks: u64) {
    WORK_IN_SLICE.set(WORK_IN_SLICE.get() + ticks);
    if WORK_IN_SLICE.get() >= SLICE {
        pause().await;
    }
}

/// Pauses the job until it is next polled.
pub async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}

/// Runs `job` until it pauses or ends. Returns its result if it has ended, and the work that it did.
pub fn run_slice<T>(job: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> (Option<T>, u64) {
    match Slice::default().poll(job, false) {
        Poll::Ready(ended) => ended,
        Poll::Pending => unreachable!("the slice may not be interrupted"),
    }
}

/// One slice of a job, which may take several polls if it is interrupted.
#[derive(Default)]
pub struct Slice {
    work: u64,
}

impl Slice {
    /// Runs `job` until it pauses or ends, and then returns what [`run_slice`] does. If it `may_interrupt`, this may return
    /// `Pending` sooner, and must then be called again.
    pub fn poll<T>(
        &mut self,
        job: Pin<&mut (impl Future<Output = T> + ?Sized)>,
        may_interrupt: bool,
    ) -> Poll<(Option<T>, u64)> {
        let work_of_outer_job = WORK_IN_SLICE.replace(self.work);
        let outer_may_interrupt = MAY_INTERRUPT.replace(may_interrupt);
        let polled = job.poll(&mut Context::from_waker(Waker::noop()));
        MAY_INTERRUPT.set(outer_may_interrupt);
        self.work = WORK_IN_SLICE.replace(work_of_outer_job);
        match polled {
            _ if IS_INTERRUPTED.take() => Poll::Pending,
            Poll::Ready(result) => Poll::Ready((Some(result), std::mem::take(&mut self.work))),
            Poll::Pending => Poll::Ready((None, std::mem::take(&mut self.work))),
        }
    }
}

/// Hands control back to whoever is polling, if they accept that, without ending the slice.
async fn interrupt() {
    if MAY_INTERRUPT.get() {
        IS_INTERRUPTED.set(true);
        pause().await;
    }
}

/// Runs `job` to its end on this thread.
pub fn run_to_end<T>(job: impl Future<Output = T>) -> T {
    run_and_count_work(job).0
}

/// Runs `job` to its end on this thread. Returns its result, and the work that it did.
pub fn run_and_count_work<T>(job: impl Future<Output = T>) -> (T, u64) {
    let mut job = pin!(job);
    let mut total_work = 0;
    loop {
        let (result, work) = run_slice(job.as_mut());
        total_work += work;
        if let Some(result) = result {
            return (result, total_work);
        }
    }
}

/// A job that [`in_parallel`] has begun.
struct RunningJob<'a, T> {
    /// Its place in the list of jobs.
    index: usize,
    job: BoxedJob<'a, T>,
    result: Option<T>,
    work_in_round: u64,
}

/// Runs `jobs`, at most `width` of them at a time, and returns their results in the same order.
pub async fn in_parallel<T: Send>(width: usize, jobs: Vec<BoxedJob<'_, T>>) -> Vec<T> {
    let mut results: Vec<Option<T>> = std::iter::repeat_with(|| None).take(jobs.len()).collect();
    let mut waiting = jobs.into_iter().enumerate();
    let mut running: Vec<RunningJob<T>> = Vec::new();
    while waiting.len() > 0 || !running.is_empty() {
        for (index, job) in waiting.by_ref().take(width.max(1) - running.len()) {
            running.push(RunningJob { index, job, result: None, work_in_round: 0 });
        }
        run_round(&mut running).await;
        let work_in_round: u64 = running.iter().map(|running| running.work_in_round).sum();
        for finished in running.extract_if(.., |running| running.result.is_some()) {
            results[finished.index] = finished.result;
        }
        WORK_IN_SLICE.set(WORK_IN_SLICE.get() + work_in_round);
        if !running.is_empty() || WORK_IN_SLICE.get() >= SLICE {
            pause().await;
        }
    }
    results.into_iter().flatten().collect()
}

/// Gives each of the `running` jobs one slice. Within [`Threads::run`], those threads share the jobs.
async fn run_round<T: Send>(running: &mut [RunningJob<'_, T>]) {
    #[cfg(not(target_family = "wasm"))]
    if rayon::current_thread_index().is_some() {
        use rayon::iter::{IndexedParallelIterator, IntoParallelRefMutIterator, ParallelIterator};
        return running.par_iter_mut().with_max_len(1).for_each(|running| {
            (running.result, running.work_in_round) = run_slice(running.job.as_mut());
        });
    }
    for running in running {
        let mut slice = Slice::default();
        (running.result, running.work_in_round) = loop {
            let polled = slice.poll(running.job.as_mut(), MAY_INTERRUPT.get());
            interrupt().await;
            if let Poll::Ready(ended) = polled {
                break ended;
            }
        };
    }
}

/// The threads that share the jobs of [`in_parallel`]. In WebAssembly there is only the calling thread.
pub struct Threads {
    /// It is `None` if the calling thread does all the work.
    #[cfg(not(target_family = "wasm"))]
    pool: Option<rayon::ThreadPool>,
}

#[cfg(not(target_family = "wasm"))]
impl Threads {
    /// Starts `count` threads, or one for each core if `count` is `None`.
    pub fn new(count: Option<usize>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let count = count.unwrap_or(cores);
        Self { pool: if count > 1 { rayon::ThreadPoolBuilder::new().num_threads(count).build().ok() } else { None } }
    }

    /// Calls `poll_jobs`, and lends these threads to the jobs that it polls.
    pub fn run<T: Send>(&self, poll_jobs: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(poll_jobs),
            None => poll_jobs(),
        }
    }
}

#[cfg(target_family = "wasm")]
impl Threads {
    pub fn new(_count: Option<usize>) -> Self {
        Self {}
    }

    pub fn run<T: Send>(&self, poll_jobs: impl FnOnce() -> T + Send) -> T {
        poll_jobs()
    }
}
