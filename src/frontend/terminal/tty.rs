//! Takes the terminal over, and gives it back as it was.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{UVec2, uvec2};
use termina::{PlatformTerminal, Terminal};

use super::cells::Cells;
use super::escapes::{self, Colors};
use crate::engine::one_line;

/// Saves the title; then the alternate screen, no cursor, no wrapping, and focus and mouse reports.
const TAKE: &str = "\x1b[22;0t\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[?1003h\x1b[?1006h";
/// Asks whether the kitty keyboard protocol can report releases, and nothing waits for the answer; then turns that on
/// for every key, with its place. It asks under flags 3 and not 15 because termina reads only the answer's first digit.
const TAKE_KEYS: &str = "\x1b[>3u\x1b[?u\x1b[<u\x1b[>15u";
/// Asks the terminal what it is. All real ones answer.
const QUESTION: &str = "\x1b[c";
const END_REPORTS: &str = "\x1b[<u\x1b[?1006l\x1b[?1003l\x1b[?1004l";
/// The title is cleared first, for terminals that can't restore one.
const GIVE_BACK: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l\x1b]2;\x07\x1b[23;0t";
/// For a terminal that gives its size as 0 x 0.
const USUAL_SIZE: UVec2 = uvec2(80, 24);
const LARGEST: UVec2 = uvec2(1000, 400);

pub struct Tty {
    terminal: PlatformTerminal,
    title: String,
    /// Shared with the panic hook, so that no frame is written over the panic's message.
    taken: Arc<AtomicBool>,
    shown: Option<Cells>,
}

impl Tty {
    pub fn open(title: &str) -> io::Result<Self> {
        let (mut terminal, taken) = (PlatformTerminal::new()?, Arc::new(AtomicBool::new(false)));
        let still_taken = taken.clone();
        terminal.set_panic_hook(move |out| {
            if still_taken.swap(false, Ordering::SeqCst) {
                _ = write!(out, "{END_REPORTS}{GIVE_BACK}");
            }
        });
        let mut tty = Self { terminal, title: one_line(title), taken, shown: None };
        tty.take()?;
        Ok(tty)
    }

    pub fn size(&self) -> UVec2 {
        self.terminal.get_dimensions().map_or(USUAL_SIZE, |size| uvec2(size.cols.into(), size.rows.into()).min(LARGEST))
    }

    /// The new size. A resize can scramble what is shown, so the next frame is written whole.
    pub fn resized(&mut self) -> UVec2 {
        self.shown = None;
        self.size()
    }

    /// Writes what has changed, and says how many bytes that took.
    pub fn show(&mut self, cells: Cells, colors: Colors) -> io::Result<usize> {
        let text = escapes::changes(self.shown.as_ref(), &cells, colors);
        if !self.taken.load(Ordering::SeqCst) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.shown = Some(cells);
        self.write(&text).map(|()| text.len())
    }

    pub fn close(&mut self, drain: Option<impl FnOnce()>) -> io::Result<()> {
        if self.taken.load(Ordering::SeqCst) {
            self.give_back(drain)?;
            self.write("Thank you for playing!\n")?;
        }
        Ok(())
    }

    pub fn take(&mut self) -> io::Result<()> {
        self.terminal.enter_raw_mode()?;
        self.taken.store(true, Ordering::SeqCst);
        self.shown = None;
        self.write(&format!("{TAKE}{TAKE_KEYS}{QUESTION}\x1b]2;{}\x07", self.title))
    }

    /// With `drain`, the terminal is asked a question once its reports are off, and `drain` must read the answer.
    pub fn give_back(&mut self, drain: Option<impl FnOnce()>) -> io::Result<()> {
        self.taken.store(false, Ordering::SeqCst);
        let ended = self.write(END_REPORTS).and_then(|()| match drain {
            Some(drain) => self.write(QUESTION).map(|()| drain()),
            None => Ok(()),
        });
        ended.and(self.write(GIVE_BACK)).and(self.terminal.enter_cooked_mode())
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.terminal.write_all(text.as_bytes())?;
        self.terminal.flush()
    }
}
