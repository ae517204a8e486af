//! The editor, as a value that takes input and returns a picture.
//!
//! Like the game's [`App`](crate::screens::App), it touches no device, clock or thread, and reads files only through the
//! [`Files`] that it is given. When it needs more, it makes a [`Request`], and the program that hosts it answers with an
//! [`Event`]. So a test can drive it with no window.
//!
//! ```
//! use boxhop::editor::{Editor, FrameInput};
//! use boxhop::format::{Bundle, Files, LevelName};
//!
//! let files = Files::from_bundle(Bundle::from_iter([("cave.txt", "@..G\n####".as_bytes())]));
//! let mut editor = Editor::new(LevelName::new("cave.txt"), &boxhop::kinds::built_in(), files, Default::default());
//! assert!(!editor.frame(FrameInput::default()).picture.shapes.is_empty());
//! assert_eq!(editor.level().unwrap().terrain().size().x, 4);
//! ```
//!
//! A brush stroke runs forward through these modules:
//!
//! 1. `ui/canvas` passes the pointer to `tools`, which turn it into cells to paint.
//! 2. `project` changes the level's text, and builds the level from it again with the ordinary reader.
//! 3. `session` sends the new level to the [`Analyst`], which the host runs in the background.
//! 4. `analysis/results` keeps what comes back, and `ui/findings` lists it.

mod analysis;
mod hero;
mod jump_arc;
mod notice;
mod project;
mod questions;
mod remedies;
mod request;
mod session;
mod sharing;
mod tools;
mod trail;
mod ui;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use egui;

use crate::engine::{Input, Picture};
use crate::format::report::{VerdictLine, playtest_as_json};
use crate::format::saves::Preferences;
use crate::format::{Bundle, Files, LevelName};
use crate::rules::{GameState, Kinds, Level};
pub use analysis::{Analysis, Analyst, Plan};
pub(crate) use notice::{Notice, RangeSummary};
pub use project::{Draft, FileWrite};
use project::{Project, Workspace};
pub(crate) use questions::{Choice, Question};
pub(crate) use remedies::Remedy;
pub use request::{BrowserRequest, Event, ExportSource, Request};
use session::Session;

/// Everything that has happened since the last frame.
#[derive(Debug, Default)]
pub struct FrameInput {
    /// The time, the window's size, and the events for the panels and the tools.
    pub ui: egui::RawInput,
    /// The input for the level in play: each key by its position on the keyboard, and the buttons of pads.
    pub game: Vec<Input>,
}

/// What to show until the next frame.
pub struct Frame {
    /// The whole window. One unit is one pixel.
    pub picture: Picture,
    /// The shape of the pointer, the text to copy, and so on.
    pub platform: egui::PlatformOutput,
}

/// The editor of one level or one game. See the [module's page](self) for an example.
pub struct Editor {
    session: Session,
    interface: ui::Interface,
    /// The time at which the picture will change even if nothing happens, in seconds.
    next_frame_at: f64,
}

impl Editor {
    /// Opens the level or the game that `name` names. A text level that doesn't exist is new, and so is a game whose path
    /// ends with a separator. A file that can't be read opens with its error.
    pub fn new(name: LevelName, kinds: &Kinds, files: Files, preferences: Preferences) -> Self {
        let session = Session::new(Project::open(name, kinds, Workspace::new(files, 0)), preferences);
        Self { session, interface: ui::Interface::new(), next_frame_at: 0.0 }
    }

    /// Opens `name` among the `files` that a browser keeps. The host should store the [`unsaved_writes`](Self::unsaved_writes)
    /// after each frame, since the editor then offers no Save button. `seed` is a random number, from which new games
    /// get their ids.
    pub fn in_browser(name: LevelName, kinds: &Kinds, files: Bundle, seed: u64) -> Self {
        let workspace = Workspace::new(Files::from_bundle(files), seed);
        let mut session = Session::new(Project::open(name, kinds, workspace), Preferences::default());
        session.is_in_browser = true;
        Self { session, interface: ui::Interface::new(), next_frame_at: 0.0 }
    }

    /// Replaces the stored files of an editor in a browser. An event must then say what has changed.
    pub fn set_stored_files(&mut self, files: Bundle) {
        self.session.project.workspace.set_stored(files);
    }

    /// Lists what a save would write now.
    pub fn unsaved_writes(&self) -> Vec<FileWrite> {
        self.session.project.workspace.writes()
    }

    /// Returns the path of the level that is being edited, or else that of its game.
    pub fn path(&self) -> &Path {
        let project = &self.session.project;
        project.game_file.as_deref().filter(|_| project.name.path.as_os_str().is_empty()).unwrap_or(&project.name.path)
    }

    /// Returns the text of the level's file, as it has been edited.
    pub fn text(&self) -> Option<String> {
        Some(self.session.project.workspace.files().read_text(self.path()).ok()?.text.clone())
    }

    /// Returns the report on the level as `playtest --json` gives it, or `None` while it is being made. The host says how long
    /// its analyst has worked on it.
    pub fn report_as_json(&self, search_time: Duration) -> Option<serde_json::Value> {
        let Session { project, results, .. } = &self.session;
        let result = match project.problem() {
            Some(problem) => Err(problem),
            None => results.playtest.as_ref().filter(|_| results.is_playtest_finished)?.as_deref(),
        };
        Some(playtest_as_json(&VerdictLine::of_playtest(&project.name, result, search_time), result.ok()))
    }

    /// Handles `input`, and draws the editor.
    pub fn frame(&mut self, input: FrameInput) -> Frame {
        let now = input.ui.time.unwrap_or(self.session.now + 1.0 / 60.0);
        self.session.advance_to(now, &input.game);
        let (frame, delay) = self.interface.run(input.ui, &mut self.session);
        self.session.finish_frame();
        self.next_frame_at = if self.session.is_animating() { now } else { now + delay.as_secs_f64() };
        frame
    }

    /// Returns whether a frame is due at the time `now` even if there is no input. An idle editor needs none.
    pub fn wants_frame(&self, now: Duration) -> bool {
        now.as_secs_f64() >= self.next_frame_at
    }

    /// Takes in something that has happened outside the editor.
    pub fn handle_event(&mut self, event: Event) {
        // A slider's range arrives in hundreds of pieces, which needn't each have a frame.
        let delay = if matches!(event, Event::Analysed(Analysis::Probe { .. })) { 0.1 } else { 0.0 };
        self.session.handle_event(event);
        self.next_frame_at = self.next_frame_at.min(self.session.now + delay);
    }

    /// Takes the requests that the editor has made since the last call. The host should carry them out in order.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.session.requests)
    }

    /// Returns whether `draft` holds work on the level or the game that is open.
    pub fn can_restore(&self, draft: &Draft) -> bool {
        self.session.project.is_subject_of(draft)
    }

    /// Brings back the unsaved work of an earlier editor, as one step that can be undone. Returns whether it could.
    pub fn restore(&mut self, draft: &Draft) -> bool {
        self.session.restore(draft)
    }

    /// Returns the level that is being edited, or `None` if its files have an error.
    pub fn level(&self) -> Option<&Arc<Level>> {
        self.session.project.level()
    }

    /// Returns the state of the level in play, or `None` while editing.
    pub fn state_in_play(&self) -> Option<&GameState> {
        self.session.player.state()
    }

    /// Lists the files that have unsaved changes.
    pub fn unsaved_files(&self) -> Vec<PathBuf> {
        self.session.project.workspace.unsaved_paths()
    }

    /// Returns a title for the window.
    pub fn title(&self) -> String {
        let mark = if self.session.project.workspace.has_unsaved_changes() { "* " } else { "" };
        format!("{mark}{} - boxhop editor", self.session.project.title())
    }

    /// Returns where a point of the level, in tiles, was drawn in the last frame.
    pub fn position_on_screen(&self, tiles: glam::Vec2) -> egui::Pos2 {
        self.interface.position_on_screen(tiles)
    }

    /// Returns the context of the UI library, with which a host or a test can ask for a tree of the widgets.
    pub fn context(&self) -> &egui::Context {
        &self.interface.context
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Editor").field("level", &self.session.project.name).finish_non_exhaustive()
    }
}
