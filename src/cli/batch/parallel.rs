//! Shares jobs among threads, and shows a progress bar if stderr is a terminal.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The progress bar is redrawn this often. It never appears for work that takes less time than this.
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// The terminal codes that go to the start of the line and erase it.
const ERASE_LINE: &[u8] = b"\r\x1b[K";

/// How far a batch of jobs has got. It prints as a progress bar.
pub struct BatchProgress {
    pub done: usize,
    pub total: usize,
    pub elapsed: Duration,
}

/// Calls `work` on each of `jobs`, on `threads` threads. Calls `show` with each result on this thread, in the order of
/// the jobs, and stops at the first error that `show` returns.
///
/// A job is taken from the iterator only when a thread is free for it. `min_job_count` is the progress bar's total
/// until more jobs turn up.
pub fn map_in_order<J, R: Send, E>(
    jobs: impl Iterator<Item = J> + Send,
    min_job_count: usize,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    mut show: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let numbered_jobs = Mutex::new(jobs.enumerate());
    let known_job_count = AtomicUsize::new(min_job_count);
    let take_job = || {
        let mut numbered_jobs = numbered_jobs.lock().ok()?;
        let (index, job) = numbered_jobs.next()?;
        let (known_remaining, _) = numbered_jobs.size_hint();
        known_job_count.fetch_max(index + 1 + known_remaining, Ordering::Relaxed);
        Some((index, job))
    };
    let work_until_done = |results: mpsc::Sender<(usize, R)>| {
        while let Some((index, job)) = take_job() {
            if results.send((index, work(job))).is_err() {
                break;
            }
        }
    };

    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads) {
            scope.spawn(|| work_until_done(sender));
        }
        let began = Instant::now();
        // Results wait here, by index, until those of all earlier jobs have been shown.
        let mut finished_early = BTreeMap::new();
        let mut shown_count = 0;
        loop {
            let bar = VisibleBar::draw(&BatchProgress {
                done: shown_count + finished_early.len(),
                total: known_job_count.load(Ordering::Relaxed),
                elapsed: began.elapsed(),
            });
            match results.recv_timeout(REDRAW_INTERVAL) {
                Ok((index, result)) => _ = finished_early.insert(index, result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            drop(bar);
            while let Some(result) = finished_early.remove(&shown_count) {
                show(result)?;
                shown_count += 1;
            }
        }
    })
}

/// A progress bar that is on the terminal's last line. Dropping it erases the bar.
struct VisibleBar;

impl VisibleBar {
    /// Draws a progress bar on stderr, unless stderr isn't a terminal or the work has only just begun.
    fn draw(progress: &BatchProgress) -> Option<Self> {
        if progress.elapsed < REDRAW_INTERVAL || !io::stderr().is_terminal() {
            return None;
        }
        _ = io::stderr().write_all(progress.to_string().as_bytes());
        Some(Self)
    }
}

impl Drop for VisibleBar {
    fn drop(&mut self) {
        _ = io::stderr().write_all(ERASE_LINE);
    }
}
