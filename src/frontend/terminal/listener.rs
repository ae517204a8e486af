//! Receives the terminal's bytes and the process's signals, each on a thread of its own.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// How long to sleep when standard input has nothing to read and doesn't block.
const READ_RETRY_INTERVAL: Duration = Duration::from_millis(2);

/// Something that has happened to the terminal or to the process.
pub enum TerminalEvent {
    Bytes {
        bytes: Vec<u8>,
        received_at: Instant,
    },
    Resized,
    /// The terminal has gone, or a signal has asked the process to end.
    Closed,
}

/// Which processes to stop when the game is suspended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopScope {
    /// Only this one, which was sent SIGTSTP.
    ThisProcess,
    /// The rest of its pipeline or script too, as Ctrl-Z would. Otherwise the shell would go on waiting for them.
    WholeJob,
}

/// A queue of [`TerminalEvent`]s, which background threads fill.
pub struct Listener {
    sender: Sender<TerminalEvent>,
    events: Receiver<TerminalEvent>,
    /// Set by SIGTSTP.
    stop_requested: Arc<AtomicBool>,
}

impl Listener {
    /// Starts catching signals, so that none can end the process while the terminal is in raw mode.
    pub fn new() -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        let listener = Self { sender, events, stop_requested: Arc::default() };
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
            signal_hook::flag::register(SIGTSTP, listener.stop_requested.clone())?;
            let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH])?;
            let sender = listener.sender();
            thread::spawn(move || {
                for signal in &mut signals {
                    _ = sender.send(if signal == SIGWINCH { TerminalEvent::Resized } else { TerminalEvent::Closed });
                }
            });
        }
        Ok(listener)
    }

    /// Starts a thread that queues the bytes from standard input, and then [`TerminalEvent::Closed`] when it ends.
    pub fn start_reading_stdin(&self) {
        let sender = self.sender();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            loop {
                match io::stdin().read(&mut buffer) {
                    // On Windows, Ctrl-Z reads as the end of the input, although more can follow.
                    Ok(0) if cfg!(windows) => {}
                    Ok(0) => break,
                    Ok(count) => {
                        let event = TerminalEvent::Bytes { bytes: buffer[..count].into(), received_at: Instant::now() };
                        if sender.send(event).is_err() {
                            break;
                        }
                    }
                    // Another program may have left the terminal in non-blocking mode.
                    Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                        thread::sleep(READ_RETRY_INTERVAL);
                    }
                    Err(_) => break,
                }
            }
            _ = sender.send(TerminalEvent::Closed);
        });
    }

    /// Returns a sender with which another thread can add events to the queue.
    pub fn sender(&self) -> Sender<TerminalEvent> {
        self.sender.clone()
    }

    /// Takes the next event from the queue, without waiting for one.
    pub fn try_next(&self) -> Option<TerminalEvent> {
        self.events.try_recv().ok()
    }

    /// Waits until `deadline` for the next bytes, and returns them with the time that they arrived.
    ///
    /// Resizes are skipped. If the terminal closes, this returns `None` and leaves that event in the queue.
    pub fn wait_for_bytes(&self, deadline: Instant) -> Option<(Vec<u8>, Instant)> {
        loop {
            let time_left = deadline.checked_duration_since(Instant::now())?;
            match self.events.recv_timeout(time_left).ok()? {
                TerminalEvent::Bytes { bytes, received_at } => return Some((bytes, received_at)),
                TerminalEvent::Resized => {}
                TerminalEvent::Closed => {
                    _ = self.sender.send(TerminalEvent::Closed);
                    return None;
                }
            }
        }
    }

    /// Returns whether the process has been sent SIGTSTP, and hasn't yet stopped for it.
    pub fn is_stop_requested(&self) -> bool {
        self.stop_requested.load(Ordering::SeqCst)
    }

    /// Stops the processes in `scope`, and returns when the shell resumes this one. Only Unix can stop a process.
    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has jobs"))]
    pub fn stop_process(&self, scope: StopScope) -> io::Result<()> {
        #[cfg(unix)]
        {
            if scope == StopScope::WholeJob {
                // This process should stop even if some of the others can't be signalled.
                _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
            }
            signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        }
        self.stop_requested.store(false, Ordering::SeqCst);
        Ok(())
    }
}
