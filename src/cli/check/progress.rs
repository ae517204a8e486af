//! Shares jobs among threads, with a progress bar if stderr is a terminal.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The bar is redrawn this often, and never shown for work that takes less.
const REDRAW: Duration = Duration::from_millis(100);
const WIDTH: usize = 20;

/// Does the `work` of each job on one of `threads`, and gives the results to `show` in the order of the jobs.
pub fn in_order<J: Sync, R: Send, E>(
    jobs: &[J],
    threads: usize,
    work: impl Fn(&J) -> R + Sync,
    mut show: impl FnMut(&J, R) -> Result<(), E>,
) -> Result<(), E> {
    let (next, work) = (&AtomicUsize::new(0), &work);
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads) {
            scope.spawn(move || {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut taken = indices.map_while(|index| Some((index, jobs.get(index)?)));
                _ = taken.try_for_each(|(index, job)| sender.send((index, work(job))));
            });
        }
        let (began, mut waiting, mut shown) = (Instant::now(), BTreeMap::new(), 0);
        while shown < jobs.len() {
            let bar = Bar::draw(shown + waiting.len(), jobs.len(), began.elapsed());
            match results.recv_timeout(REDRAW) {
                Ok((index, result)) => _ = waiting.insert(index, result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            drop(bar);
            while let Some(result) = waiting.remove(&shown) {
                show(&jobs[shown], result)?;
                shown += 1;
            }
        }
        Ok(())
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
