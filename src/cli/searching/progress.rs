//! Shares jobs among threads, with a progress bar if stderr is a terminal.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The bar is redrawn this often, and never shown for work that takes less.
const REDRAW: Duration = Duration::from_millis(100);
const WIDTH: usize = 20;

/// Does the `work` of each job on one of `threads`, and gives the results to `show` in the order of the jobs.
///
/// A job is made only when a thread is free for it. There are at least `expected`.
pub fn in_order<J, R: Send, E>(
    jobs: impl Iterator<Item = J> + Send,
    expected: usize,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    mut show: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (jobs, total, work) = (&Mutex::new(jobs.enumerate()), &AtomicUsize::new(expected), &work);
    let take = move || {
        let mut jobs = jobs.lock().ok()?;
        let (index, job) = jobs.next()?;
        total.fetch_max(index + 1 + jobs.size_hint().0, Ordering::Relaxed);
        Some((index, job))
    };
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads) {
            scope.spawn(move || {
                _ = std::iter::from_fn(take).try_for_each(|(index, job)| sender.send((index, work(job))))
            });
        }
        let (began, mut waiting, mut shown) = (Instant::now(), BTreeMap::new(), 0);
        loop {
            let bar = Bar::draw(shown + waiting.len(), total.load(Ordering::Relaxed), began.elapsed());
            match results.recv_timeout(REDRAW) {
                Ok((index, result)) => _ = waiting.insert(index, result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            drop(bar);
            while let Some(result) = waiting.remove(&shown) {
                show(result)?;
                shown += 1;
            }
        }
    })
}

/// A bar on the terminal's last line, until it is dropped.
struct Bar;

impl Bar {
    fn draw(done: usize, total: usize, time: Duration) -> Option<Self> {
        (time >= REDRAW && io::stderr().is_terminal()).then(|| {
            let filled = "#".repeat(WIDTH * done / total);
            let line = format!("[{filled:.<WIDTH$}] {done} of {total}, {:.1} s", time.as_secs_f64());
            _ = io::stderr().write_all(line.as_bytes());
            Self
        })
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        _ = io::stderr().write_all(b"\r\x1b[K");
    }
}
