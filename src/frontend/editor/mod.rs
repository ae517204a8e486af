//! Runs the pure [`Editor`] in a window, and does the work that it asks for.

mod drafts;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Instant, SystemTime};
use std::{fs, io, thread};

use super::sdl::EditorWindow;
use super::{FrontendError, SaveFolders, SaveStore, is_read_only, watch, write_atomically};
use crate::editor::{Analyst, Editor, Event, ExportSource, FileWrite, Plan, Request};
use crate::engine::{FrameCap, FrameStats};
use crate::format::image::is_image_file;
use crate::format::{Files, LevelName};
use crate::rules::{Kinds, Problem};
use drafts::DraftKeeper;

/// Writes a web page at a path, and returns the notes for its author.
pub type Exporter = Arc<dyn Fn(&ExportSource, &Path) -> Result<Vec<String>, Problem> + Send + Sync>;

/// An [`Editor`] with the threads that work for it.
struct EditorHost {
    editor: Editor,
    exporter: Exporter,
    /// Cloned for each thread that has events for the editor.
    event_sender: Sender<Event>,
    events: Receiver<Event>,
    plans: Sender<Box<Plan>>,
    watched_paths: Sender<Vec<PathBuf>>,
    drafts: DraftKeeper,
}

/// Edits the level or the game `name` in a window until that is closed. Returns the frame times since `start`, and the
/// files whose changes were left unsaved.
pub fn run_editor(
    name: LevelName,
    kinds: &Kinds,
    exporter: &Exporter,
    mute: bool,
    start: Instant,
) -> io::Result<(FrameStats, Vec<PathBuf>)> {
    let mut window = EditorWindow::open(mute)?;
    let mut host = EditorHost::new(name, kinds, exporter.clone());
    let mut frame_cap = FrameCap::new(start.elapsed());
    let mut stats = FrameStats::default();
    loop {
        let polled = window.poll(start.elapsed(), host.editor.context().zoom_factor());
        for event in host.events.try_iter() {
            host.editor.handle_event(event);
        }
        if polled.has_events || host.editor.wants_frame(start.elapsed()) {
            window.show(host.editor.frame(polled.input), &host.editor.title())?;
            stats.count_frame(start.elapsed());
        }
        let mut dropped_file = polled.dropped_file;
        if let Some(image) = dropped_file.take_if(|path| is_image_file(path)) {
            host.editor.handle_event(Event::ImageDropped(image));
        }
        if let Some(path) = host.carry_out_requests(&mut window).or(dropped_file) {
            // The old editor's draft must be complete before a new one looks for it.
            drop(host);
            host = EditorHost::new(LevelName::new(path), kinds, exporter.clone());
        }
        if polled.is_closed {
            let unsaved = host.editor.unsaved_files();
            return Ok((stats, if host.drafts.finish()? { unsaved } else { Vec::new() }));
        }
        frame_cap.set_rate(window.refresh_rate());
        thread::sleep(frame_cap.next_deadline(start.elapsed()).saturating_sub(start.elapsed()));
    }
}

impl EditorHost {
    /// Opens `name`, with any unsaved work that an earlier editor has left on it.
    fn new(name: LevelName, kinds: &Kinds, exporter: Exporter) -> Self {
        let read_at = SystemTime::now();
        let folders = SaveFolders::platform_default();
        let mut editor =
            Editor::new(name, kinds, Files::default(), SaveStore::new(folders.clone(), kinds).preferences());
        let (event_sender, events) = mpsc::channel();
        let changes = event_sender.clone();
        Self {
            drafts: DraftKeeper::restore(folders.as_ref(), &mut editor, event_sender.clone()),
            watched_paths: watch::report_changes(read_at, move |paths| _ = changes.send(Event::FilesChanged(paths))),
            plans: spawn_analyst(event_sender.clone()),
            editor,
            exporter,
            event_sender,
            events,
        }
    }

    /// Does all that the editor has asked for. Returns the path of something else to open, if it has asked for that.
    fn carry_out_requests(&mut self, window: &mut EditorWindow) -> Option<PathBuf> {
        let mut to_open = None;
        let mut requests = self.editor.take_requests();
        // A save makes requests of its own, which must not wait in case the window is closing.
        while !requests.is_empty() {
            for request in requests {
                match request {
                    Request::Analyse(plan) => _ = self.plans.send(plan),
                    Request::Watch(paths) => _ = self.watched_paths.send(paths),
                    Request::Save(writes) => self.save(writes),
                    Request::KeepDraft(draft) => self.drafts.keep(draft),
                    Request::Export(source, page) => self.export(source, page),
                    Request::ShowPage(page) => {
                        if let Err(reason) = window.show_in_browser(&page) {
                            self.editor.handle_event(Event::Failed(Problem::new(reason).in_file(page.display())));
                        }
                    }
                    Request::Open(path) => to_open = Some(path),
                    Request::Sound(effect) => window.play_sound(&effect),
                    Request::Browser(_) => {}
                }
            }
            requests = self.editor.take_requests();
        }
        to_open
    }

    fn save(&mut self, writes: Vec<FileWrite>) {
        for write in writes {
            let to_problem =
                |cause| Problem::new(FrontendError::NotSaved(cause).to_string()).in_file(write.path.display());
            let result = store(&write).map_err(to_problem);
            let has_failed = result.is_err();
            self.editor.handle_event(Event::Saved(write, result));
            if has_failed {
                break;
            }
        }
    }

    fn export(&self, source: ExportSource, page: PathBuf) {
        let exporter = self.exporter.clone();
        let events = self.event_sender.clone();
        thread::spawn(move || _ = events.send(Event::Exported(exporter(&source, &page).map(|notes| (page, notes)))));
    }
}

fn store(FileWrite { path, contents }: &FileWrite) -> io::Result<()> {
    if is_read_only(path) {
        return Err(FrontendError::ReadOnly.into());
    }
    match contents {
        Some(bytes) => fs::create_dir_all(path.with_file_name("")).and_then(|()| write_atomically(path, bytes)),
        None if path.exists() => fs::remove_file(path),
        None => Ok(()),
    }
}

/// Starts a thread that follows the latest plan, and sends what it finds to `events`. It ends when the returned sender is
/// dropped.
fn spawn_analyst(events: Sender<Event>) -> Sender<Box<Plan>> {
    let (sender, plans) = mpsc::channel::<Box<Plan>>();
    // One core is left for the window.
    let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    thread::spawn(move || {
        let mut analyst = Analyst::new(threads);
        loop {
            let waited_for = if analyst.is_idle() { Some(plans.recv().ok()?) } else { None };
            let result = match plans.try_iter().last().or(waited_for) {
                Some(plan) => analyst.follow(*plan),
                None => analyst.work(),
            };
            if let Some(analysis) = result
                && events.send(Event::Analysed(analysis)).is_err()
            {
                return Some(());
            }
        }
    });
    sender
}
