//! Meets the pure [`App`]'s requests on other threads, so that no frame waits for a disk or a search, and brings it the
//! news.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use super::{SaveFolders, SaveStore, update_legend_and_read_roles, watch::watch};
use crate::check::playtest::playtest_with_progress;
use crate::check::{Options, fit, survey};
use crate::engine::{Effect, Input, Key, Model, Picture, Viewport};
use crate::format::saves::GameIds;
use crate::format::{Files, LevelName, is_map_file};
use crate::rules::{GameState, Kinds, Level};
use crate::screens::{App, AppEvent, Campaign, Request, SearchUpdate};

/// The live search shares the machine with a game and an editor.
const SEARCH_MEMORY: usize = 256 << 20;
/// How long a save or a read that has failed waits for its next try.
const RETRY_AFTER: Duration = Duration::from_secs(2);

/// Work for the thread that has the player's files.
enum Task {
    Request(Request),
    /// The game has been edited, and has these levels now.
    Follow(GameIds),
}

pub struct Host {
    app: App,
    news: (Sender<AppEvent>, Receiver<AppEvent>),
    saves: Sender<Task>,
    saver: JoinHandle<()>,
    /// Its first search waits for the first tick, so as not to slow the window's opening.
    unsearched: Option<Arc<Level>>,
    /// The level being edited, and the options of every search of it.
    searched: Option<(Arc<Level>, Options)>,
    /// If so, it may have been drawn for another game's moves.
    is_a_map: bool,
    /// Told on screen, and again on stderr when the screen is gone.
    notices: Vec<String>,
}

impl Host {
    /// A whole game. The built-in one keeps its wins where those of lone levels are.
    pub fn for_campaign(mut campaign: Campaign, kinds: &Kinds) -> Self {
        let mut store = SaveStore::new(SaveFolders::platform_default(), kinds);
        Self::new(App::new(store.preferences()), store, &LevelName::default(), kinds, move |store| {
            store.open_campaign(&mut campaign);
            Some(AppEvent::CampaignLoaded(Box::new(campaign)))
        })
    }

    /// Reads the game at `path` again whenever one of its `files` is saved after `read_at`.
    pub fn reload_game_on_save(self, path: PathBuf, files: &Files, read_at: SystemTime, kinds: &Kinds) -> Self {
        let kinds = kinds.clone();
        let read = move |files: &mut Files| Campaign::read(&path, &kinds, files).map(Box::new);
        watch(read, AppEvent::CampaignReloaded, files, read_at, self.news.0.clone());
        self
    }

    /// One level, which was read from `files` after `read_at`, and is reloaded and checked whenever they are saved.
    /// With no `level`, it is a map that has yet to be given its ground.
    pub fn for_level(
        name: &LevelName,
        level: Option<Arc<Level>>,
        files: &Files,
        read_at: SystemTime,
        kinds: &Kinds,
    ) -> Self {
        let mut store = SaveStore::new(SaveFolders::platform_default(), kinds);
        let app = match &level {
            Some(level) => App::for_level(store.preferences(), name.clone(), level.clone(), store.best(level)),
            None => App::for_unplayable_map(store.preferences(), name.clone()),
        };
        let mut host = Self::new(app.with_tune(name.tune(kinds, &mut files.untracked())), store, name, kinds, |_| None);
        if !files.paths.is_empty() {
            let (name, kinds) = (name.clone(), kinds.clone());
            watch(move |files| name.load(&kinds, files), AppEvent::LevelReloaded, files, read_at, host.news.0.clone());
            host.unsearched = level;
        }
        host
    }

    fn new(
        app: App,
        mut store: SaveStore,
        name: &LevelName,
        kinds: &Kinds,
        load: impl FnOnce(&mut SaveStore) -> Option<AppEvent> + Send + 'static,
    ) -> Self {
        let (news, (saves, requests)) = (mpsc::channel(), mpsc::channel());
        let sender: Sender<AppEvent> = news.0.clone();
        let (is_a_map, map) = (is_map_file(&name.path), (name.clone(), kinds.clone()));
        let saver = thread::spawn(move || {
            load(&mut store).into_iter().for_each(|loaded| _ = sender.send(loaded));
            let mut is_closing = false;
            loop {
                store.take_reports().into_iter().for_each(|report| _ = sender.send(AppEvent::Notice(report)));
                if is_closing {
                    break;
                }
                match requests.recv_timeout(RETRY_AFTER) {
                    Ok(Task::Request(Request::SavePreferences(preferences))) => store.save_preferences(&preferences),
                    Ok(Task::Request(Request::SaveProgress(earned))) => store.save_progress(&earned),
                    Ok(Task::Request(Request::SaveBest(run))) => store.save_best(run.start.level(), &run.replay()),
                    Ok(Task::Request(Request::ReadRoleMap(change))) => {
                        update_legend_and_read_roles(&map.0, &map.1, change)
                            .into_iter()
                            .for_each(|news| _ = sender.send(news));
                    }
                    Ok(Task::Request(Request::Survey | Request::Download(_))) => {}
                    Ok(Task::Follow(game)) => store.migrate_to(game),
                    Err(cause) => {
                        is_closing = cause == RecvTimeoutError::Disconnected;
                        if let Some(progress) = store.retry() {
                            _ = sender.send(AppEvent::ProgressRead(progress));
                        }
                    }
                }
            }
        });
        Self { app, news, saves, saver, unsearched: None, searched: None, is_a_map, notices: Vec::new() }
    }

    /// Waits for the last save, and gives back the game with all that the player was told.
    pub fn finish(mut self) -> (App, Vec<String>) {
        drop(self.saves);
        _ = self.saver.join();
        self.notices.extend(
            self.news.1.try_iter().filter_map(|news| if let AppEvent::Notice(text) = news { Some(text) } else { None }),
        );
        (self.app, self.notices)
    }

    fn hear_all(&mut self) {
        while let Ok(news) = self.news.1.try_recv() {
            self.hear(news);
        }
    }

    fn hear(&mut self, news: AppEvent) {
        let reloaded = if let AppEvent::LevelReloaded(Ok(level)) = &news { Some(level.clone()) } else { None };
        if let AppEvent::Notice(text) = &news {
            self.notices.push(text.clone());
        }
        if let AppEvent::CampaignReloaded(Ok(campaign)) = &news {
            // What was won before the edit is saved under the keys that the levels had then.
            self.pass_on_requests();
            _ = self.saves.send(Task::Follow(campaign.ids()));
        }
        let is_edited = matches!(news, AppEvent::CampaignReloaded(Ok(_)));
        self.app.handle_event(news);
        let reloaded = reloaded.or(self.app.state().filter(|_| is_edited).map(|state| state.level().clone()));
        reloaded.into_iter().for_each(|level| self.check(level));
    }

    fn pass_on_requests(&mut self) {
        for request in self.app.take_requests() {
            match request {
                Request::Survey => self.search(survey_twice),
                save => _ = self.saves.send(Task::Request(save)),
            }
        }
    }

    fn check(&mut self, level: Arc<Level>) {
        self.unsearched = None;
        self.app.handle_event(AppEvent::Search(level.clone(), SearchUpdate::Started));
        let may_fit = self.is_a_map && level.spec().tuning.typed.is_empty();
        if let Some((_, outdated)) =
            self.searched.replace((level, Options { memory: SEARCH_MEMORY, ..Options::default() }))
        {
            outdated.cancel.store(true, Ordering::Relaxed);
        }
        self.search(test);
        if may_fit {
            self.search(|start, options, tell| {
                tell(SearchUpdate::TuningSuggested(fit(start.level(), options).unwrap_or_default()))
            });
        }
    }

    fn search(&self, find: fn(&GameState, &Options, &dyn Fn(SearchUpdate))) {
        let (Some((level, options)), news) = (self.searched.clone(), self.news.0.clone()) else { return };
        let start = GameState::new(level.clone());
        thread::spawn(move || find(&start, &options, &|found| _ = news.send(AppEvent::Search(level.clone(), found))));
    }
}

/// The verdict as soon as it is known, and then the findings.
fn test(start: &GameState, options: &Options, tell: &dyn Fn(SearchUpdate)) {
    match playtest_with_progress(start.level(), options, &|found| {
        tell(SearchUpdate::PlaytestProgress(Box::new(found.clone())))
    }) {
        Ok(found) => tell(SearchUpdate::PlaytestFinished(Ok(Box::new(found)))),
        Err(problem) => tell(SearchUpdate::PlaytestFinished(Err(problem))),
    }
}

/// A glance first, so that the designer isn't kept waiting for the last few cells.
fn survey_twice(start: &GameState, options: &Options, tell: &dyn Fn(SearchUpdate)) {
    for time in [Some(Duration::from_millis(300)), options.time] {
        tell(SearchUpdate::SurveyReady(Box::new(survey(start, &Options { time, ..options.clone() }))));
    }
}

impl Model for Host {
    fn handle(mut self, input: Input) -> Self {
        // Devices that call back are heard in the same turn as those that are polled, and before them.
        self.hear_all();
        Self { app: self.app.handle(input), ..self }
    }

    fn step(mut self, delta_time: f32) -> Self {
        self.unsearched.take().into_iter().for_each(|level| self.check(level));
        Self { app: self.app.step(delta_time), ..self }
    }

    fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        self.app.view(viewport, fraction)
    }

    fn ticks_per_second(&self) -> u32 {
        self.app.ticks_per_second()
    }

    fn claims_key(&self, key: Key) -> bool {
        self.app.claims_key(key)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        self.hear_all();
        self.pass_on_requests();
        self.app.take_effects()
    }
}
