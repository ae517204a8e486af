//! The menu widget that every screen uses: a title, some text, and a cursor over rows.
//!
//! A screen keeps only a [`Cursor`], and builds its [`Menu`] afresh whenever it handles input or draws. A menu then
//! goes through three steps: `arrangement.rs` wraps its text and divides it into pages, `layout.rs` gives everything on
//! the current page a position, and `draw.rs` paints it.

mod arrangement;
mod content;
mod draw;
mod input;
mod layout;
mod spacing;

use glam::vec2;

use super::context::Context;
use crate::engine::{Input, Picture, Viewport};
use crate::rules::{Look, Palette};
use crate::show::{scenery, sound};
use content::MenuContent;
pub use content::{Cursor, Row};
pub use input::MenuInput;
use layout::{MenuLayout, Target};

/// How fast the scenery behind a menu drifts, in picture units a tick.
const BACKDROP_SPEED: f32 = 0.6;

/// What the player did in a menu whose rows stand for choices of type `C`.
pub enum MenuEvent<C> {
    /// The player chose this row.
    Chosen(C),
    /// The player pressed left (-1) or right (1) on this row.
    Adjusted(C, i32),
    /// The player asked to leave the menu.
    Back,
}

/// A menu whose rows stand for choices of type `C`.
pub struct Menu<C> {
    pub content: MenuContent,
    /// The choice that each row stands for.
    choices: Vec<C>,
}

impl<C: Copy> Menu<C> {
    /// Creates a menu with a `title` and `rows`, each paired with the choice that it stands for. There must be at least
    /// one.
    pub fn new(title: &str, rows: impl IntoIterator<Item = (impl Into<Row>, C)>) -> Self {
        let (rows, choices) = rows.into_iter().map(|(row, choice)| (row.into(), choice)).unzip();
        Self { content: MenuContent { title: title.into(), rows, ..MenuContent::default() }, choices }
    }

    /// Sets the `paragraphs` that are shown between the title and the rows.
    pub fn with_text(mut self, paragraphs: impl IntoIterator<Item = impl ToString>) -> Self {
        self.content.paragraphs = paragraphs.into_iter().map(|paragraph| paragraph.to_string()).collect();
        self
    }

    /// Stops Up on the first row from wrapping around to the last. A menu that follows play needs this: Up is also a
    /// jump key, and a player who is still pressing it must not land on the row that leaves.
    pub fn without_wrapping_upward(mut self) -> Self {
        self.content.stops_at_top = true;
        self
    }

    /// Applies one `input` to the menu: moves `cursor`, plays a sound, and returns what the player did, if anything.
    pub fn handle(&self, cursor: &mut Cursor, input: Input, context: &mut Context) -> Option<MenuEvent<C>> {
        let input = MenuInput::from_input(input)?;
        let layout = MenuLayout::new(&self.content, *cursor, context.viewport, context.page_layout.min_button_size);
        *cursor = layout.cursor;
        // These keys can also be controls, such as jump, and must not act in play when the menu closes.
        if matches!(input, MenuInput::Move(_) | MenuInput::Accept | MenuInput::Back) {
            context.input.consume_last_press();
        }
        let hovered = layout.target_at(context.mouse);
        if matches!(input, MenuInput::Point(_) | MenuInput::Click)
            && let Some(row) = hovered.and_then(Target::row)
        {
            cursor.row = row;
        }

        let is_wheel = matches!(input, MenuInput::Wheel(_));
        let mut event = None;
        match input.to_key_input(hovered, &self.content, &layout) {
            Some(MenuInput::TurnPage(step)) => *cursor = layout.cursor_after_turning(step),
            Some(MenuInput::Move(step)) => *cursor = self.moved_cursor(&layout, step, is_wheel),
            Some(MenuInput::Accept) if layout.shows_only_text() => *cursor = layout.cursor_after_turning(1),
            Some(MenuInput::Accept) => event = Some(MenuEvent::Chosen(self.choices[cursor.row])),
            Some(MenuInput::Adjust(step)) => event = Some(MenuEvent::Adjusted(self.choices[cursor.row], step)),
            Some(MenuInput::Back) => event = Some(MenuEvent::Back),
            _ => {}
        }
        match event {
            Some(MenuEvent::Chosen(_)) => context.play_sound(sound::MENU_ACCEPT),
            Some(MenuEvent::Back) => context.play_sound(sound::MENU_BACK),
            None if *cursor != layout.cursor => context.play_sound(sound::MENU_MOVE),
            _ => {}
        }
        event
    }

    /// Returns the layout's cursor after moving it `step` rows down. In a long text, it moves by pages instead. Keys
    /// wrap around from one end of the rows to the other, but the mouse wheel stops at the ends.
    fn moved_cursor(&self, layout: &MenuLayout, step: i32, is_wheel: bool) -> Cursor {
        let cursor = layout.cursor;
        let goes_back_into_text = step == -1 && cursor.row == 0 && cursor.text_page > 0;
        if layout.shows_only_text() || goes_back_into_text {
            return layout.cursor_after_turning(step);
        }
        let row_count = self.content.rows.len() as i32;
        let row = cursor.row as i32 + step;
        let stops_at_end = is_wheel || (self.content.stops_at_top && row < 0);
        let row = if stops_at_end { row.clamp(0, row_count - 1) } else { row.rem_euclid(row_count) };
        Cursor { row: row as usize, ..cursor }
    }

    /// Draws the page of the menu that `cursor` is on over `picture`, in the colours of `palette`.
    pub fn draw(
        &self,
        picture: &mut Picture,
        context: &Context,
        viewport: Viewport,
        cursor: Cursor,
        palette: &Palette,
    ) {
        let layout = MenuLayout::new(&self.content, cursor, viewport, context.page_layout.min_button_size);
        draw::draw_menu(picture, &self.content, &layout, viewport.medium, palette);
    }
}

/// Returns the background for a menu that has no level behind it: a sky and hills in the colours of `palette`, which
/// drift slowly sideways.
///
/// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one. It keeps the drift smooth when
/// frames come faster than ticks.
pub fn backdrop(palette: Palette, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
    let ticks_since_launch = context.uptime as f32 + tick_fraction;
    let scroll = vec2(ticks_since_launch * BACKDROP_SPEED, 0.0);
    // A `Look` is a level's appearance. The default has no image or map art, so the built-in scenery is drawn.
    scenery::draw(&Look { palette, ..Look::default() }, viewport, scroll)
}
