//! The level in play. It is not a screen: the playing, paused, won and game-over screens and the designer's tools all
//! work on the same session.

use std::sync::Arc;

use glam::vec2;

use super::hud::{self, Hud};
use super::mode::{LIVES, PlayMode, ThreeLivesTotals};
use crate::engine::{Color, Picture, Viewport};
use crate::format::LevelName;
use crate::rules::{GameState, Level, Status, TICKS_PER_SECOND, process_input, step};
use crate::screens::designer::overlay::CheckOverlay;
use crate::screens::request::Recording;
use crate::screens::shared::context::Context;
use crate::screens::shared::ghost::Ghost;
use crate::screens::shared::play_input::PlayInput;
use crate::screens::shared::run::Run;
use crate::screens::transition::Transition;

/// The most ticks that skipping a cutscene plays through. A limit is needed because a script may never end.
const MAX_SKIPPED_TICKS: u32 = 120 * TICKS_PER_SECOND;

/// One level, from when the player enters it until they leave it. It lasts through restarts and reloads.
pub struct PlaySession {
    pub name: LevelName,
    pub mode: PlayMode,
    /// The current attempt at the level.
    pub run: Run,
    /// What the background check has found out about the level, while its files are being edited.
    pub overlay: CheckOverlay,
    pub is_rewinding: bool,
    /// Whether the current run has used rewind, tick stepping or a slower game speed.
    pub is_assisted: bool,
    /// False if the current run began in the middle of the level, after a reload. Such a run cannot be a best run.
    pub began_at_start: bool,
    /// The run that the player is racing against.
    ghost: Option<Ghost>,
    /// How many ticks of the music have been played. The music carries on through restarts and reloads.
    music_position: u32,
}

impl PlaySession {
    /// Starts a session at the beginning of `level`, with a ghost (a recorded run to race) if there is one. That is the
    /// computer's run if `mode` is a race, and otherwise the player's best run.
    fn new(name: LevelName, level: Arc<Level>, mode: PlayMode, context: &mut Context) -> Self {
        let campaign = &context.campaign;
        let ghost_run = match mode {
            PlayMode::Race(level_index) => Some(&campaign.levels[level_index].ghost),
            // Best runs are stored by a hash of the level, which takes time, so it is skipped if there are none.
            _ if context.preferences.ghost && !campaign.best_runs.is_empty() => campaign.best_runs.get(&level.digest()),
            _ => None,
        };
        let ghost = ghost_run.map(|replay| Ghost::new(&level, &replay.tape));
        context.input.reset_for_new_run(&context.preferences.keys);
        Self {
            name,
            mode,
            run: Run::new(GameState::new(level), context),
            overlay: CheckOverlay::default(),
            is_rewinding: false,
            is_assisted: false,
            began_at_start: true,
            ghost,
            music_position: 0,
        }
    }

    /// Starts a session for a level that was opened by itself, outside any campaign.
    pub fn alone(name: LevelName, level: Arc<Level>, context: &mut Context) -> Self {
        Self::new(name, level, PlayMode::Alone, context)
    }

    /// Starts a session for the campaign level that `mode` names. Returns `None` if the mode names no campaign level.
    pub fn for_campaign_level(mode: PlayMode, context: &mut Context) -> Option<Self> {
        let entry = &context.campaign.levels[mode.level_index()?];
        Some(Self::new(entry.name.clone(), entry.level.clone(), mode, context))
    }

    /// Prepares for play to go on after a menu, by catching up with the keys that are held and with the player's
    /// settings.
    pub fn resume(&mut self, context: &mut Context) {
        self.sync_held_keys(context);
        self.run.apply_settings(context);
    }

    /// Tells the game state about the keys that were pressed or released while play was stopped.
    pub fn sync_held_keys(&mut self, context: &mut Context) {
        for input in context.input.changes_since_pause(&context.preferences.keys) {
            self.apply_input(input);
        }
        // A tap that came just before the pause, and that no tick has used yet, is dropped.
        self.run.state.controls = self.run.state.controls.held_only();
    }

    /// Presses or releases one of the game's controls, or switches rewinding on or off.
    pub fn apply_input(&mut self, input: PlayInput) {
        match input {
            PlayInput::Control(event) => self.run.state = process_input(self.run.state.clone(), event),
            PlayInput::Rewind(is_on) => self.is_rewinding = is_on,
        }
    }

    /// Advances the run by one tick with the controls that are held, and plays the sounds of that tick.
    pub fn step_once(&mut self, context: &mut Context) {
        context.ticks_played += 1;
        let sounds = self.run.advance_to(step(&self.run.state));
        context.play_sounds(sounds);
        // In a terminal that reports no key releases, the game decides when to release the buttons.
        if let Some(sticky_keys) = &mut context.input.sticky_keys {
            for release in sticky_keys.tick(&self.run.state) {
                self.apply_input(release);
            }
        }
    }

    /// Jumps to the end of the current cutscene, if there is one. Every tick of it is still simulated and recorded, so
    /// the run is the same as if the player had watched.
    pub fn skip_cutscene(&mut self) {
        for _ in 0..MAX_SKIPPED_TICKS {
            if !self.run.state.is_in_cutscene() {
                break;
            }
            self.run.advance_to(step(&self.run.state));
        }
    }

    /// Starts the level again, skipping any opening cutscene. In a three-lives run, the lives that were lost stay lost.
    pub fn restart(&mut self, context: &mut Context) {
        let mut mode = self.mode;
        if let PlayMode::ThreeLives(_, totals) = &mut mode {
            // The coins of the abandoned attempt are not kept, since the player can collect them again.
            *totals = ThreeLivesTotals { coins: totals.coins, ..self.totals_with_this_run(*totals) };
        }
        context.remember_run(self.recording());

        let mut restarted = Self::new(self.name.clone(), self.run.state.level().clone(), mode, context);
        restarted.overlay = std::mem::take(&mut self.overlay);
        restarted.run.show_hitboxes = self.run.show_hitboxes;
        restarted.music_position = self.music_position;
        restarted.skip_cutscene();
        *self = restarted;
    }

    /// Swaps in a new version of the level. If the inputs so far have the same result in the new version, the run goes
    /// on. Otherwise a new run begins, with the player in the same place.
    pub fn reload(&mut self, level: Arc<Level>, context: &mut Context) {
        self.overlay.reset_for_new_level(context);
        let has_same_gameplay = level.digest() == self.run.state.level().digest();
        if self.run.try_continue_in(&level) {
            if !has_same_gameplay {
                self.ghost = None;
            }
            return;
        }
        context.remember_run(self.recording());

        let old_state = &self.run.state;
        let old_level = old_state.level();
        let body = old_state.guy().body();
        let new_feet = level.relocate(old_level, body.feet());
        let has_not_moved = old_state.guy().position == GameState::new(old_level.clone()).guy().position;
        let is_at_new_start = level.start() == body.moved(new_feet - body.feet()).standing_cell();
        // The new run begins at the level's start if the player has died or won, or is still standing at the start.
        self.began_at_start = old_state.status() != Status::Playing || (has_not_moved && is_at_new_start);

        let mut state =
            if self.began_at_start { GameState::new(level) } else { GameState::starting_at(level, new_feet) };
        state.controls = old_state.controls;
        let old_run = std::mem::replace(&mut self.run, Run::new(state, context));
        // Keeping the old camera stops the view from jumping.
        self.run.view_state = old_run.view_state;
        self.run.view_state.switch_level(&self.run.state);
        self.run.show_hitboxes = old_run.show_hitboxes;
        self.ghost = None;
        self.is_assisted = false;
    }

    /// Plays the music forward or backward by as many ticks as the run has moved since it was at `previous_tick`.
    pub fn play_music_since(&mut self, previous_tick: u32, context: &mut Context) {
        let from = self.music_position;
        self.music_position = from.saturating_add(self.run.state.tick()).saturating_sub(previous_tick);
        let world = self.mode.level_index().map(|index| context.campaign.levels[index].world);
        context.play_music(world, from, self.music_position);
    }

    /// Returns the transition to the winning or game-over screen if the run has ended, or `None` if it goes on.
    pub fn end_of_run(&self) -> Option<Transition> {
        if self.is_won() {
            return Some(Transition::Won);
        }
        // The game is not over until the player would respawn, because until then a rewind can undo the last death.
        let is_game_over = self.lives() == Some(0) && step(&self.run.state).status() != Status::Dead;
        is_game_over.then_some(Transition::GameOver)
    }

    /// Returns whether the current run has won the level.
    pub fn is_won(&self) -> bool {
        self.run.state.status() == Status::Won
    }

    /// Returns the number of lives left in a three-lives run, or `None` in the modes that have unlimited lives.
    pub fn lives(&self) -> Option<u32> {
        let PlayMode::ThreeLives(_, earlier) = self.mode else { return None };
        Some(LIVES.saturating_sub(self.totals_with_this_run(earlier).deaths))
    }

    /// Adds the deaths, coins and assists of the current run to the `earlier` totals of a three-lives run.
    pub fn totals_with_this_run(&self, earlier: ThreeLivesTotals) -> ThreeLivesTotals {
        ThreeLivesTotals {
            deaths: earlier.deaths + self.run.state.deaths(),
            coins: earlier.coins + self.run.state.coins() as u32,
            assisted: earlier.assisted || self.is_assisted,
        }
    }

    /// Returns the start and the inputs of the current run, so that it can be saved or replayed.
    pub fn recording(&self) -> Recording {
        Recording {
            name: self.name.clone(),
            start: self.run.start().clone(),
            tape: self.run.tape().clone(),
            assisted: self.is_assisted,
            is_won: self.is_won(),
        }
    }

    /// Draws the level with everything that goes over it: the ghost (a recorded run to race), the designer's overlay,
    /// the counters, and an optional `hint` near the top.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, context: &Context, screen: Viewport, tick_fraction: f32, hint: Option<&str>) -> Picture {
        let viewport = context.page_layout.level_viewport(screen);
        let state = &self.run.state;
        let (mut picture, transform) = self.run.view(viewport, tick_fraction);
        if let Some(ghost) = &self.ghost {
            let palette = self.run.palette();
            let color = if matches!(self.mode, PlayMode::Race(_)) { palette.gold } else { palette.guy };
            ghost.draw(&mut picture, transform, state.tick(), self.run.view_state.tick_fraction(tick_fraction), color);
        }
        self.overlay.draw(&mut picture, state, transform, context, tick_fraction);
        let hud = Hud {
            run: &self.run,
            lives: self.lives(),
            is_rewinding: self.is_rewinding,
            is_assisted: self.is_assisted,
            began_at_start: self.began_at_start,
        };
        hud.draw(&mut picture, context, viewport);
        if let Some(hint) = hint {
            hud::draw_label(&mut picture, viewport, hint, Color::WHITE, vec2(0.5, 0.08));
        }
        context.page_layout.draw_control_panel(&mut picture, screen);
        picture
    }

    /// Draws the level with no ghost, counters or overlay, as a background for the menu at the end of a run.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view_level_only(&self, context: &Context, screen: Viewport, tick_fraction: f32) -> Picture {
        let (mut picture, _) = self.run.view(context.page_layout.level_viewport(screen), tick_fraction);
        context.page_layout.draw_control_panel(&mut picture, screen);
        picture
    }
}
