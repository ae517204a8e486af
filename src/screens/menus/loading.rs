//! The screen that shows until the campaign has been loaded.

use crate::engine::{Color, Picture, Text, Viewport};
use crate::rules::Palette;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu;

/// The word "Loading" appears only after this many ticks, so that it does not flash by when loading is quick.
const TEXT_DELAY_TICKS: u32 = 10;

/// The screen that shows until the campaign has been loaded. It takes no input.
pub struct LoadingScreen;

impl LoadingScreen {
    /// Draws drifting scenery, and the word "Loading" once the wait has become noticeable.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        let mut picture = menu::backdrop(Palette::default(), context, viewport, tick_fraction);
        if context.uptime >= TEXT_DELAY_TICKS {
            picture.write(Text::centred(viewport.size / 2.0, "Loading", Color::WHITE, 2.0));
        }
        picture
    }
}
