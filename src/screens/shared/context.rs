//! The state that all screens share, and the queues through which they ask for things to be done.

use glam::Vec2;

use super::input_mapper::InputMapper;
use super::page_layout::PageLayout;
use super::play_input::Tool;
use super::sound_player::{SoundPlayer, music_notes};
use crate::engine::{Effect, Input, Key, Medium, Viewport};
use crate::format::Tune;
use crate::format::saves::{Action, Preferences, Progress};
use crate::rules::Cue;
use crate::screens::Campaign;
use crate::screens::request::{Recording, Request};

/// What a game can offer to open in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditorOffer {
    /// A new level, by "Create" on the title screen.
    NewLevel,
    /// The level in play, by F4.
    LevelInPlay,
}

/// Everything that outlasts a change of screen. Each screen is handed this along with its input.
pub struct Context {
    pub preferences: Preferences,
    pub campaign: Campaign,
    /// The music of a level that is played by itself, outside a campaign.
    pub single_level_tune: Option<Tune>,
    pub input: InputMapper,
    /// What the game may offer to open in the editor.
    pub editor_offer: Option<EditorOffer>,
    /// Whether the player has quit in order to open the editor.
    pub wants_editor: bool,
    /// In a browser there is nothing to quit to, and a run can be downloaded.
    pub is_in_browser: bool,
    pub page_layout: PageLayout,
    pub viewport: Viewport,
    /// Where the mouse pointer is.
    pub mouse: Vec2,
    /// The number of ticks since the program started, on any screen.
    pub uptime: u32,
    /// The number of ticks for which a level has been played forward.
    pub ticks_played: u64,
    /// The last run that ended or was left. Set it with [`remember_run`](Self::remember_run).
    pub last_run: Option<Recording>,
    /// Sounds and window changes that are waiting for the frontend to collect them.
    pub effects: Vec<Effect>,
    /// Jobs with files and threads that are waiting for the host to collect them.
    pub requests: Vec<Request>,
    sound_player: SoundPlayer,
}

impl Context {
    /// Creates the context of a game that has just started, and queues the effects that apply the player's window
    /// settings.
    pub fn new(preferences: Preferences) -> Self {
        let mut effects = vec![Effect::FrameCap(preferences.frame_cap)];
        if preferences.full_screen {
            effects.push(Effect::FullScreen(true));
        }
        Self {
            preferences,
            campaign: Campaign::default(),
            single_level_tune: None,
            input: InputMapper::default(),
            editor_offer: None,
            wants_editor: false,
            is_in_browser: false,
            page_layout: PageLayout::default(),
            viewport: Viewport::WINDOW,
            mouse: Vec2::ZERO,
            uptime: 0,
            ticks_played: 0,
            last_run: None,
            effects,
            requests: Vec::new(),
            sound_player: SoundPlayer::default(),
        }
    }

    /// Returns whether the game makes this `offer` to open the editor. That needs a window.
    pub fn offers_editor(&self, offer: EditorOffer) -> bool {
        self.editor_offer == Some(offer) && self.viewport.medium == Medium::Pixels
    }

    /// Plays the sound effect `cue` at the player's volume setting.
    pub fn play_sound(&mut self, cue: Cue) {
        self.play_sounds([(cue, 1.0)]);
    }

    /// Plays each of the sound effects in `cues`. Each comes with a loudness from 0 to 1, which is scaled by the
    /// player's volume setting.
    pub fn play_sounds(&mut self, cues: impl IntoIterator<Item = (Cue, f32)>) {
        let volume = percent_to_fraction(self.preferences.volume);
        for (cue, loudness) in cues {
            if loudness > 0.0 {
                self.effects.push(self.sound_player.effect_for(cue, loudness * volume));
            }
        }
    }

    /// Plays the notes of a tune that start between two of its ticks. The tune is that of the campaign's `world`, or
    /// that of the single level in play if `world` is `None`.
    pub fn play_music(&mut self, world: Option<usize>, from_tick: u32, to_tick: u32) {
        let volume = percent_to_fraction(self.preferences.volume) * percent_to_fraction(self.preferences.music);
        let tune = match world {
            Some(world) => &self.campaign.outline.worlds[world].music,
            None => &self.single_level_tune,
        };
        if let Some(tune) = tune
            && volume > 0.0
        {
            self.effects.extend(music_notes(tune, from_tick, to_tick, self.uptime, volume));
        }
    }

    /// Returns the action that `key` performs in play, under the player's key bindings.
    pub fn action_for(&self, key: Key) -> Option<Action> {
        self.input.action_for(key, &self.preferences.keys)
    }

    /// Returns whether `key` performs any action in play.
    pub fn is_bound(&self, key: Key) -> bool {
        self.action_for(key).is_some()
    }

    /// Returns the designer's tool that `input` selects, unless the player has bound that function key to an action.
    pub fn tool_for(&self, input: Input) -> Option<Tool> {
        match input {
            Input::Press(key) if self.is_bound(key) => None,
            _ => Tool::from_input(input),
        }
    }

    /// Asks the host to save the current settings.
    pub fn save_preferences(&mut self) {
        self.requests.push(Request::SavePreferences(self.preferences.clone()));
    }

    /// Adds newly `earned` progress to the campaign, and asks the host to save it.
    pub fn save_progress(&mut self, earned: Progress) {
        self.campaign.progress.merge(&earned);
        self.requests.push(Request::SaveProgress(earned));
    }

    /// Remembers `run` as the last run, which is the one that `--record` writes. A run in which the player did nothing
    /// never replaces one that was really played.
    pub fn remember_run(&mut self, run: Recording) {
        let has_played_run = self.last_run.as_ref().is_some_and(Recording::is_played);
        if run.is_played() || !has_played_run {
            self.last_run = Some(run);
        }
    }
}

/// Converts a percentage to a fraction from 0 to 1. Anything over 100 counts as 100.
fn percent_to_fraction(percent: u32) -> f32 {
    percent.min(100) as f32 / 100.0
}
