//! The game in a browser. [`SCRIPT`] makes a [`Call`] for each frame and carries out the [`Reply`]; all that it decides is
//! where things are on the page.

mod canvas;
#[cfg(target_family = "wasm")]
pub mod exports;
mod inputs;
mod locker;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::{GameLoop, Input, Model};
use crate::format::saves::Preferences;
use crate::format::{Replay, id_from_name};
use crate::rules::{Buttons, Kinds, Level, Problem};
use crate::screens::{App, AppEvent, Campaign, Recording, Request};
use canvas::{Measurements, PageCanvas};
use inputs::{BrowserEvent, BrowserInputs, BrowserPad, Finger};
use locker::{BrowserStorage, Texts, Write};

/// The page's script.
pub const SCRIPT: &str = concat!(
    include_str!("script/shared.js"),
    include_str!("script/storage.js"),
    include_str!("script/sound.js"),
    include_str!("script/dialog.js"),
    include_str!("script/keys.js"),
    include_str!("script/pointer.js"),
    include_str!("script/pads.js"),
    include_str!("script/main.js"),
);

/// What the script has seen since the last frame.
#[derive(Deserialize)]
pub struct FrameCall {
    /// In milliseconds.
    now: f64,
    page: Measurements,
    events: Vec<BrowserEvent>,
    pads: Vec<BrowserPad>,
    /// Each that is on a touch control.
    fingers: Vec<Finger>,
    /// Whether the touch controls are in use.
    touch: bool,
    /// All that is stored, if the script has just read it. It does when something is unsaved or may have changed.
    stored: Option<Texts>,
}

/// What the script is to do. An address is one in the module's memory, and holds until the next call.
#[derive(Default, Serialize)]
pub struct FrameReply {
    /// The address of its pixels, its width and its height.
    image: [usize; 3],
    /// The address of each one's samples, their count, its volume and, for music, its time in seconds.
    sounds: Vec<(usize, usize, f32, Option<f64>)>,
    /// Whether the script should read the storage for the next call.
    has_unsaved: bool,
    /// To be made at once, and answered with [`Event::Saved`] if they all succeed.
    writes: Option<Vec<Write>>,
    /// A file's name and its text.
    download: Option<(String, String)>,
    full_screen: Option<bool>,
    screen: &'static str,
    /// Those of dash, A and B that the player has a use for.
    buttons: Vec<&'static str>,
    /// Of the keys that a browser has its own use for, those that the game wants.
    claimed: Vec<&'static str>,
}

/// A game between two frames.
pub struct BrowserGame {
    /// It is taken out for the length of a frame.
    game: Option<GameLoop<App>>,
    canvas: PageCanvas,
    inputs: BrowserInputs,
    locker: BrowserStorage,
    levels: Vec<Arc<Level>>,
    /// The stored best runs that the game has been given, by the level's digest.
    bests: BTreeMap<u64, Replay>,
    /// Whether the player has been told that saving has failed, and it has not succeeded since.
    is_refused: bool,
}

impl BrowserGame {
    /// The game in `pack`, with what is `stored` in the browser.
    pub fn open(pack: &[u8], stored: BTreeMap<String, String>, kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Campaign::unpack(pack, kinds)?;
        let mut locker = BrowserStorage::new(&campaign.outline.id);
        locker.refresh(stored);
        let preferences = Preferences { full_screen: false, ..locker.preferences().unwrap_or_default() };
        let levels = Vec::from_iter(campaign.levels.iter().map(|course| course.level.clone()));
        let bests = BTreeMap::from_iter(levels.iter().filter_map(|it| Some((it.digest(), locker.best(it, None)?))));
        let app = match &campaign.levels[..] {
            [lone] if campaign.outline.worlds.is_empty() => {
                let best = locker.best_in_any_game(&lone.level);
                App::for_level(preferences, lone.name.clone(), lone.level.clone(), best)
                    .with_tune(campaign.outline.music.clone())
            }
            _ => {
                campaign.best_runs = bests.clone();
                campaign.add_progress(&locker.progress());
                locker.migrate_to(campaign.ids());
                let mut app = App::new(preferences);
                app.handle_event(AppEvent::CampaignLoaded(campaign.into()));
                app
            }
        };
        let (mut canvas, mut inputs) = (PageCanvas::default(), BrowserInputs::default());
        canvas.inputs.extend(locker.marks().into_iter().filter_map(|(place, mark)| inputs.learn(place, mark)));
        let game = Some(GameLoop::new(app.in_browser(), Duration::ZERO));
        Ok(Self { game, canvas, inputs, locker, levels, bests, is_refused: false })
    }

    /// Runs the ticks that are due, and paints.
    pub fn frame(&mut self, call: FrameCall) -> FrameReply {
        let layout = self.canvas.fit(&call.page);
        self.app().set_page_layout(layout);
        self.app().set_touch_mode(call.touch);
        for event in call.events {
            self.take_event(event);
        }
        self.canvas.inputs.extend(self.inputs.of_pads(&call.pads));
        self.canvas.inputs.extend(self.inputs.of_fingers(&call.fingers));
        let can_write = call.stored.is_some();
        if call.stored.is_some_and(|texts| self.locker.refresh(texts)) {
            self.take_up_storage();
        }
        for report in self.locker.take_reports() {
            self.app().handle_event(AppEvent::Notice(report));
        }

        self.canvas.sounds.clear();
        let now = Duration::try_from_secs_f64(call.now / 1000.0).unwrap_or_default();
        self.game = self.game.take().and_then(|game| game.frame(now, &mut self.canvas).ok());

        let mut download = None;
        for request in self.app().take_requests() {
            match request {
                Request::SavePreferences(preferences) => self.locker.save_preferences(preferences),
                Request::SaveProgress(earned) => self.locker.save_progress(&earned),
                Request::SaveBest(run) => self.locker.save_best(run.start.level(), run.replay()),
                Request::Download(run) => download = Some((file_name(&run), run.replay().to_string())),
                Request::Survey | Request::ReadRoleMap(_) => {}
            }
        }
        let has_unsaved = self.locker.has_unsaved();
        let writes = (can_write && has_unsaved).then(|| self.locker.writes());
        FrameReply { download, has_unsaved, writes, ..self.reply() }
    }

    /// The present or the last run, as the text of a replay.
    pub fn recording(&mut self) -> Option<String> {
        self.app().recording().map(|run| run.replay().to_string())
    }

    fn take_event(&mut self, event: BrowserEvent) {
        match event {
            BrowserEvent::Saved => {
                self.locker.confirm();
                if std::mem::take(&mut self.is_refused) {
                    self.app().handle_event(AppEvent::Notice("Saving works again.".into()));
                }
            }
            BrowserEvent::Refused => {
                self.is_refused = true;
                self.app()
                    .handle_event(AppEvent::Notice("This browser won't save your progress. Play goes on.".into()));
            }
            // The browser keeps for itself the Esc that leaves full screen.
            BrowserEvent::FullScreen(false) => self.app().pause(),
            _ => {}
        }
        for input in self.inputs.of_event(event, self.canvas.size) {
            if let Input::LayoutKey { place, mark } = input {
                self.locker.save_mark(place, mark);
            }
            self.canvas.inputs.push(input);
        }
    }

    /// Gives the game what another tab has stored, or what could not be read before.
    fn take_up_storage(&mut self) {
        let mut news = vec![AppEvent::ProgressRead(self.locker.progress())];
        if let Some(stored) = self.locker.preferences() {
            let full_screen = self.app().preferences().full_screen;
            news.push(AppEvent::PreferencesChanged(Box::new(Preferences { full_screen, ..stored })));
        }
        for level in &self.levels {
            if let Some(best) = self.locker.best(level, self.bests.get(&level.digest()))
                && self.bests.insert(level.digest(), best.clone()).as_ref() != Some(&best)
            {
                news.push(AppEvent::BestRunRead(level.digest(), Box::new(best)));
            }
        }
        for news in news {
            self.app().handle_event(news);
        }
    }

    /// What is to be seen and heard.
    fn reply(&mut self) -> FrameReply {
        let app = self.app();
        let used = app.state().map_or(Buttons::NONE, |state| state.ability_buttons());
        let buttons = Buttons::NAMES.into_iter().filter(|&(button, ..)| button != Buttons::UP && used.has(button));
        let claimed = inputs::BROWSERS_KEYS.into_iter().filter(|&(_, key)| app.claims_key(key)).map(|(name, _)| name);
        let (claimed, screen) = (claimed.collect(), app.screen_name());
        let PageCanvas { image, sounds, full_screen, .. } = &mut self.canvas;
        FrameReply {
            image: [image.pixels.as_ptr().addr(), image.size.x as usize, image.size.y as usize],
            sounds: sounds
                .iter()
                .map(|(samples, volume, time)| (samples.as_ptr().addr(), samples.len(), *volume, *time))
                .collect(),
            full_screen: full_screen.take(),
            screen,
            buttons: buttons.map(|(.., name)| name).collect(),
            claimed,
            ..FrameReply::default()
        }
    }

    fn app(&mut self) -> &mut App {
        self.game.as_mut().expect("a canvas never fails to draw").model_mut()
    }
}

fn file_name(run: &Recording) -> String {
    format!("{}.replay", id_from_name(&run.start.level().spec().name))
}
