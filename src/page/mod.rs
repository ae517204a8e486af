//! Runs the game or the editor in a browser.
//!
//! For each frame, the page's [`SCRIPT`] sends a [`FrameCall`] with what has happened, and carries out the
//! [`FrameReply`]. The script decides only where things are on the page; everything else is decided here.

mod canvas;
#[cfg(has_editor)]
pub mod editor;
pub(crate) mod export;
#[cfg(target_family = "wasm")]
pub mod exports;
pub(crate) mod html;
mod inputs;
mod key_codes;
mod protocol;
mod storage;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::{GameLoop, Input, Model};
use crate::format::saves::Preferences;
use crate::format::{Replay, id_from_name};
use crate::rules::{Buttons, Kinds, Level, Problem};
use crate::screens::{App, AppEvent, Campaign, Request};
use canvas::PageCanvas;
use inputs::BrowserInputs;
use protocol::{BrowserEvent, Download};
pub use protocol::{FrameCall, FrameReply};
use storage::BrowserStorage;

/// The page's JavaScript. The files share one scope, in this order.
pub const SCRIPT: &str = concat!(
    include_str!("script/shared.js"),
    include_str!("script/messages.js"),
    include_str!("script/storage.js"),
    include_str!("script/sound.js"),
    include_str!("script/dialog.js"),
    include_str!("script/focus.js"),
    include_str!("script/keys.js"),
    include_str!("script/pointer.js"),
    include_str!("script/touch.js"),
    include_str!("script/pads.js"),
    include_str!("script/module.js"),
    include_str!("script/main.js"),
);

/// Something that the page tells the player about saving or starting.
pub(crate) enum PageNotice {
    SavingRefused,
    SavingWorksAgain,
    SavedByNewerVersion(SavedItem),
    Damaged(SavedItem),
    /// The page was built from a program whose `main` never hands its kinds to boxhop.
    #[cfg(target_family = "wasm")]
    RunNotCalled,
}

/// One of the things that the page keeps in the browser's storage.
pub(crate) enum SavedItem {
    Settings,
    Progress,
}

/// The whole state of the game in a page, between two frames.
pub struct BrowserGame {
    /// This is `None` only during a frame, because running one consumes the loop and returns it.
    game_loop: Option<GameLoop<App>>,
    canvas: PageCanvas,
    inputs: BrowserInputs,
    storage: BrowserStorage,
    levels: Vec<Arc<Level>>,
    /// The stored best runs that the app has already been given, by the level's digest.
    known_best_runs: BTreeMap<u64, Replay>,
    /// Whether the player has been told that saving has failed, and no save has succeeded since.
    is_saving_refused: bool,
}

impl BrowserGame {
    /// Starts the game that is serialized in `pack`. `stored` is every key and value that boxhop has in the browser's
    /// storage.
    pub fn open(pack: &[u8], stored: BTreeMap<String, String>, kinds: &Kinds) -> Result<Self, Problem> {
        let campaign = Campaign::unpack(pack, kinds)?;
        let mut storage = BrowserStorage::new(&campaign.outline.id);
        storage.refresh(stored);

        let levels: Vec<Arc<Level>> = campaign.levels.iter().map(|listed| listed.level.clone()).collect();
        let mut known_best_runs = BTreeMap::new();
        for level in &levels {
            if let Some(best) = storage.best_run(level, None) {
                known_best_runs.insert(level.digest(), best);
            }
        }
        let app = create_app(campaign, &known_best_runs, &mut storage);

        let mut canvas = PageCanvas::default();
        let mut inputs = BrowserInputs::default();
        for (position, label) in storage.key_labels() {
            if let Some(input) = inputs.learn_key_label(position, label) {
                canvas.inputs.push(input);
            }
        }
        let game_loop = Some(GameLoop::new(app.in_browser(), Duration::ZERO));
        Ok(Self { game_loop, canvas, inputs, storage, levels, known_best_runs, is_saving_refused: false })
    }

    /// Runs one frame: takes in what the script has seen, runs the ticks that are due, paints, and returns what the
    /// script must do next.
    pub fn frame(&mut self, call: FrameCall) -> FrameReply {
        let layout = self.canvas.fit_to_page(&call.page);
        self.app().set_page_layout(layout);
        self.app().set_touch_mode(call.touch);
        for event in call.events {
            self.handle_event(event);
        }
        self.canvas.inputs.extend(self.inputs.translate_pads(&call.pads));
        self.canvas.inputs.extend(self.inputs.translate_fingers(&call.fingers));

        // A write is safe only if it is based on what the storage holds in this very frame.
        let can_write = call.stored.is_some();
        if let Some(stored) = call.stored {
            let has_changed = self.storage.refresh(stored);
            if has_changed {
                self.send_stored_data_to_app();
            }
        }
        for report in self.storage.take_reports() {
            self.app().handle_event(AppEvent::Notice(report));
        }

        self.canvas.sounds.clear();
        let now = Duration::try_from_secs_f64(call.now / 1000.0).unwrap_or_default();
        self.game_loop = self.game_loop.take().and_then(|game_loop| game_loop.frame(now, &mut self.canvas).ok());

        let download = self.handle_requests();
        let has_unsaved = self.storage.has_unsaved();
        FrameReply {
            image: self.canvas.image_in_memory(),
            sounds: self.canvas.sounds_in_memory(),
            has_unsaved,
            writes: (can_write && has_unsaved).then(|| self.storage.pending_writes()),
            download,
            full_screen: self.canvas.full_screen.take(),
            screen: self.app().screen_name(),
            buttons: self.optional_buttons_in_use(),
            claimed: self.claimed_browser_keys(),
        }
    }

    /// Returns the current run, or else the last one, as the text of a replay.
    pub fn recording(&mut self) -> Option<String> {
        self.app().recording().map(|run| run.replay().to_string())
    }

    /// Acts on one event from the script, and queues the inputs that it stands for.
    fn handle_event(&mut self, event: BrowserEvent) {
        match event {
            BrowserEvent::Saved => {
                self.storage.confirm_writes();
                if self.is_saving_refused {
                    self.is_saving_refused = false;
                    self.show_notice(PageNotice::SavingWorksAgain);
                }
            }
            BrowserEvent::Refused => {
                self.is_saving_refused = true;
                self.show_notice(PageNotice::SavingRefused);
            }
            // The player has probably pressed Esc to pause, but the browser doesn't pass on the Esc that ends full
            // screen.
            BrowserEvent::FullScreen(false) => self.app().pause(),
            _ => {}
        }
        for input in self.inputs.translate_event(event, self.canvas.size) {
            if let Input::LayoutKey { place, mark } = input {
                self.storage.save_key_label(place, mark);
            }
            self.canvas.inputs.push(input);
        }
    }

    /// Shows `notice` to the player, over whichever screen is open.
    fn show_notice(&mut self, notice: PageNotice) {
        self.app().handle_event(AppEvent::Notice(notice.to_string()));
    }

    /// Queues the saves that the app has asked for during this frame. Returns the run that it wants downloaded, if any.
    fn handle_requests(&mut self) -> Option<Download> {
        let mut download = None;
        for request in self.app().take_requests() {
            match request {
                Request::SavePreferences(preferences) => self.storage.save_preferences(preferences),
                Request::SaveProgress(earned) => self.storage.save_progress(&earned),
                Request::SaveBest(run) => self.storage.save_best_run(run.start.level(), &run.replay()),
                Request::Download(run) => {
                    let name = format!("{}.replay", id_from_name(&run.start.level().spec().name));
                    download = Some(Download { name, text: run.replay().to_string() });
                }
                // A page has none of the designer's tools.
                Request::Survey | Request::EditLegend(_) => {}
            }
        }
        download
    }

    /// Gives the app the progress, settings and best runs that are now in the storage. Another tab may have saved them,
    /// or they may have been unreadable until now.
    fn send_stored_data_to_app(&mut self) {
        let mut events = vec![AppEvent::ProgressRead(self.storage.progress())];
        if let Some(stored) = self.storage.preferences() {
            // Full screen applies to only one tab, so this tab keeps its own value.
            let full_screen = self.app().preferences().full_screen;
            events.push(AppEvent::PreferencesChanged(Box::new(Preferences { full_screen, ..stored })));
        }
        for level in &self.levels {
            let digest = level.digest();
            let known = self.known_best_runs.get(&digest);
            if let Some(best) = self.storage.best_run(level, known)
                && known != Some(&best)
            {
                self.known_best_runs.insert(digest, best.clone());
                events.push(AppEvent::BestRunRead(digest, Box::new(best)));
            }
        }
        for event in events {
            self.app().handle_event(event);
        }
    }

    /// Returns the names of the buttons that the player's abilities use at the moment, out of `dash`, `a` and `b`. The
    /// page's script shows a touch control for each.
    fn optional_buttons_in_use(&mut self) -> Vec<&'static str> {
        let in_use = self.app().state().map_or(Buttons::NONE, |state| state.ability_buttons());
        let mut names = Vec::new();
        for (button, _, name) in Buttons::NAMES {
            // Up is always on the stick.
            if button != Buttons::UP && in_use.has(button) {
                names.push(name);
            }
        }
        names
    }

    /// Returns the names of the keys that a browser normally keeps for its shortcuts, but that the game needs now.
    fn claimed_browser_keys(&mut self) -> Vec<&'static str> {
        let app = self.app();
        key_codes::SHORTCUT_KEYS.into_iter().filter(|&(_, key)| app.claims_key(key)).map(|(name, _)| name).collect()
    }

    /// Returns the app that the game loop is running.
    fn app(&mut self) -> &mut App {
        self.game_loop.as_mut().expect("the loop ends only if drawing fails, which a canvas never does").model_mut()
    }
}

/// Creates the app for `campaign`, with the player's stored settings and progress and their `best_runs`. A campaign
/// with no worlds is a single level, which starts at once.
fn create_app(mut campaign: Campaign, best_runs: &BTreeMap<u64, Replay>, storage: &mut BrowserStorage) -> App {
    // A page can't enter full screen until the player asks for it.
    let preferences = Preferences { full_screen: false, ..storage.preferences().unwrap_or_default() };
    if campaign.outline.worlds.is_empty()
        && let [only] = &campaign.levels[..]
    {
        let best = storage.best_run_in_any_game(&only.level);
        let app = App::for_level(preferences, only.name.clone(), only.level.clone(), best);
        return app.with_tune(campaign.outline.music.clone());
    }
    campaign.best_runs = best_runs.clone();
    campaign.add_progress(&storage.progress());
    storage.migrate_to(campaign.ids());
    let mut app = App::new(preferences);
    app.handle_event(AppEvent::CampaignLoaded(campaign.into()));
    app
}
