//! How a browser's page shares the screen between the game and the touch controls.

use glam::vec2;

use crate::engine::{Color, Picture, Rect, Viewport};

/// The background of touch controls that are below the level.
const PANEL_COLOR: Color = Color::hex(0x0a0c16);

/// What a browser's page needs the game to leave room for. All sizes are in picture units.
///
/// The default value, with no touch controls, is the layout of a window or a terminal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageLayout {
    /// The smallest width and height of anything that can be tapped in a menu. With `None`, menus are rows of plain
    /// text.
    pub min_button_size: Option<f32>,
    /// The area of each touch control.
    pub touch_controls: Vec<Rect>,
    /// The height of the part of the screen that shows the level, if the touch controls are below it.
    pub level_height: Option<f32>,
}

impl PageLayout {
    /// Returns the part of the `screen` in which the level is drawn: all of it, unless the touch controls are below.
    pub(crate) fn level_viewport(&self, screen: Viewport) -> Viewport {
        let height = self.level_height.map_or(screen.size.y, |height| height.min(screen.size.y));
        Viewport { size: vec2(screen.size.x, height), ..screen }
    }

    /// Fills the part of the `screen` below the level, if there is one, as a background for the touch controls.
    pub(crate) fn draw_control_panel(&self, picture: &mut Picture, screen: Viewport) {
        if let Some(top) = self.level_height {
            picture.fill(Rect { min: vec2(0.0, top), max: screen.size }, PANEL_COLOR);
            picture.fill(Rect::new(0.0, top, screen.size.x, 1.0), Color::WHITE.faded(0.15));
        }
    }
}
