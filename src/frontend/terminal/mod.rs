//! The frontend that plays in a terminal.
//!
//! Reading and writing each have their own thread, so that a slow connection drops frames but never delays a key.
//!
//! - Input: `listener` receives bytes and signals, `sequences` splits the bytes, and `keys` decodes each sequence.
//! - Output: `cells` turns a picture into characters, `escapes` encodes what has changed, and `tty` writes it.

mod cells;
mod escapes;
mod keys;
mod listener;
mod sequences;
mod tty;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use glam::{UVec2, uvec2};

use super::{FrontendError, FrontendNotice};
use crate::engine::{Color, Frontend, Input, Key, Medium, Picture, Text, Viewport};
use cells::CellGrid;
use escapes::ColorSupport;
use keys::{Decoded, InputDecoder};
use listener::{Listener, StopScope, TerminalEvent};
use sequences::SequenceSplitter;
use tty::Tty;

/// The fewest columns and rows that every menu fits in.
const MIN_SIZE: UVec2 = uvec2(60, 16);
/// The most bytes that are written in a second for each cell of the screen. That is 170 KB a second at 80 x 24.
const BYTES_PER_CELL_PER_SECOND: f32 = 90.0;
/// The longest wait for the terminal's last input, before it is handed back to the shell.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);

/// The terminal that the program was started in. Tab switches between half blocks and glyphs, and Q quits.
pub struct Terminal {
    /// Shared with the thread that writes frames.
    tty: Arc<Mutex<Tty>>,
    frames: SyncSender<TerminalFrame>,
    listener: Listener,
    splitter: SequenceSplitter,
    decoder: InputDecoder,
    colors: ColorSupport,
    /// In columns and rows.
    size: UVec2,
    medium: Medium,
    /// The viewport that was last reported to the model.
    reported_viewport: Option<Viewport>,
    has_drawn: bool,
}

/// A picture on its way to the thread that writes it.
struct TerminalFrame {
    picture: Picture,
    viewport: Viewport,
}

impl fmt::Debug for Terminal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Terminal").field("size", &self.size).field("colors", &self.colors).finish_non_exhaustive()
    }
}

impl Terminal {
    /// Returns whether the program is attached to a terminal, so that someone can type at it and see what it writes.
    pub fn is_present() -> bool {
        io::stdin().is_terminal() && (io::stdout().is_terminal() || io::stderr().is_terminal())
    }

    /// Takes over the terminal and sets its title. The terminal is restored when the result is dropped, or on a panic.
    pub fn open(title: &str) -> io::Result<Self> {
        if !Self::is_present() {
            return Err(FrontendError::NoTerminal.into());
        }
        let listener = Listener::new()?;
        let tty = Tty::open(title)?;
        listener.start_reading_stdin();

        let size = tty.size();
        let colors = ColorSupport::from_environment();
        let tty = Arc::new(Mutex::new(tty));
        // The channel has no buffer, so a frame can be sent only while the writer is idle.
        let (frames, frame_receiver) = mpsc::sync_channel(0);
        let writer_tty = tty.clone();
        let events = listener.sender();
        thread::spawn(move || {
            write_frames(frame_receiver, &writer_tty, colors);
            _ = events.send(TerminalEvent::Closed);
        });
        Ok(Self {
            tty,
            frames,
            listener,
            splitter: SequenceSplitter::default(),
            decoder: InputDecoder::default(),
            colors,
            size,
            medium: if colors == ColorSupport::None { Medium::Glyphs } else { Medium::Blocks },
            reported_viewport: None,
            has_drawn: false,
        })
    }

    /// Returns whether the terminal has too few columns or rows for the menus.
    fn is_too_small(&self) -> bool {
        self.size.x < MIN_SIZE.x || self.size.y < MIN_SIZE.y
    }

    /// Acts on typed bytes, a resize or the terminal's closing, and returns the inputs that the model should get.
    fn handle_event(&mut self, event: TerminalEvent) -> Vec<Input> {
        match event {
            TerminalEvent::Bytes { bytes, received_at } => self.decode_bytes(&bytes, received_at),
            TerminalEvent::Resized => {
                self.size = lock(&self.tty).measure_after_resize();
                // The game pauses while it can't be seen.
                if self.is_too_small() { vec![Input::Interrupted] } else { Vec::new() }
            }
            TerminalEvent::Closed => vec![Input::Close],
        }
    }

    /// Decodes bytes from the terminal into inputs. If they hold Ctrl-Z, the process is suspended here until it
    /// resumes.
    fn decode_bytes(&mut self, bytes: &[u8], received_at: Instant) -> Vec<Input> {
        let mut inputs = Vec::new();
        for sequence in self.splitter.split(bytes, received_at) {
            match self.decoder.decode(&sequence) {
                Decoded::Inputs(decoded) => inputs.extend(decoded),
                Decoded::Suspend { inputs_before } => {
                    inputs.extend(inputs_before);
                    inputs.push(self.suspend(StopScope::WholeJob));
                }
                Decoded::DeviceReply => {}
            }
        }
        inputs
    }

    /// Hands the terminal back to the shell and stops the process. After the shell's `fg`, takes the terminal again.
    ///
    /// Returns the input that pauses the game, or the one that closes it if the terminal couldn't be taken again.
    fn suspend(&mut self, scope: StopScope) -> Input {
        let shared_tty = self.tty.clone();
        let mut tty = lock(&shared_tty);
        let result = self.restore(&mut tty).and_then(|()| self.listener.stop_process(scope));
        let result = result.and_then(|()| tty.take_over());
        self.size = tty.size();
        if result.is_ok() { Input::Interrupted } else { Input::Close }
    }

    /// Puts `tty` back as the shell had it. If the terminal answers queries, input that is still on its way is
    /// discarded, so that it isn't typed at the shell.
    fn restore(&mut self, tty: &mut Tty) -> io::Result<()> {
        let mut result = tty.stop_input_reports();
        if result.is_ok() && self.decoder.terminal_answers_queries {
            result = tty.send_device_query();
            if result.is_ok() {
                self.discard_input_until_reply();
            }
        }
        // The screen is restored even after a failure.
        let restored = tty.restore_screen_and_mode();
        result.and(restored)
    }

    /// Reads and discards input until the terminal replies to a device query, or for at most a second.
    ///
    /// The reply comes after everything that the terminal sent before the query. Without this wait, a key's release
    /// could still be on its way, and would be typed at the shell.
    fn discard_input_until_reply(&mut self) {
        let deadline = Instant::now() + DRAIN_TIMEOUT;
        while let Some((bytes, received_at)) = self.listener.wait_for_bytes(deadline) {
            for sequence in self.splitter.split(&bytes, received_at) {
                // A fresh decoder is used, because the real one must not learn from input that the model never gets.
                if matches!(InputDecoder::default().decode(&sequence), Decoded::DeviceReply) {
                    return;
                }
            }
        }
    }
}

impl Frontend for Terminal {
    /// Returns the inputs since the last poll. A change of size comes first.
    fn poll(&mut self) -> Vec<Input> {
        let mut inputs = Vec::new();
        let is_first_poll = self.reported_viewport.is_none();
        if is_first_poll {
            // Keys are assumed to send no releases until the terminal shows that they do.
            inputs.extend([Input::KeysArriveAsText, Input::ReportsKeyReleases(false)]);
        }
        let now = Instant::now();
        while let Some(event) = self.listener.try_next() {
            inputs.extend(self.handle_event(event));
        }
        // Decoding no bytes lets an unfinished sequence, such as a lone Esc, time out.
        inputs.extend(self.decode_bytes(&[], now));
        if self.listener.is_stop_requested() {
            inputs.push(self.suspend(StopScope::ThisProcess));
        }
        // Windows has no signal for a resize.
        if cfg!(windows) && lock(&self.tty).size() != self.size {
            inputs.extend(self.handle_event(TerminalEvent::Resized));
        }
        let viewport = self.viewport();
        if self.reported_viewport != Some(viewport) {
            self.reported_viewport = Some(viewport);
            inputs.insert(0, Input::Resized(viewport));
        }
        inputs
    }

    /// Handles the terminal's own keys: Q quits, and Tab switches between drawing in coloured half blocks (`▀`) and in
    /// plain characters.
    fn shortcut(&mut self, key: Key) -> Option<Input> {
        match key {
            Key::Char(position) if self.decoder.layout.label_at(position) == 'q' => Some(Input::Close),
            Key::Tab if self.colors != ColorSupport::None => {
                self.medium = if self.medium == Medium::Blocks { Medium::Glyphs } else { Medium::Blocks };
                let viewport = self.viewport();
                self.reported_viewport = Some(viewport);
                Some(Input::Resized(viewport))
            }
            _ => None,
        }
    }

    fn viewport(&self) -> Viewport {
        Viewport { size: self.size.as_vec2() * Text::CELL, medium: self.medium }
    }

    /// Hands `picture` to the thread that writes frames. It is dropped if the previous frame is still being written.
    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        let picture = if self.is_too_small() { too_small_picture(self.size) } else { picture.clone() };
        let frame = TerminalFrame { picture, viewport: self.viewport() };
        if self.has_drawn {
            _ = self.frames.try_send(frame);
        } else {
            // The first frame waits for the thread to start.
            self.has_drawn = true;
            _ = self.frames.send(frame);
        }
        Ok(())
    }
}

impl Drop for Terminal {
    /// Restores the terminal and says goodbye, unless a panic has already restored it.
    fn drop(&mut self) {
        let shared_tty = self.tty.clone();
        let mut tty = lock(&shared_tty);
        // Errors are ignored, because after a hang-up there is no terminal left to restore.
        if tty.is_taken_over() && self.restore(&mut tty).is_ok() {
            _ = tty.write(&format!("{}\n", FrontendNotice::Goodbye));
        }
    }
}

/// Writes each of `frames` to the terminal, until the channel closes or a write fails.
///
/// After each frame it sleeps in proportion to the bytes written, so that a slow connection isn't flooded.
fn write_frames(frames: Receiver<TerminalFrame>, tty: &Mutex<Tty>, colors: ColorSupport) {
    for frame in frames {
        let grid = CellGrid::from_picture(&frame.picture, frame.viewport);
        let bytes_per_second = BYTES_PER_CELL_PER_SECOND * grid.size.element_product() as f32;
        let Ok(bytes_written) = lock(tty).show(grid, colors) else { break };
        thread::sleep(Duration::from_secs_f32(bytes_written as f32 / bytes_per_second));
    }
}

/// Locks `tty`, even if another thread panicked while it held the lock: the terminal must still be restored then.
fn lock(tty: &Mutex<Tty>) -> MutexGuard<'_, Tty> {
    tty.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ColorSupport {
    /// Reads which colours the terminal can show from the environment variables `NO_COLOR` and `COLORTERM`.
    fn from_environment() -> Self {
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Self::None
        } else if env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit") {
            Self::TrueColor
        } else {
            Self::Palette256
        }
    }
}

/// Returns a picture that says that a terminal of this `size` is too small, wrapped to its width.
fn too_small_picture(size: UVec2) -> Picture {
    let message = FrontendNotice::TerminalTooSmall { size, needed: MIN_SIZE }.to_string();
    let mut picture = Picture::new(Color::BLACK);
    for (row, line) in textwrap::wrap(&message, size.x as usize).iter().enumerate() {
        let corner = Text::CELL * uvec2(0, row as u32).as_vec2();
        picture.write(Text::new(corner, line, Color::WHITE));
    }
    picture
}
