//! F6: goes to each finding in turn, and plays the run that shows it.

use glam::vec2;

use crate::check::playtest::{Finding, FindingKind};
use crate::engine::{Input, Picture, Viewport};
use crate::rules::{Buttons, GameState, TICKS_PER_SECOND, states_along, step_with};
use crate::screens::Screen;
use crate::screens::designer::markers as marks;
use crate::screens::play::playing::Playing;
use crate::screens::shared::colors::DIM;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::MenuInput;
use crate::screens::shared::play_input::Tool;
use crate::screens::shared::run::Run;
use crate::show::text_box::TextBox;

/// The run is taken up this long before the finding, and its last moment is held for as long.
const LEAD: u32 = 5 * TICKS_PER_SECOND / 2;

pub struct Tour {
    pub playing: Box<Playing>,
    number: usize,
    finding: Finding,
    /// Where the run is taken up.
    first: GameState,
    run: Run,
    /// Ticks since it ended.
    idle: u32,
}

impl Tour {
    /// At the finding of this number, from 0. After the last, play goes on.
    pub fn open(playing: Box<Playing>, number: usize, context: &mut Context) -> Screen {
        let Some(finding) = playing.live.findings().get(number).cloned() else { return playing.go_on(context) };
        let played = |ticks: u32| states_along(&finding.start, finding.tape.inputs().take(ticks as usize));
        let apart = |state: &GameState| (state.guy().body().standing_cell() - finding.cell).abs().element_sum();
        let last_press = || played(u32::MAX).filter(|state| state.buttons() != Buttons::NONE).last();
        let moment = if matches!(finding.kind, FindingKind::Trap { .. }) {
            last_press()
        } else {
            played(u32::MAX).min_by_key(apart)
        };
        let first =
            played(moment.map_or(0, |state| state.tick().saturating_sub(LEAD))).last().unwrap_or(finding.start.clone());
        Screen::Tour(Box::new(Self { playing, number, run: Run::new(first.clone(), context), first, finding, idle: 0 }))
    }

    pub fn handle(self: Box<Self>, input: Input, context: &mut Context) -> Screen {
        match (Tool::of(input), MenuInput::of(input)) {
            (Some(Tool::Tour), _) => Self::open(self.playing, self.number + 1, context),
            (_, Some(MenuInput::Back | MenuInput::Accept)) => {
                context.hands.use_up_press();
                self.playing.go_on(context)
            }
            _ => Screen::Tour(self),
        }
    }

    pub fn tick(&mut self, context: &Context) {
        match self.finding.tape.input_after(self.run.state.tick()) {
            Some(buttons) => _ = self.run.advance(step_with(&self.run.state, buttons)),
            None if self.idle < LEAD => {
                self.idle += 1;
                self.run.idle();
            }
            None => (self.run, self.idle) = (Run::new(self.first.clone(), context), 0),
        }
    }

    pub fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        let ((mut picture, lens), count) = (self.run.view(viewport, fraction), self.playing.live.findings().len());
        let number = self.number + 1;
        let (cell, label, color) = marks::of_finding(number, &self.finding);
        marks::draw_frame(&mut picture, lens, cell, color);
        let keys =
            format!("{number} of {count}  {}[Esc] back to the game", if number < count { "[F6] next  " } else { "" });
        let is_low = lens.point(self.run.state.guy().body().rect().centre()).y > viewport.size.y * 0.4;
        let edge = vec2(0.5, if is_low { 0.0 } else { 1.0 });
        let text_box = TextBox::new(viewport, 72, [(&*self.finding.text, color), (&*keys, DIM)]);
        text_box.draw(&mut picture, viewport.size * edge, edge);
        marks::draw_label(&mut picture, lens, &(cell, label, color));
        picture
    }
}
