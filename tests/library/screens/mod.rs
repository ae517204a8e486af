//! Plays the whole game through its public `App`, with no window. Together these tests follow every arrow of the
//! diagram of screens in ARCHITECTURE.md.

mod bindings;
mod campaign;
mod designer_tools;
mod menus;
mod navigation;
mod play;
mod reloading;
mod structure;

use Key::{Char, Down, Enter, Escape, Left, Right, Space, Up};
use boxhop::engine::{Effect, Input, Key, Medium, Model, PadButton, Text, Viewport};
use boxhop::format::saves::{Preferences, Progress};
use boxhop::format::{GameOutline, GameWorld, LevelName, Replay};
use boxhop::glam::vec2;
use boxhop::screens::{App, AppEvent, Campaign, CampaignLevel, Request};
use boxhop::{GameState, Status};

use crate::common::player::Player;

/// A level in which running right collects a coin and wins, and running left hits spikes.
const LEVEL: &str = "......\n^.@.oG\n######";
/// A level with nothing but a short run to the goal.
const WIDE: &str = "........\n@......G\n########";

/// What the game has asked its host to save.
#[derive(Debug, Default, PartialEq)]
struct SavedResults {
    progress: Progress,
    /// The number of runs that were offered as a best run.
    best_runs: usize,
}

impl Player {
    /// Starts at the title screen of a campaign that has three worlds of two levels each. Every level plays like
    /// [`LEVEL`].
    fn at_title() -> Self {
        let mut levels = Vec::new();
        for (index, key) in
            ["first-steps", "neighbours", "chimneys", "crumble", "dash", "works"].into_iter().enumerate()
        {
            // The extra ground gives each level a different digest.
            let text = format!("+++\nname = 'Level {index}'\n+++\n{LEVEL}{}", "#".repeat(index));
            levels.push(CampaignLevel {
                key: key.into(),
                name: LevelName::built_in(key),
                world: index / 2,
                level: start(&text).level().clone(),
                ghost: "5\n30,R".parse().unwrap(),
            });
        }
        Self::at_title_of(Campaign { levels, outline: outline(&["Meadow", "Dusk", "Night"]), ..Campaign::default() })
    }

    /// Starts at the title screen of `campaign`.
    fn at_title_of(campaign: Campaign) -> Self {
        let mut app = App::new(Preferences::default());
        app.handle_event(AppEvent::CampaignLoaded(Box::new(campaign)));
        Self { model: Some(app) }
    }

    /// Starts playing the first level of the campaign that [`Self::at_title`] makes.
    fn in_first_level() -> Self {
        let mut player = Self::at_title();
        player.tap(&[Enter, Enter]).is_at("playing");
        player
    }

    /// Starts playing the level that has the given `text`, outside any campaign.
    fn in_single_level(text: &str) -> Self {
        Self::starting_in(&start(text), Preferences::default())
    }

    /// Starts playing the level of `state` by itself, with the given settings.
    fn starting_in(state: &GameState, preferences: Preferences) -> Self {
        Self { model: Some(App::for_level(preferences, LevelName::new("mine.txt"), state.level().clone(), None)) }
    }

    /// Checks that the screen with this name is showing.
    #[track_caller]
    fn is_at(&mut self, screen: &str) -> &mut Self {
        assert_eq!(self.model().screen_name(), screen);
        self
    }

    /// Runs right until the level is won and its menu has appeared.
    #[track_caller]
    fn win(&mut self) -> &mut Self {
        self.hold(Right, 90).is_at("won")
    }

    /// Runs left into the spikes of [`LEVEL`], and waits for the respawn.
    fn die(&mut self) -> &mut Self {
        self.hold(Left, 20).wait(30)
    }

    /// Passes `event` to the game, as its host would.
    fn send_event(&mut self, event: AppEvent) -> &mut Self {
        self.model().handle_event(event);
        self
    }

    /// Returns a replay of the latest run.
    fn replay(&mut self) -> Replay {
        self.model().recording().unwrap().replay()
    }

    /// Formats the inputs of the latest run. For example, `"3R 2 "` means Right for three ticks and then nothing for
    /// two.
    fn inputs(&mut self) -> String {
        self.replay().tape.runs().map(|(buttons, ticks)| format!("{ticks}{buttons} ")).collect()
    }

    /// Returns the state that the recording of the latest run leads to when it is played again.
    fn replayed_state(&mut self) -> GameState {
        let recording = self.model().recording().unwrap();
        recording.tape.inputs().fold(recording.start, |state, buttons| boxhop::step_with(&state, buttons))
    }

    /// Counts the rectangles, texts and sprites in the current picture.
    fn shape_count(&mut self) -> usize {
        self.model().view(Viewport::WINDOW, 1.0).shapes.len()
    }

    /// Takes the game's requests, and returns the results that it has asked to save.
    fn saved_results(&mut self) -> SavedResults {
        let mut saved = SavedResults::default();
        for request in self.model().take_requests() {
            match request {
                Request::SaveProgress(earned) => saved.progress.merge(&earned),
                Request::SaveBest(_) => saved.best_runs += 1,
                _ => {}
            }
        }
        saved
    }

    /// Takes the game's requests, and returns the last settings that it asked to save.
    fn saved_preferences(&mut self) -> Preferences {
        for request in self.model().take_requests().into_iter().rev() {
            if let Request::SavePreferences(preferences) = request {
                return preferences;
            }
        }
        panic!("no settings were saved");
    }
}

/// Returns the outline of a game whose worlds have these names.
fn outline(worlds: &[&str]) -> GameOutline {
    let worlds = worlds.iter().map(|&name| GameWorld { name: name.into(), ..GameWorld::default() }).collect();
    GameOutline { name: "boxhop".into(), worlds, ..GameOutline::default() }
}

/// Returns the first state of the level that has the given `text`.
fn start(text: &str) -> GameState {
    boxhop::start(text).unwrap()
}

/// Returns the event that the host sends when the level's file has been saved with the given `text`, which may have
/// errors.
fn reloaded(text: &str) -> AppEvent {
    AppEvent::LevelReloaded(boxhop::start(text).map(|state| state.level().clone()))
}
