//! Connects the pure [`App`] to the outside world.
//!
//! The app only returns requests. The host carries them out on other threads, so that no frame waits for the disk or
//! for a search, and passes the results back to the app as events.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use super::playtest_thread::{self, PlaytestTask};
use super::{SaveFolders, SaveStore, legend::edit_legend, watch::reload_on_save};
use crate::check::{Options, fit, survey};
use crate::engine::{Effect, Input, Key, Model, Picture, Viewport};
use crate::format::saves::GameIds;
use crate::format::{Files, LevelName, is_map_file};
use crate::rules::{GameState, Kinds, Level};
use crate::screens::{App, AppEvent, Campaign, EditorOffer, Request, SearchUpdate};

/// The bytes that a background search may use. It is low because the game and an editor are running too.
const SEARCH_MEMORY: usize = 256 << 20;
/// How long to wait before trying a failed save or read again.
const RETRY_AFTER: Duration = Duration::from_secs(2);
/// The time limit of the first, rough survey of where the player can get to.
const QUICK_SURVEY_TIME: Duration = Duration::from_millis(300);

/// An [`App`] together with the threads that do its file work and its searches.
pub struct Host {
    app: App,
    /// Cloned for each thread that has events for the app.
    event_sender: Sender<AppEvent>,
    events: Receiver<AppEvent>,
    disk_tasks: Sender<DiskTask>,
    disk_thread: JoinHandle<()>,
    /// A level whose first search is put off until the first tick, so that the window opens sooner.
    level_awaiting_search: Option<Arc<Level>>,
    search_target: Option<SearchTarget>,
    /// It is `None` until there is a level to playtest.
    playtest_tasks: Option<Sender<PlaytestTask>>,
    /// Whether the level is an editor's map, which may have been drawn for another game's moves.
    is_editor_map: bool,
    /// Every notice that was shown on screen, to be printed again once the screen is gone.
    notices: Vec<String>,
}

/// The level that is being edited, and the options that its surveys and its search for a tuning share.
#[derive(Clone)]
struct SearchTarget {
    level: Arc<Level>,
    options: Options,
}

/// A search that runs on its own thread, and passes each result to a callback.
type BackgroundSearch = fn(&GameState, &Options, &dyn Fn(SearchUpdate));

impl Host {
    /// Creates the host of a whole game, which runs the app and does its file work on other threads. The player's
    /// progress is loaded in the background.
    pub fn for_campaign(mut campaign: Campaign, kinds: &Kinds) -> Self {
        let mut store = SaveStore::new(SaveFolders::platform_default(), kinds);
        let app = App::new(store.preferences());
        Self::new(app, store, &LevelName::default(), move |store| {
            store.open_campaign(&mut campaign);
            Some(AppEvent::CampaignLoaded(Box::new(campaign)))
        })
    }

    /// Makes the host read the game at `path` again whenever one of its `files` is saved after `read_at`.
    pub fn reload_game_on_save(self, path: PathBuf, files: &Files, read_at: SystemTime, kinds: &Kinds) -> Self {
        let kinds = kinds.clone();
        let read = move |files: &mut Files| Campaign::read(&path, &kinds, files).map(Box::new);
        reload_on_save(read, AppEvent::CampaignReloaded, files, read_at, self.event_sender.clone());
        self.with_editor(EditorOffer::LevelInPlay)
    }

    /// Lets the app offer to open the editor, if this program has one.
    pub fn with_editor(mut self, offer: EditorOffer) -> Self {
        if cfg!(has_editor) {
            self.app = self.app.with_editor(offer);
        }
        self
    }

    /// Creates the host of a single level, which is reloaded and playtested whenever one of its files is saved.
    ///
    /// The level was read from `files`, no earlier than `read_at`.
    pub fn for_level(name: &LevelName, level: Arc<Level>, files: &Files, read_at: SystemTime, kinds: &Kinds) -> Self {
        let mut store = SaveStore::new(SaveFolders::platform_default(), kinds);
        let app = App::for_level(store.preferences(), name.clone(), level.clone(), store.best(&level));
        let app = app.with_tune(name.tune(kinds, &mut files.untracked()));
        let mut host = Self::new(app, store, name, |_| None);
        // A built-in level has no files, so it can't be edited.
        if !files.paths.is_empty() {
            let name = name.clone();
            let kinds = kinds.clone();
            let read = move |files: &mut Files| name.load(&kinds, files);
            reload_on_save(read, AppEvent::LevelReloaded, files, read_at, host.event_sender.clone());
            host.level_awaiting_search = Some(level);
            host = host.with_editor(EditorOffer::LevelInPlay);
        }
        host
    }

    /// Creates a host for `app`, and starts the thread that reads and writes files for it. That thread calls `load`
    /// first, and sends the app any event that `load` returns.
    ///
    /// `name` is the level that is being played alone. For a whole game it is empty.
    fn new(
        app: App,
        mut store: SaveStore,
        name: &LevelName,
        load: impl FnOnce(&mut SaveStore) -> Option<AppEvent> + Send + 'static,
    ) -> Self {
        let (event_sender, events) = mpsc::channel();
        let (disk_tasks, task_receiver) = mpsc::channel();
        let worker_events = event_sender.clone();
        let level_name = name.clone();
        let disk_thread = thread::spawn(move || {
            if let Some(loaded) = load(&mut store) {
                _ = worker_events.send(loaded);
            }
            DiskWorker { store, level_name, events: worker_events }.run(&task_receiver);
        });
        Self {
            app,
            event_sender,
            events,
            disk_tasks,
            disk_thread,
            level_awaiting_search: None,
            search_target: None,
            playtest_tasks: None,
            is_editor_map: is_map_file(&name.path),
            notices: Vec::new(),
        }
    }

    /// Waits for the last save to be written. Returns the app, and every notice that was meant for the player.
    pub fn finish(mut self) -> (App, Vec<String>) {
        // Closing the channel tells the disk thread to end.
        drop(self.disk_tasks);
        _ = self.disk_thread.join();
        for event in self.events.try_iter() {
            if let AppEvent::Notice(text) = event {
                self.notices.push(text);
            }
        }
        (self.app, self.notices)
    }

    /// Passes the app every event that the other threads have sent so far.
    fn deliver_pending_events(&mut self) {
        while let Ok(event) = self.events.try_recv() {
            self.deliver(event);
        }
    }

    /// Passes one event to the app. If the event changes the level in play, starts a playtest of the new level.
    fn deliver(&mut self, event: AppEvent) {
        let mut changed_level = None;
        let mut game_was_edited = false;
        match &event {
            AppEvent::LevelReloaded(Ok(level)) => changed_level = Some(level.clone()),
            AppEvent::Notice(text) => self.notices.push(text.clone()),
            AppEvent::CampaignReloaded(Ok(campaign)) => {
                // Wins from before the edit must be saved first, under the keys that the levels had then.
                self.dispatch_requests();
                _ = self.disk_tasks.send(DiskTask::GameEdited(campaign.ids()));
                game_was_edited = true;
            }
            _ => {}
        }
        self.app.handle_event(event);
        if game_was_edited {
            changed_level = self.app.state().map(|state| state.level().clone());
        }
        if let Some(level) = changed_level {
            self.start_playtest(level);
        }
    }

    /// Takes the app's requests, and hands each to a search thread or to the disk thread.
    fn dispatch_requests(&mut self) {
        for request in self.app.take_requests() {
            if let (Request::SaveBest(win), Some(tasks)) = (&request, &self.playtest_tasks) {
                _ = tasks.send(PlaytestTask::Won(win.tape.clone()));
            }
            match request {
                Request::Survey => self.spawn_search(survey_quickly_then_fully),
                request => _ = self.disk_tasks.send(DiskTask::Request(request)),
            }
        }
    }

    /// Cancels the searches of the previous level, and starts a playtest of `level` in the background. A playtest
    /// searches for a win and for mistakes in the level's design.
    ///
    /// A Tiled or LDtk map with no `[tuning]` may have been drawn for another game's moves. So for such a map, this
    /// also searches for movement settings with which it can be won.
    fn start_playtest(&mut self, level: Arc<Level>) {
        self.level_awaiting_search = None;
        self.app.handle_event(AppEvent::Search(level.clone(), SearchUpdate::Started));
        let may_need_other_tuning = self.is_editor_map && level.spec().tuning.typed.is_empty();
        let options = || Options { memory: SEARCH_MEMORY, ..Options::default() };
        let spawn_thread = || playtest_thread::spawn(options(), self.event_sender.clone());
        _ = self.playtest_tasks.get_or_insert_with(spawn_thread).send(PlaytestTask::Check(level.clone()));
        if let Some(previous) = self.search_target.replace(SearchTarget { level, options: options() }) {
            previous.options.cancel.store(true, Ordering::Relaxed);
        }
        if may_need_other_tuning {
            self.spawn_search(find_winning_tuning);
        }
    }

    /// Runs `search` on a new thread, from the start of the level that is being edited. Its results reach the app as
    /// events. Does nothing if no level is being edited.
    fn spawn_search(&self, search: BackgroundSearch) {
        let Some(SearchTarget { level, options }) = self.search_target.clone() else { return };
        let events = self.event_sender.clone();
        let start = GameState::new(level.clone());
        thread::spawn(move || {
            let report = |result| _ = events.send(AppEvent::Search(level.clone(), result));
            search(&start, &options, &report);
        });
    }
}

/// Reports the smallest change of tuning, the settings for how the player moves, with which the level of `start` can be
/// won, or no change if none is found.
fn find_winning_tuning(start: &GameState, options: &Options, report: &dyn Fn(SearchUpdate)) {
    let changes = fit(start.level(), options).unwrap_or_default();
    report(SearchUpdate::TuningSuggested(changes));
}

/// Reports twice where the player can get to: first after a short search, so that the designer sees something at once,
/// and again after a search with the full time limit.
fn survey_quickly_then_fully(start: &GameState, options: &Options, report: &dyn Fn(SearchUpdate)) {
    for time in [Some(QUICK_SURVEY_TIME), options.time] {
        let result = survey(start, &Options { time, ..options.clone() });
        report(SearchUpdate::SurveyReady(Box::new(result)));
    }
}

/// A piece of work for the disk thread.
enum DiskTask {
    Request(Request),
    /// The game's files were edited, and these are the ids of its levels now.
    GameEdited(GameIds),
}

/// The state of the thread that reads and writes the player's files and the map's legend.
struct DiskWorker {
    store: SaveStore,
    level_name: LevelName,
    events: Sender<AppEvent>,
}

impl DiskWorker {
    /// Carries out `tasks` until the channel closes. Failed saves are retried when it is idle, and once more at the
    /// end.
    fn run(mut self, tasks: &Receiver<DiskTask>) {
        loop {
            self.send_notices();
            match tasks.recv_timeout(RETRY_AFTER) {
                Ok(DiskTask::Request(request)) => self.carry_out(request),
                Ok(DiskTask::GameEdited(ids)) => self.store.migrate_to(ids),
                Err(RecvTimeoutError::Timeout) => self.retry_failures(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.retry_failures();
        self.send_notices();
    }

    /// Does the file work that one of the app's requests asks for.
    fn carry_out(&mut self, request: Request) {
        match request {
            Request::SavePreferences(preferences) => self.store.save_preferences(&preferences),
            Request::SaveProgress(earned) => self.store.save_progress(&earned),
            Request::SaveBest(run) => self.store.save_best(run.start.level(), &run.replay()),
            Request::EditLegend(edits) => {
                if let Err(notice) = edit_legend(&self.level_name, &edits) {
                    _ = self.events.send(AppEvent::Notice(notice.to_string()));
                }
            }
            // A survey runs on a search thread, and only a web page offers downloads.
            Request::Survey | Request::Download(_) => {}
        }
    }

    /// Tries failed saves and reads again, and sends the app the player's progress if that has now been read.
    fn retry_failures(&mut self) {
        if let Some(progress) = self.store.retry() {
            _ = self.events.send(AppEvent::ProgressRead(progress));
        }
    }

    /// Sends the app the store's new messages for the player, such as that a save has failed.
    fn send_notices(&mut self) {
        for report in self.store.take_reports() {
            _ = self.events.send(AppEvent::Notice(report));
        }
    }
}

impl Model for Host {
    /// Passes `input` to the app, after any events that the background threads have sent.
    fn handle(mut self, input: Input) -> Self {
        // Events from other threads come first, so that the input acts on an app that is up to date.
        self.deliver_pending_events();
        Self { app: self.app.handle(input), ..self }
    }

    /// Advances the app by one tick. The first tick also starts the playtest that was put off while the window opened.
    fn step(mut self, delta_time: f32) -> Self {
        if let Some(level) = self.level_awaiting_search.take() {
            self.start_playtest(level);
        }
        Self { app: self.app.step(delta_time), ..self }
    }

    fn view(&self, viewport: Viewport, tick_fraction: f32) -> Picture {
        self.app.view(viewport, tick_fraction)
    }

    fn ticks_per_second(&self) -> u32 {
        self.app.ticks_per_second()
    }

    fn claims_key(&self, key: Key) -> bool {
        self.app.claims_key(key)
    }

    /// Exchanges pending events and requests with the background threads, and returns the app's effects, such as sounds.
    fn take_effects(&mut self) -> Vec<Effect> {
        self.deliver_pending_events();
        self.dispatch_requests();
        self.app.take_effects()
    }
}
