//! A level in play: folds the player's input into the state, and steps it or rewinds it.

use std::sync::Arc;

use glam::vec2;

use crate::engine::{Color, Effect, Input, Picture, Viewport};
use crate::format::{LevelName, is_map_file};
use crate::rules::{GameState, Level, Status, TICKS_PER_SECOND, process_input, states_along, step, step_with};
use crate::screens::Screen;
use crate::screens::designer::markers as marks;
use crate::screens::designer::overlay::Live;
use crate::screens::menus::level_select::Select;
use crate::screens::play::hud::{self, Hud};
use crate::screens::play::mode::{PlayMode, Tally};
use crate::screens::play::paused::Paused;
use crate::screens::play::won::{GameOver, Won};
use crate::screens::request::Recording;
use crate::screens::shared::context::Context;
use crate::screens::shared::ghost::Ghost;
use crate::screens::shared::menu::MenuInput;
use crate::screens::shared::play_input::{PlayInput, Tool};
use crate::screens::shared::run::Run;

/// A script may steer him for ever.
const LONGEST_SKIP: u32 = 120 * TICKS_PER_SECOND;

pub struct Playing {
    pub name: LevelName,
    pub mode: PlayMode,
    pub run: Run,
    pub live: Live,
    pub rewinding: bool,
    /// Whether rewind or an assist has been used.
    pub assisted: bool,
    /// False after a reload: such a run can't be a best.
    pub from_start: bool,
    ghost: Option<Ghost>,
    /// How far the tune has played, in ticks. It goes on through a restart or a reload.
    tune_position: u32,
}

impl From<Box<Playing>> for Screen {
    fn from(playing: Box<Playing>) -> Self {
        Self::Playing(playing)
    }
}

impl Playing {
    pub fn begin(name: LevelName, level: Arc<Level>, mode: PlayMode, context: &mut Context) -> Box<Self> {
        let rival = match mode {
            PlayMode::Race(course) => Some(&context.campaign.levels[course].ghost),
            _ if context.preferences.ghost && !context.campaign.best_runs.is_empty() => {
                context.campaign.best_runs.get(&level.digest())
            }
            _ => None,
        };
        let ghost = rival.map(|rival| Ghost::new(&level, &rival.tape));
        let (run, live) = (Run::new(GameState::new(level), context), Live::default());
        context.hands.begin_run(&context.preferences.keys);
        Box::new(Self {
            name,
            mode,
            run,
            live,
            rewinding: false,
            assisted: false,
            from_start: true,
            ghost,
            tune_position: 0,
        })
    }

    pub fn of_campaign(course: usize, mode: PlayMode, context: &mut Context) -> Screen {
        let course = &context.campaign.levels[course];
        Self::begin(course.name.clone(), course.level.clone(), mode, context).resume(context)
    }

    /// Play goes on, with the keys that are held now.
    pub fn resume(mut self: Box<Self>, context: &mut Context) -> Screen {
        self.take_hold(context);
        self.run.heed(context);
        self.into()
    }

    /// The same, or from the start if he has won.
    pub fn go_on(self: Box<Self>, context: &mut Context) -> Screen {
        if self.run.state.status() == Status::Won { self.restart(context) } else { self.resume(context) }
    }

    pub fn take_hold(&mut self, context: &mut Context) {
        let inputs = context.hands.take_hold(&context.preferences.keys);
        inputs.into_iter().for_each(|input| self.obey(input, context));
        // A tap that came just before the pause is forgotten.
        self.run.state.controls = self.run.state.controls.held_only();
    }

    /// Its ticks are all played, so that the run is the same as if he had watched.
    fn skip_cutscene(&mut self) {
        for _ in 0..LONGEST_SKIP {
            if self.run.state.is_in_cutscene() {
                self.run.advance(step(&self.run.state));
            }
        }
    }

    /// Takes up the search's win where it next has a new place to come back to, or after the last at its start.
    fn skip_ahead(&mut self, context: &mut Context) {
        let Some(win) = self.live.win() else { return };
        let (start, mut respawns) = (GameState::new(self.run.state.level().clone()), Vec::new());
        for state in
            states_along(&start, win.inputs()).filter(|it| it.tick() == 0 || it.guy().grounded && it.guy().is_playing())
        {
            if respawns.iter().all(|&(_, respawn)| respawn != state.respawn()) {
                respawns.push((state.tick(), state.respawn()));
            }
        }
        let next = respawns.iter().position(|it| it.1 == self.run.state.respawn()).map_or(0, |at| at + 1);
        let mut run = Run::new(start, context);
        for buttons in win.inputs().take(respawns[next % respawns.len()].0 as usize) {
            run.advance(step_with(&run.state, buttons));
        }
        context.keep(self.recording());
        (run.state.controls, run.show_hitboxes) = (self.run.state.controls, self.run.show_hitboxes);
        (self.assisted, self.from_start) = (run.state.tick() > 0, true);
        self.run = run;
    }

    /// The same level from its start, or from the end of its opening cutscene. A three-lives run doesn't get its lives back.
    pub fn restart(self: Box<Self>, context: &mut Context) -> Screen {
        let mode = match self.mode {
            PlayMode::ThreeLives(course, tally) => {
                PlayMode::ThreeLives(course, Tally { coins: tally.coins, ..self.tally_so_far(tally) })
            }
            mode => mode,
        };
        context.keep(self.recording());
        let mut again = Self::begin(self.name, self.run.state.level().clone(), mode, context);
        (again.live, again.run.show_hitboxes) = (self.live, self.run.show_hitboxes);
        again.tune_position = self.tune_position;
        again.skip_cutscene();
        again.resume(context)
    }

    pub fn leave(self: Box<Self>, context: &mut Context) -> Screen {
        context.keep(self.recording());
        let Some(course) = self.mode.course() else {
            if context.is_a_page {
                return self.go_on(context);
            }
            context.effects.push(Effect::Quit);
            return Screen::Loading;
        };
        Select::open(course, context)
    }

    /// Swaps in `level`. If it has played as the old one did the run goes on; if not, one begins with the guy where he stood.
    pub fn reload(&mut self, level: Arc<Level>, context: &mut Context) {
        self.live.forget(context);
        let is_same = level.digest() == self.run.state.level().digest();
        if self.run.carry_over(&level) {
            self.ghost.take_if(|_| !is_same);
            return;
        }
        context.keep(self.recording());
        let before = &self.run.state;
        let untouched = before.guy().position == GameState::new(before.level().clone()).guy().position;
        let body = before.guy().body();
        let feet = level.relocate(before.level(), body.feet());
        let is_at_the_start = untouched && level.start() == body.moved(feet - body.feet()).standing_cell();
        self.from_start = before.status() != Status::Playing || is_at_the_start;
        let mut state = match self.from_start {
            true => GameState::new(level),
            false => GameState::starting_at(level, feet),
        };
        state.controls = before.controls;
        let old = std::mem::replace(&mut self.run, Run::new(state, context));
        (self.run.stage, self.run.show_hitboxes) = (old.stage, old.show_hitboxes);
        self.run.stage.switch_level(&self.run.state);
        (self.ghost, self.assisted) = (None, false);
    }

    pub fn handle(mut self: Box<Self>, input: Input, context: &mut Context) -> Screen {
        if matches!(input, Input::LayoutKey { .. } | Input::Press(_)) {
            self.run.heed(context);
        }
        if self.run.state.is_in_cutscene() && MenuInput::of(input) == Some(MenuInput::Accept) {
            context.hands.use_up_press();
            self.skip_cutscene();
            return self.into();
        }
        for meaning in context.hands.translate(input, &context.preferences.keys, &self.run.state) {
            if meaning == PlayInput::Pause {
                return Paused::open(self, input);
            }
            self.obey(meaning, context);
        }
        self.into()
    }

    pub fn obey(&mut self, input: PlayInput, context: &mut Context) {
        match input {
            PlayInput::Control(event) => self.run.state = process_input(self.run.state.clone(), event),
            PlayInput::Rewind(on) => self.rewinding = on,
            PlayInput::Tool(tool) => self.use_tool(tool, context),
            PlayInput::Pause => {}
        }
    }

    pub fn use_tool(&mut self, tool: Tool, context: &mut Context) {
        match tool {
            Tool::Route if self.live.is_watched() => self.live.toggle_route(context),
            Tool::Reach if self.live.is_watched() => self.live.toggle_reach(context),
            Tool::Hitboxes => self.run.show_hitboxes ^= true,
            Tool::TakeOffer if self.live.offer().is_some() => {
                context.corrector.refresh_and_correct(self.live.take_offer(), &mut context.requests);
            }
            Tool::SkipAhead => self.skip_ahead(context),
            _ => {}
        }
    }

    pub fn tick(mut self: Box<Self>, context: &mut Context) -> Screen {
        let from = self.run.state.tick();
        if self.rewinding {
            self.assisted |= from > 0;
            context.sounds(self.run.rewind());
        } else {
            self.assisted |= context.preferences.game_speed < 100;
            self.step_once(context);
        }
        self.music_since(from, context);
        if self.rewinding { self.into() } else { self.outcome(context).unwrap_or_else(Screen::from) }
    }

    /// Moves the tune on, or back, by as many ticks as the run has moved since `tick`.
    pub fn music_since(&mut self, tick: u32, context: &mut Context) {
        let from = self.tune_position;
        self.tune_position = from.saturating_add(self.run.state.tick()).saturating_sub(tick);
        let world = self.mode.course().map(|course| context.campaign.levels[course].world);
        context.music(world, [from, self.tune_position]);
    }

    pub fn step_once(&mut self, context: &mut Context) {
        context.ticks_played += 1;
        context.sounds(self.run.advance(step(&self.run.state)));
        let letting_go = context.hands.sticky.as_mut().map(|sticky| sticky.tick(&self.run.state));
        letting_go.into_iter().flatten().for_each(|input| self.obey(input, context));
    }

    /// The screen that ends this run, or itself if it goes on.
    pub fn outcome(self: Box<Self>, context: &mut Context) -> Result<Screen, Box<Self>> {
        match self.run.state.status() {
            Status::Won => Ok(Won::open(self, context)),
            // Until he would be back, a rewind can still save him.
            _ if self.lives() == Some(0) && step(&self.run.state).status() != Status::Dead => {
                Ok(GameOver::open(self, context))
            }
            _ => Err(self),
        }
    }

    /// Whether it is an editor's map, whose legend can be corrected.
    pub fn has_roles(&self) -> bool {
        self.mode == PlayMode::Alone && is_map_file(&self.name.path)
    }

    pub fn lives(&self) -> Option<u32> {
        let PlayMode::ThreeLives(_, tally) = self.mode else { return None };
        Some(Tally::LIVES.saturating_sub(self.tally_so_far(tally).deaths))
    }

    pub fn tally_so_far(&self, before: Tally) -> Tally {
        let state = &self.run.state;
        let assisted = before.assisted || self.assisted;
        Tally { deaths: before.deaths + state.deaths(), coins: before.coins + state.coins() as u32, assisted }
    }

    pub fn recording(&self) -> Recording {
        let (start, tape) = (self.run.start().clone(), self.run.tape().clone());
        let is_won = self.run.state.status() == Status::Won;
        Recording { name: self.name.clone(), start, tape, assisted: self.assisted, is_won }
    }

    /// With a line of `hint` near the top, unless that is empty.
    pub fn view(&self, context: &Context, screen: Viewport, fraction: f32, hint: &str) -> Picture {
        let viewport = context.page.level_viewport(screen);
        let (mut picture, lens) = self.run.view(viewport, fraction);
        let (state, moment) = (&self.run.state, self.run.stage.moment(fraction));
        let palette = &state.level().spec().look.palette;
        if let Some(ghost) = &self.ghost {
            let color = if matches!(self.mode, PlayMode::Race(_)) { palette.gold } else { palette.guy };
            ghost.draw(&mut picture, lens, state.tick(), moment, color);
        }
        self.live.draw(&mut picture, state, lens, context, fraction, self.has_roles());
        let Self { ref run, rewinding, assisted, from_start, .. } = *self;
        Hud { run, lives: self.lives(), rewinding, assisted, from_start }.draw(&mut picture, context, viewport);
        hud::label(&mut picture, viewport, hint, Color::WHITE, vec2(0.5, 0.08));
        self.live.marks().iter().for_each(|mark| marks::draw_label(&mut picture, lens, mark));
        context.page.draw_panel(&mut picture, screen);
        picture
    }

    /// The level with nothing written over it, for the end of a run.
    pub fn view_level(&self, context: &Context, screen: Viewport, fraction: f32) -> Picture {
        let (mut picture, _) = self.run.view(context.page.level_viewport(screen), fraction);
        context.page.draw_panel(&mut picture, screen);
        picture
    }
}
