//! Meets the pure [`App`]'s requests on other threads, so that no frame waits for a disk or a search, and brings it the
//! news.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use super::{Folders, Store, serve_chart, watch::watch};
use crate::check::playtest::playtest_aloud;
use crate::check::{Options, fit, survey};
use crate::engine::{Effect, Input, Key, Model, Picture, Viewport};
use crate::format::saves::GameIds;
use crate::format::{Files, LevelName, is_editors};
use crate::rules::{GameState, Kinds, Level};
use crate::screens::{App, Campaign, Discovery, News, Request};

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
    news: (Sender<News>, Receiver<News>),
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
    pub fn campaign(mut campaign: Campaign, kinds: &Kinds) -> Self {
        let mut store = Store::new(Folders::usual(), kinds);
        Self::new(App::new(store.preferences()), store, &LevelName::default(), kinds, move |store| {
            store.open(&mut campaign);
            Some(News::Loaded(Box::new(campaign)))
        })
    }

    /// Reads the game at `path` again whenever one of its `files` is saved after `read_at`.
    pub fn watching(self, path: PathBuf, files: &Files, read_at: SystemTime, kinds: &Kinds) -> Self {
        let kinds = kinds.clone();
        let read = move |files: &mut Files| Campaign::read(&path, &kinds, files).map(Box::new);
        watch(read, News::Edited, files, read_at, self.news.0.clone());
        self
    }

    /// One level, which was read from `files` after `read_at`, and is reloaded and checked whenever they are saved.
    /// With no `level`, it is a map that has yet to be given its ground.
    pub fn level(
        name: &LevelName,
        level: Option<Arc<Level>>,
        files: &Files,
        read_at: SystemTime,
        kinds: &Kinds,
    ) -> Self {
        let mut store = Store::new(Folders::usual(), kinds);
        let app = match &level {
            Some(level) => App::of_level(store.preferences(), name.clone(), level.clone(), store.best(level)),
            None => App::of_map(store.preferences(), name.clone()),
        };
        let mut host = Self::new(app.with_tune(name.tune(kinds, &mut files.aside())), store, name, kinds, |_| None);
        if !files.paths.is_empty() {
            let (name, kinds) = (name.clone(), kinds.clone());
            watch(move |files| name.load(&kinds, files), News::Reloaded, files, read_at, host.news.0.clone());
            host.unsearched = level;
        }
        host
    }

    fn new(
        app: App,
        mut store: Store,
        name: &LevelName,
        kinds: &Kinds,
        load: impl FnOnce(&mut Store) -> Option<News> + Send + 'static,
    ) -> Self {
        let (news, (saves, requests)) = (mpsc::channel(), mpsc::channel());
        let sender: Sender<News> = news.0.clone();
        let (is_a_map, map) = (is_editors(&name.path), (name.clone(), kinds.clone()));
        let saver = thread::spawn(move || {
            load(&mut store).into_iter().for_each(|loaded| _ = sender.send(loaded));
            let mut is_closing = false;
            loop {
                store.take_reports().into_iter().for_each(|report| _ = sender.send(News::Notice(report)));
                if is_closing {
                    break;
                }
                match requests.recv_timeout(RETRY_AFTER) {
                    Ok(Task::Request(Request::SavePreferences(preferences))) => store.save_preferences(&preferences),
                    Ok(Task::Request(Request::SaveProgress(earned))) => store.save_progress(&earned),
                    Ok(Task::Request(Request::SaveBest(run))) => store.save_best(run.start.level(), &run.replay()),
                    Ok(Task::Request(Request::Chart(change))) => {
                        serve_chart(&map.0, &map.1, change).into_iter().for_each(|news| _ = sender.send(news));
                    }
                    Ok(Task::Request(Request::Survey | Request::Download(_))) => {}
                    Ok(Task::Follow(game)) => store.follow(game),
                    Err(cause) => {
                        is_closing = cause == RecvTimeoutError::Disconnected;
                        if let Some(progress) = store.retry() {
                            _ = sender.send(News::Progress(progress));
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
            self.news.1.try_iter().filter_map(|news| if let News::Notice(text) = news { Some(text) } else { None }),
        );
        (self.app, self.notices)
    }

    fn hear_all(&mut self) {
        while let Ok(news) = self.news.1.try_recv() {
            self.hear(news);
        }
    }

    fn hear(&mut self, news: News) {
        let reloaded = if let News::Reloaded(Ok(level)) = &news { Some(level.clone()) } else { None };
        if let News::Notice(text) = &news {
            self.notices.push(text.clone());
        }
        if let News::Edited(Ok(campaign)) = &news {
            // What was won before the edit is saved under the keys that the levels had then.
            self.pass_on_requests();
            _ = self.saves.send(Task::Follow(campaign.ids()));
        }
        let is_edited = matches!(news, News::Edited(Ok(_)));
        self.app.hear(news);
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
        self.app.hear(News::Found(level.clone(), Discovery::Searching));
        let may_fit = self.is_a_map && level.spec().tuning.typed.is_empty();
        if let Some((_, outdated)) =
            self.searched.replace((level, Options { memory: SEARCH_MEMORY, ..Options::default() }))
        {
            outdated.cancel.store(true, Ordering::Relaxed);
        }
        self.search(test);
        if may_fit {
            self.search(|start, options, tell| {
                tell(Discovery::Fitted(fit(start.level(), options).unwrap_or_default()))
            });
        }
    }

    fn search(&self, find: fn(&GameState, &Options, &dyn Fn(Discovery))) {
        let (Some((level, options)), news) = (self.searched.clone(), self.news.0.clone()) else { return };
        let start = GameState::new(level.clone());
        thread::spawn(move || find(&start, &options, &|found| _ = news.send(News::Found(level.clone(), found))));
    }
}

/// The verdict as soon as it is known, and then the findings.
fn test(start: &GameState, options: &Options, tell: &dyn Fn(Discovery)) {
    match playtest_aloud(start.level(), options, &|found| tell(Discovery::Testing(Box::new(found.clone())))) {
        Ok(found) => tell(Discovery::Tested(Ok(Box::new(found)))),
        Err(problem) => tell(Discovery::Tested(Err(problem))),
    }
}

/// A glance first, so that the designer isn't kept waiting for the last few cells.
fn survey_twice(start: &GameState, options: &Options, tell: &dyn Fn(Discovery)) {
    for time in [Some(Duration::from_millis(300)), options.time] {
        tell(Discovery::Surveyed(Box::new(survey(start, &Options { time, ..options.clone() }))));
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

    fn claims(&self, key: Key) -> bool {
        self.app.claims(key)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        self.hear_all();
        self.pass_on_requests();
        self.app.take_effects()
    }
}
