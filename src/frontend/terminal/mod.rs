//! A terminal. Reading and writing each have a thread, so a slow link drops frames and never delays a key.

mod cells;
mod escapes;
mod keys;
mod tty;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, thread};

use glam::{UVec2, uvec2};
use termina::Event;

use crate::engine::{Color, Frontend, Input, Key, Medium, Picture, Text, Viewport};
use cells::Cells;
use escapes::Colors;
use keys::{Keys, Meaning};
use tty::Tty;

/// The fewest columns and rows that every menu fits in.
const SMALLEST: UVec2 = uvec2(60, 16);
/// The most that is written in a second, for each cell of the screen: 170 KB at 80 x 24.
const BYTES_PER_CELL: f32 = 90.0;

enum Message {
    Event(Event),
    Suspend,
    End,
}

/// The terminal that the program was started in. Tab switches between half blocks and glyphs.
pub struct Terminal {
    tty: Arc<Mutex<Tty>>,
    frames: SyncSender<(Picture, Viewport)>,
    messages: Receiver<Message>,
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
        let (sender, messages) = mpsc::channel();
        #[cfg(unix)]
        listen_for_signals(sender.clone())?;
        let tty = Tty::open(title)?;
        let (reader, ended) = (tty.reader(), sender.clone());
        thread::spawn(move || {
            while reader.read(|_| true).is_ok_and(|event| sender.send(Message::Event(event)).is_ok()) {}
            _ = sender.send(Message::End);
        });

        let (size, colors, tty) = (tty.size(), colors(), Arc::new(Mutex::new(tty)));
        let (frames, pictures) = mpsc::sync_channel::<(Picture, Viewport)>(0);
        let screen = tty.clone();
        thread::spawn(move || {
            for (picture, viewport) in pictures {
                let cells = Cells::of(&picture, viewport);
                let budget = BYTES_PER_CELL * cells.size.element_product() as f32;
                let Ok(written) = lock(&screen).show(cells, colors) else { break };
                thread::sleep(std::time::Duration::from_secs_f32(written as f32 / budget));
            }
            _ = ended.send(Message::End);
        });
        let medium = if colors == Colors::None { Medium::Glyphs } else { Medium::Blocks };
        Ok(Self {
            tty,
            frames,
            messages,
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
        let meaning = match message {
            Message::Event(Event::WindowResized(_)) => Meaning::Resize,
            Message::Event(event) => self.keys.read(event),
            Message::Suspend => Meaning::Suspend,
            Message::End => Meaning::Inputs(vec![Input::Close]),
        };
        match meaning {
            Meaning::Inputs(inputs) if inputs.contains(&Input::Press(Key::Tab)) && self.colors != Colors::None => {
                self.medium = if self.medium == Medium::Blocks { Medium::Glyphs } else { Medium::Blocks };
                Vec::new()
            }
            Meaning::Inputs(inputs) => inputs,
            Meaning::Resize => {
                self.size = lock(&self.tty).resized();
                self.is_too_small().then_some(Input::Interrupted).into_iter().collect()
            }
            Meaning::Suspend => {
                let mut tty = lock(&self.tty);
                let resumed = tty.suspend();
                self.size = tty.size();
                vec![if resumed.is_ok() { Input::Interrupted } else { Input::Close }]
            }
        }
    }
}

impl Frontend for Terminal {
    fn poll(&mut self) -> Vec<Input> {
        // Keys are taken to have no releases until the terminal says otherwise.
        let mut inputs: Vec<Input> =
            self.announced.is_none().then_some(Input::KeyReleases(false)).into_iter().collect();
        while let Ok(message) = self.messages.try_recv() {
            inputs.extend(self.obey(message));
        }
        if self.announced.replace(self.viewport()) != Some(self.viewport()) {
            inputs.insert(0, Input::Resized(self.viewport()));
        }
        inputs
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
        _ = lock(&self.tty).close();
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

#[cfg(unix)]
fn listen_for_signals(messages: mpsc::Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    thread::spawn(move || {
        for signal in &mut signals {
            _ = messages.send(if signal == SIGTSTP { Message::Suspend } else { Message::End });
        }
    });
    Ok(())
}
