//! Another run of the same level, shown as a see-through guy.

use std::sync::Arc;

use glam::IVec2;

use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text};
use crate::rules::{Area, Buttons, GameState, Level, Status, pixels, states_along};
use crate::show::ViewTransform;
use crate::timeline::Tape;

/// Ten minutes. A longer run would delay the start, and is no race.
const LONGEST: usize = 36_000;

#[derive(Clone)]
pub struct Ghost {
    /// Where he is after each tick; nowhere while he is dead.
    path: Vec<Option<IVec2>>,
    size: IVec2,
}

impl Ghost {
    pub fn new(level: &Arc<Level>, tape: &Tape<Buttons>) -> Self {
        let start = GameState::new(level.clone());
        let place = |state: GameState| (state.status() != Status::Dead).then_some(state.guy().position);
        Self { path: states_along(&start, tape.inputs().take(LONGEST)).map(place).collect(), size: start.guy().size }
    }

    pub fn ticks(&self) -> u32 {
        self.path.len() as u32 - 1
    }

    /// Draws him `fraction` of the way through the step that ends at `tick`.
    pub fn draw(&self, picture: &mut Picture, lens: ViewTransform, tick: u32, fraction: f32, color: Color) {
        let at = |tick: u32| self.path.get(tick as usize).copied().flatten();
        let Some(now) = at(tick) else { return };
        let lag = pixels(now - at(tick.saturating_sub(1)).unwrap_or(now)) * (1.0 - fraction);
        let body = Area::new(now, self.size).rect().moved(-lag);
        if lens.viewport.medium == Medium::Glyphs {
            let cell = (body.centre() / 16.0).floor() * 16.0;
            let ghost = Text::new(lens.point(cell), "&", color);
            let is_the_guy =
                |shape: &Drawable| matches!(shape, Drawable::Text(text) if text.at == ghost.at && text.bold);
            if !picture.shapes.iter().any(is_the_guy) {
                picture.write(ghost);
            }
        } else {
            let body = lens.rect(body);
            picture.fill(body, color.faded(0.3));
            picture.outline(body, 1.0, color.faded(0.75));
        }
    }

    /// Draws his whole route as dots.
    pub fn draw_route(&self, picture: &mut Picture, lens: ViewTransform, color: Color) {
        for position in self.path.iter().step_by(2).flatten() {
            let centre = lens.point(pixels(*position + self.size / 2));
            picture.fill(Rect::around(centre, [2.0, 2.0].into()), color.faded(0.5));
        }
    }
}
