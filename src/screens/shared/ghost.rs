//! A recorded run of a level, drawn as a see-through copy of the player.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text};
use crate::rules::{Area, Buttons, GameState, Level, Status, TICKS_PER_SECOND, pixels, states_along};
use crate::show::{TILE_PIXELS, ViewTransform};
use crate::timeline::Tape;

/// A ghost is cut off after ten minutes, because simulating a longer run would delay the start of the level.
const MAX_TICKS: usize = 10 * 60 * TICKS_PER_SECOND as usize;

/// The path that the player took in a recorded run.
#[derive(Clone)]
pub struct Ghost {
    /// The player's position at each tick, or `None` while the player is dead.
    path: Vec<Option<IVec2>>,
    /// The size of the player's body.
    size: IVec2,
}

impl Ghost {
    /// Plays the inputs on `tape` from the start of `level`, and records where the player is at each tick.
    pub fn new(level: &Arc<Level>, tape: &Tape<Buttons>) -> Self {
        let start = GameState::new(level.clone());
        let position_if_alive = |state: GameState| (state.status() != Status::Dead).then_some(state.guy().position);
        let path = states_along(&start, tape.inputs().take(MAX_TICKS)).map(position_if_alive).collect();
        Self { path, size: start.guy().size }
    }

    /// Returns the length of the recorded run, in ticks.
    pub fn ticks(&self) -> u32 {
        // The path also holds the position before the first tick.
        self.path.len() as u32 - 1
    }

    /// Returns the ghost's position at `tick`, or `None` if it is dead then or its run is over.
    fn position_at(&self, tick: u32) -> Option<IVec2> {
        *self.path.get(tick as usize)?
    }

    /// Draws the ghost, a see-through copy of the player, where its recorded run was at `tick`. Nothing is drawn if it
    /// was dead then, or its run was over.
    ///
    /// `tick_fraction` places it between ticks: 0 is the previous tick, and 1 is `tick`.
    pub fn draw(&self, picture: &mut Picture, transform: ViewTransform, tick: u32, tick_fraction: f32, color: Color) {
        let Some(position) = self.position_at(tick) else { return };
        let previous = self.position_at(tick.saturating_sub(1)).unwrap_or(position);
        let lag = pixels(position - previous) * (1.0 - tick_fraction);
        let body = Area::new(position, self.size).rect().moved(-lag);
        if transform.viewport.medium == Medium::Glyphs {
            let cell_corner = (body.centre() / TILE_PIXELS).floor() * TILE_PIXELS;
            let glyph = Text::new(transform.point(cell_corner), "&", color);
            // The player is the only bold glyph, and the ghost must not hide it.
            let is_player_here =
                |shape: &Drawable| matches!(shape, Drawable::Text(text) if text.at == glyph.at && text.bold);
            if !picture.shapes.iter().any(is_player_here) {
                picture.write(glyph);
            }
        } else {
            let body = transform.rect(body);
            picture.fill(body, color.faded(0.3));
            picture.outline(body, 1.0, color.faded(0.75));
        }
    }

    /// Draws the ghost's whole path as a line of dots, one for every second tick.
    pub fn draw_path(&self, picture: &mut Picture, transform: ViewTransform, color: Color) {
        for &position in self.path.iter().step_by(2).flatten() {
            let centre = transform.point(pixels(position + self.size / 2));
            picture.fill(Rect::around(centre, Vec2::splat(2.0)), color.faded(0.5));
        }
    }
}
