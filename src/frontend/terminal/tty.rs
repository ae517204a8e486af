//! Switches the terminal into the modes that the game needs, writes to it, and restores it afterwards.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{UVec2, uvec2};
use termina::{PlatformTerminal, Terminal};

use super::cells::CellGrid;
use super::escapes::{ColorSupport, encode_changes};
use crate::engine::one_line;

/// Saves the title, switches to the alternate screen, hides the cursor, turns wrapping off, and turns on reports of the
/// focus and the mouse.
const ENTER_GAME_SCREEN: &str = "\x1b[22;0t\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[?1003h\x1b[?1006h";
/// Asks whether the kitty keyboard protocol can report key releases, and then turns on reports of every key with its
/// position. Nothing waits for the answer. The question uses flags 3, not 15, because termina reads only one digit of
/// it.
const ENABLE_KEY_REPORTS: &str = "\x1b[>3u\x1b[?u\x1b[<u\x1b[>15u";
/// Asks the terminal for its device attributes. Every real terminal replies.
const DEVICE_QUERY: &str = "\x1b[c";
/// Turns off the reports of keys, the mouse and the focus.
const DISABLE_REPORTS: &str = "\x1b[<u\x1b[?1006l\x1b[?1003l\x1b[?1004l";
/// Undoes [`ENTER_GAME_SCREEN`]. The title is cleared before it is restored, for terminals that can't restore one.
const LEAVE_GAME_SCREEN: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l\x1b]2;\x07\x1b[23;0t";
/// The size that is assumed for a terminal that reports none.
const DEFAULT_SIZE: UVec2 = uvec2(80, 24);
const MAX_SIZE: UVec2 = uvec2(1000, 400);

/// The terminal device, and what is currently shown on it.
pub struct Tty {
    terminal: PlatformTerminal,
    title: String,
    /// Whether the game has the terminal. The panic hook clears it, so that no frame is written over a panic's message.
    is_taken_over: Arc<AtomicBool>,
    /// The last frame that was written, or `None` if the next frame must be written in full.
    last_frame: Option<CellGrid>,
}

impl Tty {
    /// Takes over the terminal, and installs a panic hook that restores it.
    pub fn open(title: &str) -> io::Result<Self> {
        let mut terminal = PlatformTerminal::new()?;
        let is_taken_over = Arc::new(AtomicBool::new(false));
        let needs_restoring = is_taken_over.clone();
        terminal.set_panic_hook(move |out| {
            if needs_restoring.swap(false, Ordering::SeqCst) {
                _ = write!(out, "{DISABLE_REPORTS}{LEAVE_GAME_SCREEN}");
            }
        });
        let mut tty = Self { terminal, title: one_line(title), is_taken_over, last_frame: None };
        tty.take_over()?;
        Ok(tty)
    }

    /// Returns the terminal's size in columns and rows.
    pub fn size(&self) -> UVec2 {
        match self.terminal.get_dimensions() {
            Ok(size) => uvec2(size.cols.into(), size.rows.into()).min(MAX_SIZE),
            Err(_) => DEFAULT_SIZE,
        }
    }

    /// Returns the terminal's new size. A resize can scramble what is shown, so the next frame is written in full.
    pub fn measure_after_resize(&mut self) -> UVec2 {
        self.last_frame = None;
        self.size()
    }

    /// Writes the cells of `frame` that differ from the last frame, and returns how many bytes that took.
    ///
    /// Fails if the terminal has been handed back to the shell.
    pub fn show(&mut self, frame: CellGrid, colors: ColorSupport) -> io::Result<usize> {
        let text = encode_changes(self.last_frame.as_ref(), &frame, colors);
        if !self.is_taken_over() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.last_frame = Some(frame);
        self.write(&text)?;
        Ok(text.len())
    }

    /// Returns whether the game has the terminal, rather than the shell.
    pub fn is_taken_over(&self) -> bool {
        self.is_taken_over.load(Ordering::SeqCst)
    }

    /// Switches the terminal to raw mode and the alternate screen, turns on input reports, and sets the title.
    pub fn take_over(&mut self) -> io::Result<()> {
        self.terminal.enter_raw_mode()?;
        self.is_taken_over.store(true, Ordering::SeqCst);
        self.last_frame = None;
        let set_title = format!("\x1b]2;{}\x07", self.title);
        self.write(&format!("{ENTER_GAME_SCREEN}{ENABLE_KEY_REPORTS}{DEVICE_QUERY}{set_title}"))
    }

    /// Begins handing the terminal back: stops writing frames, and turns off the reports of keys, mouse and focus.
    pub fn stop_input_reports(&mut self) -> io::Result<()> {
        self.is_taken_over.store(false, Ordering::SeqCst);
        self.write(DISABLE_REPORTS)
    }

    /// Asks the terminal to identify itself. Its reply arrives as input, after everything that it has sent so far.
    pub fn send_device_query(&mut self) -> io::Result<()> {
        self.write(DEVICE_QUERY)
    }

    /// Finishes handing the terminal back: leaves the alternate screen and raw mode. Tries both, even if one fails.
    pub fn restore_screen_and_mode(&mut self) -> io::Result<()> {
        let screen_result = self.write(LEAVE_GAME_SCREEN);
        let mode_result = self.terminal.enter_cooked_mode();
        screen_result.and(mode_result)
    }

    /// Writes `text` to the terminal and flushes it.
    pub fn write(&mut self, text: &str) -> io::Result<()> {
        self.terminal.write_all(text.as_bytes())?;
        self.terminal.flush()
    }
}
