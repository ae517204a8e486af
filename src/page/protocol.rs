//! What the page's script and the WebAssembly module say to each other in each frame, as JSON.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::engine::Rect;

/// Each of boxhop's keys in the browser's storage, with its text.
pub type StoredTexts = BTreeMap<String, String>;

/// What the script has seen since the last frame.
#[derive(Debug, Deserialize)]
pub struct FrameCall {
    /// The time since the game started, in milliseconds.
    pub(super) now: f64,
    pub(super) page: PageMeasurements,
    pub(super) events: Vec<BrowserEvent>,
    pub(super) pads: Vec<BrowserPad>,
    /// Each finger that is on a touch control.
    pub(super) fingers: Vec<Finger>,
    /// Whether the player is using the touch controls.
    pub(super) touch: bool,
    /// The contents of the storage. The script reads it only when something is unsaved, or when it may have changed.
    pub(super) stored: Option<StoredTexts>,
}

/// The page as the script has measured it. Lengths are in CSS pixels.
#[derive(Debug, Deserialize)]
pub struct PageMeasurements {
    /// The size of the canvas.
    pub size: Vec2,
    /// How many of the screen's own pixels make one CSS pixel.
    pub pixel_ratio: f32,
    /// The most pixels to a unit of the game's picture that this machine can paint in time for each frame.
    pub max_scale: f32,
    /// The area of each touch control that is showing.
    pub controls: Vec<Rect>,
    /// If the touch controls are on a panel below the level, the top of that panel.
    pub panel_top: Option<f32>,
}

/// Something that has happened in the browser.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BrowserEvent {
    /// A key went down. `typed` is the character that it types with no modifier, if that is known.
    KeyDown {
        code: String,
        typed: Option<char>,
    },
    /// The key with this `KeyboardEvent.code` went up.
    KeyUp(String),
    /// The pointer has moved to this point, where `[1, 1]` is the bottom right corner of the canvas.
    Point(Vec2),
    Click,
    /// The wheel has turned by one notch: 1 is down, and -1 is up.
    Wheel(i32),
    /// A finger has swiped in this direction on a menu.
    Swipe(IVec2),
    /// The page has lost the focus or been hidden, or a pad has been disconnected.
    Interrupted,
    FullScreen(bool),
    /// All the writes of the last reply have been made.
    Saved,
    /// The storage can't be read or written. This isn't sent again until a save has succeeded.
    Refused,
}

/// The state of one connected pad.
#[derive(Debug, Deserialize)]
pub struct BrowserPad {
    /// The browser's number for the pad.
    pub index: u32,
    /// Whether the browser recognises the pad, in which case its first two axes are certain to be a stick.
    pub is_standard: bool,
    /// The numbers of the buttons that are down, in the Gamepad API's standard mapping.
    pub buttons: Vec<usize>,
    /// The pad's first two axes.
    pub stick: Vec2,
}

/// A finger that is on a touch control.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finger {
    /// The finger is on the control that stands for the pad button with this number.
    Button(usize),
    /// The finger is on the stick, at this offset from its centre. The stick's radius is 1.
    Stick(Vec2),
}

/// What the script must do after a frame. The addresses in it are in the module's memory, and are valid until the next
/// call.
#[derive(Debug, Serialize)]
pub struct FrameReply {
    pub(super) image: ImageInMemory,
    pub(super) sounds: Vec<SoundInMemory>,
    /// Whether there is something to save, in which case the script should read the storage for the next call.
    pub(super) has_unsaved: bool,
    /// Changes to make to the storage at once. If they all succeed, the script sends [`BrowserEvent::Saved`].
    pub(super) writes: Option<Vec<StorageWrite>>,
    pub(super) download: Option<Download>,
    /// Whether to enter or to leave full screen, if that should change.
    pub(super) full_screen: Option<bool>,
    /// The name of the screen that is open, such as `playing`.
    pub(super) screen: &'static str,
    /// Which of the touch controls `dash`, `a` and `b` to show.
    pub(super) buttons: Vec<&'static str>,
    /// The keys that the browser mustn't treat as shortcuts, because the game is using them.
    pub(super) claimed: Vec<&'static str>,
}

/// The painted frame, as RGBA bytes in rows from the top.
#[derive(Debug, Serialize)]
pub struct ImageInMemory {
    pub address: usize,
    pub width: u32,
    pub height: u32,
}

/// A sound to play, as `length` samples of 32-bit floats.
#[derive(Debug, Serialize)]
pub struct SoundInMemory {
    pub address: usize,
    pub length: usize,
    pub volume: f32,
    /// For a note of music, when it is due on the tune's own clock, in seconds. A sound effect is played at once.
    pub music_time: Option<f64>,
}

/// One change to the browser's storage.
#[derive(Debug, Serialize)]
pub struct StorageWrite {
    pub key: String,
    pub text: String,
    /// A copy of the text that this write replaces. It is written first, and if that fails, the write isn't made.
    pub backup: Option<Backup>,
}

/// A text to keep under a spare key of the browser's storage.
#[derive(Debug, PartialEq, Serialize)]
pub struct Backup {
    pub key: String,
    pub text: String,
}

/// A text file for the player to download.
#[derive(Debug, Serialize)]
pub struct Download {
    pub name: String,
    pub text: String,
}
