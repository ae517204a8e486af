//! What every screen can read, and how it asks for things to be done.

use glam::Vec2;

use crate::engine::{Effect, Key, Viewport};
use crate::format::Tune;
use crate::format::saves::{Action, Preferences, Progress};
use crate::rules::Cue;
use crate::screens::Campaign;
use crate::screens::designer::legend_editor::Corrector;
use crate::screens::request::{Recording, Request};
use crate::screens::shared::input_mapper::Hands;
use crate::screens::shared::page_layout::PageLayout;
use crate::screens::shared::sound_player::Jukebox;

pub struct Context {
    pub preferences: Preferences,
    pub campaign: Campaign,
    /// The tune of a level that is played alone.
    pub lone_tune: Option<Tune>,
    pub hands: Hands,
    pub corrector: Corrector,
    /// If so, there is nothing to quit, and a run can be downloaded.
    pub is_a_page: bool,
    pub page: PageLayout,
    pub viewport: Viewport,
    pub mouse: Vec2,
    /// Ticks since the game started, for menus' animation.
    pub uptime: u32,
    /// Steps of play.
    pub ticks_played: u64,
    /// The last run that was ended or left. See [`keep`](Self::keep).
    pub last_run: Option<Recording>,
    pub effects: Vec<Effect>,
    pub requests: Vec<Request>,
    jukebox: Jukebox,
}

impl Context {
    pub fn new(preferences: Preferences) -> Self {
        let mut effects = vec![Effect::FrameCap(preferences.frame_cap)];
        effects.extend(preferences.full_screen.then_some(Effect::FullScreen(true)));
        Self {
            preferences,
            campaign: Campaign::default(),
            lone_tune: None,
            hands: Hands::default(),
            corrector: Corrector::default(),
            is_a_page: false,
            page: PageLayout::default(),
            viewport: Viewport::WINDOW,
            mouse: Vec2::ZERO,
            uptime: 0,
            ticks_played: 0,
            last_run: None,
            effects,
            requests: Vec::new(),
            jukebox: Jukebox::default(),
        }
    }

    pub fn sound(&mut self, cue: Cue) {
        self.sounds([(cue, 1.0)]);
    }

    /// Each with its loudness.
    pub fn sounds(&mut self, cues: impl IntoIterator<Item = (Cue, f32)>) {
        for (cue, loudness) in cues.into_iter().filter(|&(_, loudness)| loudness > 0.0) {
            self.effects.push(self.jukebox.cue(cue, loudness * share(self.preferences.volume)));
        }
    }

    /// Plays what the tune of a `world` has between two `ticks`. With no world, it plays the lone level's tune.
    pub fn music(&mut self, world: Option<usize>, ticks: [u32; 2]) {
        let volume = share(self.preferences.volume) * share(self.preferences.music);
        let tune = world.map_or(&self.lone_tune, |world| &self.campaign.outline.worlds[world].music);
        if let Some(tune) = tune.as_ref().filter(|_| volume > 0.0) {
            self.effects.extend(Jukebox::tune(tune, ticks, self.uptime, volume));
        }
    }

    /// What `key` does in play.
    pub fn action(&self, key: Key) -> Option<Action> {
        self.hands.action(key, &self.preferences.keys)
    }

    pub fn is_bound(&self, key: Key) -> bool {
        self.action(key).is_some()
    }

    pub fn save_preferences(&mut self) {
        self.requests.push(Request::SavePreferences(self.preferences.clone()));
    }

    /// Makes `run` the last one, unless it is only idle ticks and would replace one that was played.
    pub fn keep(&mut self, run: Recording) {
        if run.is_played() || !self.last_run.as_ref().is_some_and(Recording::is_played) {
            self.last_run = Some(run);
        }
    }

    pub fn earn(&mut self, earned: Progress) {
        self.campaign.progress.merge(&earned);
        self.requests.push(Request::SaveProgress(earned));
    }
}

fn share(percent: u32) -> f32 {
    percent.min(100) as f32 / 100.0
}
