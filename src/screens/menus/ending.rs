//! The screen after the last level: the game's closing text, over a swarm of fireflies.

use glam::{Vec2, vec2};

use crate::engine::{Input, Medium, Picture, Rect, Viewport};
use crate::rules::Palette;
use crate::screens::Campaign;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{self, Cursor, Menu, MenuEvent};
use crate::screens::transition::Transition;
use crate::show::flock::Flock;

const FIREFLY_COUNT: usize = 500;
const SWARM_RADIUS: f32 = 260.0;

/// The status line that says how many of the game's coins the player has collected.
pub struct CoinsFound {
    pub found: u64,
    pub total: usize,
}

/// The screen that ends a campaign.
pub struct EndingScreen {
    /// Their positions are relative to the centre of the screen.
    fireflies: Box<Flock>,
    cursor: Cursor,
    ticks_open: u32,
}

impl EndingScreen {
    /// Creates the ending screen, at the first page of its text.
    pub fn new() -> Self {
        let fireflies = Box::new(Flock::around(Vec2::ZERO, SWARM_RADIUS, FIREFLY_COUNT, 1));
        Self { fireflies, cursor: Cursor::default(), ticks_open: 0 }
    }

    /// Moves the fireflies, which follow a point that traces a figure of eight.
    pub fn tick(&mut self) {
        self.ticks_open = self.ticks_open.wrapping_add(1);
        let angle = self.ticks_open as f32 / 90.0;
        self.fireflies.step(Some(vec2(90.0 * angle.sin(), 30.0 * (2.0 * angle).sin())));
    }

    /// Passes `input` to the ending's pages of text, and returns to the title screen when the player closes them.
    pub fn handle(&mut self, input: Input, context: &mut Context) -> Option<Transition> {
        match menu(&context.campaign).handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(()) | MenuEvent::Back => Some(Transition::Title),
            MenuEvent::Adjusted(..) => None,
        }
    }

    /// Draws the ending's text over twinkling fireflies, in the colours of the game's last level.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        let last_level = context.campaign.levels.last();
        let palette = last_level.map_or(Palette::default(), |entry| entry.level.spec().look.palette);
        let mut picture = menu::backdrop(palette, context, viewport, tick_fraction);
        let firefly_size = Vec2::splat(if viewport.medium == Medium::Pixels { 2.0 } else { 5.0 });
        for firefly in self.fireflies.boids() {
            let brightness = 0.6 + 0.4 * (self.ticks_open as f32 / 20.0 + firefly.number as f32).sin();
            let position = viewport.size / 2.0 + firefly.between_ticks(tick_fraction);
            picture.fill(Rect::around(position, firefly_size), palette.gold.faded(brightness));
        }
        menu(&context.campaign).draw(&mut picture, context, viewport, self.cursor, &palette);
        picture
    }
}

/// Builds the ending as a menu of one row. Its text is the game's own ending, followed by the count of coins if it has
/// any.
fn menu(campaign: &Campaign) -> Menu<()> {
    let mut text = campaign.outline.ending.trim().to_owned();
    let total: usize = campaign.levels.iter().map(|entry| entry.level.coins()).sum();
    if total > 0 {
        text = format!("{text}\n\n{}", CoinsFound { found: campaign.total_coins_found(), total });
    }
    Menu::new("The end", [("Thank you for playing", ())]).with_text(text.trim().lines())
}
