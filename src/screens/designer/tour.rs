//! The tour of findings (F6), which shows each of the playtester's findings in turn by playing the run that
//! demonstrates it.

use glam::vec2;

use super::markers::{Marker, draw_cell_frame};
use crate::check::playtest::Finding;
use crate::engine::{Input, Picture, Viewport};
use crate::rules::{GameState, TICKS_PER_SECOND, states_along, step_with};
use crate::screens::shared::colors::DIM;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::MenuInput;
use crate::screens::shared::play_input::Tool;
use crate::screens::shared::run::Run;
use crate::screens::transition::Transition;
use crate::show::text_box::TextBox;

/// After a finding's run ends, it starts again when this many ticks have passed.
const REPEAT_DELAY_TICKS: u32 = 5 * TICKS_PER_SECOND / 2;

/// The screen that shows one finding, and plays its run in a loop. The designer's own run is left untouched.
pub struct TourScreen {
    finding: Finding,
    finding_index: usize,
    finding_count: usize,
    /// The state from which the finding's run is shown.
    loop_start: GameState,
    run: Run,
    ticks_since_end: u32,
}

impl TourScreen {
    /// Creates the screen that demonstrates one of the automatic playtest's `findings`, such as a place where the
    /// player gets stuck. Returns `None` if there is none at `finding_index`.
    ///
    /// The finding's recorded run is shown from shortly before the moment that matters.
    pub fn new(findings: &[Finding], finding_index: usize, context: &Context) -> Option<Self> {
        let finding = findings.get(finding_index)?.clone();
        let skipped_ticks = finding.first_tick_to_show();
        let loop_start = states_along(&finding.start, finding.tape.inputs().take(skipped_ticks as usize)).last()?;
        let run = Run::new(loop_start.clone(), context);
        Some(Self { finding, finding_index, finding_count: findings.len(), loop_start, run, ticks_since_end: 0 })
    }

    /// Goes on to the next finding on F6, and back to the game on a key that confirms or cancels.
    pub fn handle(&self, input: Input, context: &mut Context) -> Option<Transition> {
        if Tool::from_input(input) == Some(Tool::Tour) {
            return Some(Transition::Tour { finding_index: self.finding_index + 1 });
        }
        if matches!(MenuInput::from_input(input), Some(MenuInput::Back | MenuInput::Accept)) {
            context.input.consume_last_press();
            return Some(Transition::ResumeOrRestart);
        }
        None
    }

    /// Plays one tick of the recorded run that demonstrates the playtest's finding. At its end, the level runs on for a
    /// moment, and then the run starts again.
    pub fn tick(&mut self, context: &Context) {
        if let Some(buttons) = self.finding.tape.input_after(self.run.state.tick()) {
            self.run.advance_to(step_with(&self.run.state, buttons));
        } else if self.ticks_since_end < REPEAT_DELAY_TICKS {
            self.ticks_since_end += 1;
            self.run.idle();
        } else {
            self.run = Run::new(self.loop_start.clone(), context);
            self.ticks_since_end = 0;
        }
    }

    /// Draws the run that demonstrates the playtest's finding, with the finding's cell marked. Its text goes at the top
    /// or the bottom, away from the player.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, viewport: Viewport, tick_fraction: f32) -> Picture {
        let (mut picture, transform) = self.run.view(viewport, tick_fraction);
        let marker = Marker::for_finding(self.finding_index, &self.finding);
        draw_cell_frame(&mut picture, transform, marker.cell, marker.color);

        let number = self.finding_index + 1;
        let next_key = if number < self.finding_count { "[F6] next  " } else { "" };
        let keys = format!("{number} of {}  {next_key}[Esc] back to the game", self.finding_count);
        let text_box = TextBox::new(viewport, 72, [(self.finding.to_string(), marker.color), (keys, DIM)]);
        let player_y = transform.point(self.run.state.guy().body().rect().centre()).y;
        let anchor = vec2(0.5, if player_y > viewport.size.y * 0.4 { 0.0 } else { 1.0 });
        text_box.draw(&mut picture, viewport.size * anchor, anchor);
        picture
    }
}
