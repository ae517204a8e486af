//! What a browser's page has on the screen besides the game.

use glam::vec2;

use crate::engine::{Color, Picture, Rect, Viewport};

/// Behind touch controls that are below the level.
const PANEL: Color = Color::hex(0x0a0c16);

/// All sizes are in the picture's units. The default is that of a window or a terminal.
#[derive(Clone, Default, PartialEq)]
pub struct PageLayout {
    /// The least width and height of anything that is tapped in a menu.
    pub min_button_size: Option<f32>,
    /// Where each touch control is.
    pub touch_controls: Vec<Rect>,
    /// Where the level ends, if the touch controls are below it.
    pub level_height: Option<f32>,
}

impl PageLayout {
    /// The part of the `screen` that a level in play is drawn in.
    pub(crate) fn level_viewport(&self, screen: Viewport) -> Viewport {
        let height = self.level_height.map_or(screen.size.y, |height| height.min(screen.size.y));
        Viewport { size: vec2(screen.size.x, height), ..screen }
    }

    /// Covers the rest of the `screen`.
    pub(crate) fn draw_panel(&self, picture: &mut Picture, screen: Viewport) {
        if let Some(top) = self.level_height {
            picture.fill(Rect { min: vec2(0.0, top), max: screen.size }, PANEL);
            picture.fill(Rect::new(0.0, top, screen.size.x, 1.0), Color::WHITE.faded(0.15));
        }
    }
}
