//! A terminal. Reading and writing each have a thread, so a slow link drops frames and never delays a key.

mod cells;
mod escapes;
mod keys;
mod listener;
mod sequences;
mod tty;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use glam::{UVec2, uvec2};

use crate::engine::{Color, Frontend, Input, Key, Medium, Picture, Text, Viewport};
use cells::Cells;
use escapes::Colors;
use keys::{Keys, Meaning};
use listener::{Listener, Message};
use sequences::Sequences;
use tty::Tty;

/// The fewest columns and rows that every menu fits in.
const SMALLEST: UVec2 = uvec2(60, 16);
/// The most that is written in a second, for each cell of the screen: 170 KB at 80 x 24.
const BYTES_PER_CELL: f32 = 90.0;
/// The longest wait for the terminal's last input.
const DRAIN_WAIT: Duration = Duration::from_secs(1);

/// The terminal that the program was started in. Tab switches between half blocks and glyphs, and Q quits.
pub struct Terminal {
    tty: Arc<Mutex<Tty>>,
    frames: SyncSender<(Picture, Viewport)>,
    listener: Listener,
    sequences: Sequences,
    keys: Keys,
    colors: Colors,
    size: UVec2,
    medium: Medium,
    /// The viewport that the model last heard of.
    announced: Option<Viewport>,
    has_drawn: bool,
}

impl Terminal {
    /// Whether someone can type at this program and see what it writes.
    pub fn is_present() -> bool {
        io::stdin().is_terminal() && (io::stdout().is_terminal() || io::stderr().is_terminal())
    }

    /// Takes over the terminal. It is given back when this is dropped, and on a panic.
    pub fn open(title: &str) -> io::Result<Self> {
        if !Self::is_present() {
            return Err(io::Error::other("there is no terminal to play in"));
        }
        let listener = Listener::new()?;
        let tty = Tty::open(title)?;
        listener.read_keys();
        let ended = listener.sender();

        let (size, colors, tty) = (tty.size(), colors(), Arc::new(Mutex::new(tty)));
        let (frames, pictures) = mpsc::sync_channel::<(Picture, Viewport)>(0);
        let screen = tty.clone();
        thread::spawn(move || {
            for (picture, viewport) in pictures {
                let cells = Cells::of(&picture, viewport);
                let budget = BYTES_PER_CELL * cells.size.element_product() as f32;
                let Ok(written) = lock(&screen).show(cells, colors) else { break };
                thread::sleep(Duration::from_secs_f32(written as f32 / budget));
            }
            _ = ended.send(Message::End);
        });
        let medium = if colors == Colors::None { Medium::Glyphs } else { Medium::Blocks };
        Ok(Self {
            tty,
            frames,
            listener,
            sequences: Sequences::default(),
            keys: Keys::default(),
            colors,
            size,
            medium,
            announced: None,
            has_drawn: false,
        })
    }

    fn is_too_small(&self) -> bool {
        self.size.cmplt(SMALLEST).any()
    }

    fn obey(&mut self, message: Message) -> Vec<Input> {
        match message {
            Message::Bytes(bytes, at) => self.read(&bytes, at),
            Message::Resize => {
                self.size = lock(&self.tty).resized();
                self.is_too_small().then_some(Input::Interrupted).into_iter().collect()
            }
            Message::End => vec![Input::Close],
        }
    }

    fn read(&mut self, bytes: &[u8], at: Instant) -> Vec<Input> {
        let mut all = Vec::new();
        for sequence in self.sequences.cut(bytes, at) {
            match self.keys.read(&sequence) {
                Meaning::Inputs(inputs) => all.extend(inputs),
                Meaning::Suspend(inputs) => all.extend(inputs.into_iter().chain([self.suspend(true)])),
                Meaning::Answer => {}
            }
        }
        all
    }

    /// Returns after `fg`.
    fn suspend(&mut self, whole_job: bool) -> Input {
        let tty = self.tty.clone();
        let mut tty = lock(&tty);
        let resumed = tty.give_back(self.keys.answers.then_some(|| self.drain()));
        let resumed = resumed.and_then(|()| self.listener.stop(whole_job)).and_then(|()| tty.take());
        self.size = tty.size();
        if resumed.is_ok() { Input::Interrupted } else { Input::Close }
    }

    /// Drops input until the terminal's answer. A key's release may still be on its way, and would be typed at the shell.
    fn drain(&mut self) {
        let deadline = Instant::now() + DRAIN_WAIT;
        while let Some((bytes, at)) = self.listener.bytes_before(deadline) {
            // What is dropped must teach the keys nothing, since the model won't hear of it.
            let is_answer = |sequence: &Vec<u8>| matches!(Keys::default().read(sequence), Meaning::Answer);
            if self.sequences.cut(&bytes, at).iter().any(is_answer) {
                break;
            }
        }
    }
}

impl Frontend for Terminal {
    fn poll(&mut self) -> Vec<Input> {
        // Keys are taken to have no releases until the terminal says otherwise.
        let mut inputs = if self.announced.is_none() {
            vec![Input::KeysArriveAsText, Input::ReportsKeyReleases(false)]
        } else {
            Vec::new()
        };
        let now = Instant::now();
        while let Some(message) = self.listener.next() {
            inputs.extend(self.obey(message));
        }
        inputs.extend(self.read(&[], now));
        if self.listener.is_told_to_stop() {
            inputs.push(self.suspend(false));
        }
        // Windows has no signal for it.
        if cfg!(windows) && lock(&self.tty).size() != self.size {
            inputs.extend(self.obey(Message::Resize));
        }
        if self.announced.replace(self.viewport()) != Some(self.viewport()) {
            inputs.insert(0, Input::Resized(self.viewport()));
        }
        inputs
    }

    fn shortcut(&mut self, key: Key) -> Option<Input> {
        match key {
            Key::Char(place) if self.keys.layout.label_at(place) == 'q' => Some(Input::Close),
            Key::Tab if self.colors != Colors::None => {
                self.medium = if self.medium == Medium::Blocks { Medium::Glyphs } else { Medium::Blocks };
                Some(Input::Resized(*self.announced.insert(self.viewport())))
            }
            _ => None,
        }
    }

    fn viewport(&self) -> Viewport {
        Viewport { size: self.size.as_vec2() * Text::CELL, medium: self.medium }
    }

    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        let frame = (if self.is_too_small() { too_small(self.size) } else { picture.clone() }, self.viewport());
        // While the last frame is still being written, this one is dropped.
        if std::mem::replace(&mut self.has_drawn, true) {
            _ = self.frames.try_send(frame);
        } else {
            _ = self.frames.send(frame);
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // After a hang-up there is nobody to give it back to.
        _ = lock(&self.tty.clone()).close(self.keys.answers.then_some(|| self.drain()));
    }
}

fn lock(tty: &Mutex<Tty>) -> MutexGuard<'_, Tty> {
    tty.lock().unwrap_or_else(PoisonError::into_inner)
}

fn colors() -> Colors {
    if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        Colors::None
    } else if env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit") {
        Colors::True
    } else {
        Colors::Indexed
    }
}

fn too_small(size: UVec2) -> Picture {
    let message =
        format!("The terminal is too small: {} x {}. It needs {} x {}.", size.x, size.y, SMALLEST.x, SMALLEST.y);
    let mut picture = Picture::new(Color::BLACK);
    for (row, line) in textwrap::wrap(&message, size.x as usize).iter().enumerate() {
        picture.write(Text::new(Text::CELL * uvec2(0, row as u32).as_vec2(), line, Color::WHITE));
    }
    picture
}
