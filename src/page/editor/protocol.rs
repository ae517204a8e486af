//! What the script of the editor's page and the WebAssembly module say to each other, as JSON.

use std::path::PathBuf;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::page::protocol::{ImageInMemory, SoundInMemory};

/// One call from the script.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct EditorCall(pub(super) Call);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Call {
    /// The first call, with the files that the browser has kept and the one that was last open.
    Start {
        seed: u64,
        game_module: String,
        files: Vec<SentFile>,
        last_path: Option<PathBuf>,
    },
    Frame(Frame),
    /// Do a slice of the searches, which is about a millisecond.
    Work,
    /// The user has dropped or chosen these files.
    Import(Vec<SentFile>),
    /// Another tab has changed these files.
    Sync(Vec<SentFile>),
    OpenText(String),
    /// Open the level in a link. This is the part of the address that follows `#level=`.
    OpenLink(String),
    /// Reply with the level's text.
    Text,
    /// Reply with the playtest's report. The searches have taken this many milliseconds.
    Report(f64),
}

/// A file whose bytes come with the call, straight after those of the file before it.
#[derive(Debug, Deserialize)]
pub struct SentFile {
    pub path: PathBuf,
    /// It is `None` for a file that has been deleted.
    pub length: Option<usize>,
}

/// What the script has seen since the last frame. Lengths are in CSS pixels.
#[derive(Debug, Deserialize)]
pub struct Frame {
    /// In milliseconds.
    pub now: f64,
    pub size: Vec2,
    /// How many pixels to paint for each CSS pixel.
    pub pixel_ratio: f32,
    pub events: Vec<PageEvent>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PageEvent {
    Move(Vec2),
    /// `button` is the browser's number for it: 0 for left, 1 for middle and 2 for right.
    Button {
        at: Vec2,
        button: u8,
        pressed: bool,
    },
    Leave,
    Wheel(Vec2),
    /// `key` and `code` are those of a `KeyboardEvent`.
    Key {
        key: String,
        code: String,
        pressed: bool,
        repeat: bool,
    },
    /// `command` is Cmd on a Mac, and Ctrl elsewhere.
    Modifiers {
        alt: bool,
        ctrl: bool,
        shift: bool,
        command: bool,
    },
    Text(String),
    Paste(String),
    Copy,
    Cut,
    Blur,
}

/// What the script must do after a call. The addresses in it are valid until the next call.
#[derive(Debug, Default, Serialize)]
pub struct EditorReply {
    pub(super) actions: Vec<Action>,
    /// Whether the script should go on making [`Call::Work`].
    pub(super) has_work: bool,
    /// Whether a playtest has begun, so that the script should time it afresh.
    pub(super) is_new_playtest: bool,
    /// The answer to [`Call::Text`] or [`Call::Report`].
    pub(super) value: serde_json::Value,
}

#[derive(Debug, Serialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    /// `cursor` is a value of the CSS property. `is_typing` says that a text box has the keyboard.
    Draw {
        image: ImageInMemory,
        cursor: &'static str,
        is_typing: bool,
        title: String,
    },
    Sound(SoundInMemory),
    /// Keep a file, or delete it if it has no bytes.
    Store {
        path: PathBuf,
        bytes: Option<BytesInMemory>,
    },
    /// Open this path at the next start.
    Remember {
        path: PathBuf,
    },
    Download {
        name: String,
        bytes: BytesInMemory,
    },
    /// Play a game's page over the editor. `is_from_link` says that a friend has sent it.
    Play {
        page: BytesInMemory,
        is_from_link: bool,
    },
    /// Show the link whose address ends with `#level=` and then this text.
    Link {
        level: String,
    },
    Copy {
        text: String,
    },
    Choose {
        is_folder: bool,
    },
}

#[derive(Debug, Serialize)]
pub struct BytesInMemory {
    pub address: usize,
    pub length: usize,
}
