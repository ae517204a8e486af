//! Runs the pure [`Editor`] in a browser, and does the work that it asks for.
//!
//! The files are held in a [`Bundle`]. Each change to them is passed to the script, which keeps a copy in the browser's
//! storage. A page has one thread, so the script runs the [`Analyst`] a slice at a time between frames.

mod archive;
mod events;
mod import;
mod link;
mod protocol;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::{Modifiers, OutputCommand};
use glam::{UVec2, Vec2};
use serde_json::json;

use super::canvas::PageCanvas;
use super::export::{game_of_one_level, game_page, require_all_art, unwinnable_note};
use crate::editor::{Analyst, BrowserRequest, Editor, Event, ExportSource, Request};
use crate::engine::Frontend;
use crate::format::image::is_image_file;
use crate::format::{Bundle, Files, LevelName};
use crate::rules::{Kinds, Level, Problem};
use crate::screens::Campaign;
use import::Import;
pub(crate) use import::{ImportError, MAX_IMPORT_BYTES, MAX_IMPORT_FILES};
pub(crate) use link::{LinkError, MAX_LINK_LENGTH, MAX_LINKED_BYTES};
use protocol::{Action, BytesInMemory, Call, Frame, SentFile};
pub use protocol::{EditorCall, EditorReply};

/// What opens at the first visit. It is a game, so that a second level is one click away.
const FIRST_GAME: &str = "my-game/";
/// The page's size is clamped to this range of CSS pixels, because a hidden frame measures 0.
const MIN_SIZE: Vec2 = Vec2::splat(16.0);
const MAX_SIZE: Vec2 = Vec2::splat(8192.0);

/// The whole state of the editor in a page, between two calls from the script.
pub struct BrowserEditor {
    kinds: Kinds,
    files: Bundle,
    editor: Editor,
    analyst: Analyst,
    /// The level that the analyst last began on.
    analysed_level: Option<Arc<Level>>,
    canvas: PageCanvas,
    /// The size of the last picture, in pixels.
    drawn_size: UVec2,
    modifiers: Modifiers,
    seed: u64,
    /// The program for exported pages, encoded for HTML.
    game_module: String,
    last_exported_page: String,
    remembered_path: PathBuf,
    reply: EditorReply,
    /// The bytes that the reply's addresses point to.
    outgoing: Vec<Vec<u8>>,
}

impl BrowserEditor {
    /// Creates an editor for levels with these `kinds`. It has no files until the script's first call.
    pub fn new(kinds: &Kinds) -> Self {
        Self {
            kinds: kinds.clone(),
            files: Bundle::default(),
            editor: Editor::in_browser(LevelName::default(), kinds, Bundle::default(), 0),
            analyst: Analyst::new(1),
            analysed_level: None,
            canvas: PageCanvas::default(),
            drawn_size: UVec2::ZERO,
            modifiers: Modifiers::NONE,
            seed: 0,
            game_module: String::new(),
            last_exported_page: String::new(),
            remembered_path: PathBuf::new(),
            reply: EditorReply::default(),
            outgoing: Vec::new(),
        }
    }

    /// Carries out one `call`, which comes with the `bytes` of any files that it lists.
    pub fn answer(&mut self, EditorCall(call): EditorCall, bytes: &[u8]) -> EditorReply {
        self.outgoing.clear();
        self.canvas.sounds.clear();
        if let Err(problem) = self.carry_out(call, bytes) {
            self.editor.handle_event(Event::Failed(problem));
        }
        self.carry_out_requests();
        if self.remembered_path != self.editor.path() {
            self.remembered_path = self.editor.path().into();
            self.reply.actions.push(Action::Remember { path: self.remembered_path.clone() });
        }
        self.reply.actions.extend(self.canvas.sounds_in_memory().into_iter().map(Action::Sound));
        self.reply.has_work = !self.analyst.is_idle();
        std::mem::take(&mut self.reply)
    }

    fn carry_out(&mut self, call: Call, bytes: &[u8]) -> Result<(), Problem> {
        match call {
            Call::Start { seed, game_module, files, last_path } => {
                self.seed = seed;
                self.game_module = game_module;
                for (path, contents) in with_contents(files, bytes) {
                    self.files.set(&path, contents);
                }
                self.open(last_path.filter(|path| self.files.get(path).is_some()).unwrap_or(FIRST_GAME.into()));
            }
            Call::Frame(frame) => self.run_frame(frame),
            Call::Work => {
                if let Some(analysis) = self.analyst.work() {
                    self.editor.handle_event(Event::Analysed(analysis));
                }
            }
            Call::Import(files) => {
                let files =
                    with_contents(files, bytes).map(|(path, contents)| (path, contents.unwrap_or_default().into()));
                self.import(files.collect())?;
            }
            Call::Sync(files) => {
                let mut paths = Vec::new();
                for (path, contents) in with_contents(files, bytes) {
                    self.files.set(&path, contents);
                    paths.push(path);
                }
                self.editor.set_stored_files(self.files.clone());
                self.editor.handle_event(Event::FilesChanged(paths));
            }
            Call::OpenText(text) => self.open_text("level", &text),
            Call::OpenLink(link) => {
                self.open_text("shared", &link::decode(&link)?);
                // A level that has an error stays in the editor, which shows the error.
                if let Ok((page, _)) = self.make_page(&ExportSource::Level(LevelName::new(self.editor.path()))) {
                    let page = self.send(page.into());
                    self.reply.actions.push(Action::Play { page, is_from_link: true });
                }
            }
            Call::Text => self.reply.value = json!(self.editor.text()),
            Call::Report(millis) => {
                let search_time = Duration::try_from_secs_f64(millis / 1000.0).unwrap_or_default();
                self.reply.value = json!(self.editor.report_as_json(search_time));
            }
        }
        Ok(())
    }

    /// Replaces the editor with one for the level or the game at `path`.
    fn open(&mut self, path: PathBuf) {
        self.editor = Editor::in_browser(LevelName::new(path), &self.kinds, self.files.clone(), self.seed);
        // The browser zooms the whole page by the same keys.
        self.editor.context().options_mut(|options| options.zoom_with_keyboard = false);
        self.analyst = Analyst::new(1);
    }

    /// Opens a level that has this `text`, in a file that is named after `stem` and replaces no other.
    fn open_text(&mut self, stem: &str, text: &str) {
        let mut path = PathBuf::from(format!("{stem}.txt"));
        for number in 2.. {
            if self.files.get(&path).is_none_or(|stored| stored == text.as_bytes()) {
                break;
            }
            path = format!("{stem}-{number}.txt").into();
        }
        self.store(&path, Some(text.as_bytes()));
        self.open(path);
    }

    fn import(&mut self, files: Vec<(PathBuf, Vec<u8>)>) -> Result<(), Problem> {
        let open_folder = self.editor.path().with_file_name("");
        let Import { files, to_open } = Import::plan(files, &self.files, &open_folder).map_err(Problem::new)?;
        for (path, bytes) in &files {
            self.store(path, Some(bytes));
        }
        if let Some(path) = to_open {
            self.open(path);
            return Ok(());
        }
        let paths: Vec<PathBuf> = files.into_iter().map(|(path, _)| path).collect();
        self.editor.handle_event(Event::FilesChanged(paths.clone()));
        if let [only] = &paths[..]
            && is_image_file(only)
        {
            self.editor.handle_event(Event::ImageDropped(only.clone()));
        }
        Ok(())
    }

    /// Runs a frame of the editor and paints it, unless nothing can have changed.
    fn run_frame(&mut self, mut frame: Frame) {
        frame.size = frame.size.clamp(MIN_SIZE, MAX_SIZE);
        let size = (frame.size * frame.pixel_ratio).round().as_uvec2();
        let now = Duration::try_from_secs_f64(frame.now / 1000.0).unwrap_or_default();
        if frame.events.is_empty() && size == self.drawn_size && !self.editor.wants_frame(now) {
            return;
        }
        let shown = self.editor.frame(events::translate(frame, &mut self.modifiers));
        self.canvas.draw_in_pixels(&shown.picture, size);
        self.drawn_size = size;
        // The title marks unsaved changes, and so it is read once there are none.
        self.save_changes();
        self.reply.actions.push(Action::Draw {
            image: self.canvas.image_in_memory(),
            cursor: events::css_cursor(shown.platform.cursor_icon),
            is_typing: shown.platform.ime.is_some(),
            title: self.editor.title(),
        });
        for command in shown.platform.commands {
            if let OutputCommand::CopyText(text) = command {
                self.reply.actions.push(Action::Copy { text });
            }
        }
    }

    /// Does all that the editor has asked for, and whatever it asks for as a result.
    fn carry_out_requests(&mut self) {
        let mut requests = self.editor.take_requests();
        while !requests.is_empty() {
            for request in requests {
                if let Err(problem) = self.carry_out_request(request) {
                    self.editor.handle_event(Event::Failed(problem));
                }
            }
            requests = self.editor.take_requests();
        }
    }

    fn carry_out_request(&mut self, request: Request) -> Result<(), Problem> {
        match request {
            Request::Analyse(plan) => {
                if self.analysed_level.as_ref().map(Arc::as_ptr) != self.editor.level().map(Arc::as_ptr) {
                    self.analysed_level = self.editor.level().cloned();
                    self.reply.is_new_playtest = true;
                }
                if let Some(analysis) = self.analyst.follow(*plan) {
                    self.editor.handle_event(Event::Analysed(analysis));
                }
            }
            Request::Save(_) | Request::KeepDraft(_) => self.save_changes(),
            Request::Export(source, path) => {
                let exported = self.make_page(&source).map(|(page, notes)| {
                    self.download(&path, page.clone().into());
                    self.last_exported_page = page;
                    (path, notes)
                });
                self.editor.handle_event(Event::Exported(exported));
            }
            Request::ShowPage(_) => {
                let page = self.send(self.last_exported_page.clone().into());
                self.reply.actions.push(Action::Play { page, is_from_link: false });
            }
            Request::Open(path) => self.open(path),
            Request::Sound(effect) => self.canvas.perform(&effect),
            // Only another tab can change a file, and the script reports every such change.
            Request::Watch(_) => {}
            Request::Browser(request) => self.carry_out_browser_request(request)?,
        }
        Ok(())
    }

    fn carry_out_browser_request(&mut self, request: BrowserRequest) -> Result<(), Problem> {
        match request {
            BrowserRequest::Download(name, files) => match &files[..] {
                [(path, bytes)] => self.download(path, bytes.clone()),
                _ => {
                    let archive = archive::pack(&files).map_err(|cause| Problem::new(cause.to_string()))?;
                    self.download(Path::new(&format!("{name}.zip")), archive);
                }
            },
            BrowserRequest::ChooseFiles => self.reply.actions.push(Action::Choose { is_folder: false }),
            BrowserRequest::ChooseFolder => self.reply.actions.push(Action::Choose { is_folder: true }),
            BrowserRequest::ShareLevel(text) => self.reply.actions.push(Action::Link { level: link::encode(&text)? }),
            BrowserRequest::Delete(doomed) => {
                for (path, _) in self.files.clone().iter().filter(|(path, _)| path.starts_with(&doomed)) {
                    self.store(path, None);
                }
                // The old editor may still hold one of those files, and would save it again.
                self.open(self.editor.path().into());
                self.editor.handle_event(Event::Deleted(doomed));
            }
        }
        Ok(())
    }

    fn save_changes(&mut self) {
        for write in self.editor.unsaved_writes() {
            self.store(&write.path, write.contents.as_deref());
            self.editor.handle_event(Event::Saved(write, Ok(())));
        }
    }

    /// Gives the file at `path` these `contents`, or deletes it, both here and in the browser's storage.
    fn store(&mut self, path: &Path, contents: Option<&[u8]>) {
        self.files.set(path, contents);
        self.editor.set_stored_files(self.files.clone());
        let bytes = contents.map(|bytes| self.send(bytes.into()));
        self.reply.actions.push(Action::Store { path: path.into(), bytes });
    }

    /// Returns the HTML of the page that plays `source`, and the notes for its author.
    fn make_page(&self, source: &ExportSource) -> Result<(String, Vec<String>), Problem> {
        let mut files = Files::from_bundle(self.files.clone());
        let game = match source {
            ExportSource::Game(game_file) => Campaign::read(game_file, &self.kinds, &mut files)?,
            ExportSource::Level(name) => game_of_one_level(name.clone(), &self.kinds, &mut files)?,
        };
        require_all_art(&files)?;
        let notes = game.levels.iter().filter_map(unwinnable_note).map(|note| note.to_string()).collect();
        Ok((game_page(&game, &self.game_module)?, notes))
    }

    fn download(&mut self, path: &Path, bytes: Vec<u8>) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = self.send(bytes);
        self.reply.actions.push(Action::Download { name, bytes });
    }

    /// Keeps `bytes` until the next call, and returns where the script can find them.
    fn send(&mut self, bytes: Vec<u8>) -> BytesInMemory {
        let place = BytesInMemory { address: bytes.as_ptr().addr(), length: bytes.len() };
        self.outgoing.push(bytes);
        place
    }
}

/// Pairs the path of each of `files` with its own part of `bytes`. A file that has been deleted has none.
fn with_contents(files: Vec<SentFile>, mut bytes: &[u8]) -> impl Iterator<Item = (PathBuf, Option<&[u8]>)> {
    files.into_iter().map(move |file| (file.path, file.length.and_then(|length| bytes.split_off(..length))))
}
