//! What all menus share: their input and a cursor over rows. Keys, a pad, the mouse, its wheel and a finger all work.

mod arrangement;
mod content;
mod draw;
mod layout;

use glam::{IVec2, Vec2, vec2};

use crate::engine::{Input, Key, PadButton, Picture, Viewport};
use crate::rules::{Look, Palette};
use crate::screens::shared::context::Context;
use crate::show::{scenery, sound};
pub use content::{Content, Cursor, Row};
use layout::{Layout, Target};

/// A menu's input. Its keys are fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuInput {
    /// Up is -1.
    Move(i32),
    /// Left is -1.
    Adjust(i32),
    /// The page before is -1.
    Page(i32),
    Accept,
    Back,
    Point(Vec2),
    Click,
    /// Up is -1.
    Wheel(i32),
    /// The way that the finger went.
    Swipe(IVec2),
}

impl MenuInput {
    pub fn of(input: Input) -> Option<Self> {
        use PadButton as Pad;
        Some(match input {
            Input::Press(Key::Up | Key::Char('w') | Key::Pad(Pad::Up)) => Self::Move(-1),
            Input::Press(Key::Down | Key::Char('s') | Key::Pad(Pad::Down)) => Self::Move(1),
            Input::Press(Key::Left | Key::Char('a') | Key::Pad(Pad::Left)) => Self::Adjust(-1),
            Input::Press(Key::Right | Key::Char('d') | Key::Pad(Pad::Right)) => Self::Adjust(1),
            Input::Press(Key::PageUp) => Self::Page(-1),
            Input::Press(Key::PageDown) => Self::Page(1),
            Input::Press(Key::Enter | Key::Space | Key::Pad(Pad::South) | Key::Touch(Pad::South)) => Self::Accept,
            Input::Press(Key::Escape | Key::Pad(Pad::East | Pad::Start) | Key::Touch(Pad::Start)) => Self::Back,
            Input::Press(Key::Mouse) => Self::Click,
            Input::MouseMoved(point) => Self::Point(point),
            Input::Wheel(step) => Self::Wheel(step),
            Input::Swipe(way) => Self::Swipe(way),
            _ => return None,
        })
    }
}

/// What the player did with a menu whose rows stand for choices of type `C`.
pub enum Pick<C> {
    Accept(C),
    Adjust(C, i32),
    Back,
}

/// A menu as it is now. Screens derive one whenever they need it, and keep only the cursor.
pub struct Menu<C> {
    pub content: Content,
    /// One for each row.
    choices: Vec<C>,
}

impl<C: Copy> Menu<C> {
    pub fn new(title: &str, rows: impl IntoIterator<Item = (impl Into<Row>, C)>) -> Self {
        let (rows, choices) = rows.into_iter().map(|(row, choice)| (row.into(), choice)).unzip();
        Self { content: Content { title: title.into(), rows, ..Content::default() }, choices }
    }

    /// Adds paragraphs between the title and the rows.
    pub fn with_text(mut self, paragraphs: Vec<String>) -> Self {
        self.content.paragraphs = paragraphs;
        self
    }

    pub fn handle(&self, cursor: &mut Cursor, input: MenuInput, context: &mut Context) -> Option<Pick<C>> {
        let pick = handle(&self.content, cursor, input, context)?;
        let choice = self.choices[cursor.row];
        Some(match pick {
            Pick::Accept(()) => Pick::Accept(choice),
            Pick::Adjust((), step) => Pick::Adjust(choice, step),
            Pick::Back => Pick::Back,
        })
    }

    pub fn draw(
        &self,
        picture: &mut Picture,
        context: &Context,
        viewport: Viewport,
        cursor: Cursor,
        palette: &Palette,
    ) {
        let layout = Layout::new(&self.content, cursor, viewport, context.page.min_button_size);
        draw::draw(picture, &self.content, &layout, viewport.medium, palette);
    }
}

/// Moves the cursor, and says what was picked at the row where it then is.
fn handle(content: &Content, cursor: &mut Cursor, input: MenuInput, context: &mut Context) -> Option<Pick<()>> {
    let layout = Layout::new(content, *cursor, context.viewport, context.page.min_button_size);
    *cursor = layout.cursor;
    let before = *cursor;
    if matches!(input, MenuInput::Move(_) | MenuInput::Accept | MenuInput::Back) {
        context.hands.use_up_press();
    }
    let pointed = layout.target_at(context.mouse);
    if let (MenuInput::Point(_) | MenuInput::Click, Some(Target::Row(row) | Target::Arrow(row, _))) = (input, pointed) {
        cursor.row = row;
    }

    let mut pick = None;
    match plain_input(input, pointed, content, &layout) {
        Some(MenuInput::Page(step)) => *cursor = layout.turn_page(step),
        Some(MenuInput::Move(step)) if layout.shows_only_text() => *cursor = layout.turn_page(step),
        Some(MenuInput::Move(-1)) if cursor.row == 0 && cursor.text_page > 0 => *cursor = layout.turn_page(-1),
        Some(MenuInput::Move(step)) => {
            let (row, count) = (cursor.row as i32 + step, content.rows.len() as i32);
            let stops = content.stops_at_top && row < 0 || matches!(input, MenuInput::Wheel(_));
            cursor.row = if stops { row.clamp(0, count - 1) } else { row.rem_euclid(count) } as usize;
        }
        Some(MenuInput::Accept) if layout.shows_only_text() => *cursor = layout.turn_page(1),
        Some(MenuInput::Accept) => pick = Some(Pick::Accept(())),
        Some(MenuInput::Adjust(step)) => pick = Some(Pick::Adjust((), step)),
        Some(MenuInput::Back) => pick = Some(Pick::Back),
        _ => {}
    }
    match pick {
        Some(Pick::Accept(())) => context.sound(sound::MENU_ACCEPT),
        Some(Pick::Back) => context.sound(sound::MENU_BACK),
        None if *cursor != before => context.sound(sound::MENU_MOVE),
        _ => {}
    }
    pick
}

/// The key press that a click, a swipe or a turn of the wheel stands for, with the pointer at `pointed`.
fn plain_input(input: MenuInput, pointed: Option<Target>, content: &Content, layout: &Layout) -> Option<MenuInput> {
    let is_on_a_number = match pointed {
        Some(Target::Row(row) | Target::Arrow(row, _)) => row == layout.cursor.row && content.rows[row].has_arrows,
        _ => false,
    };
    Some(match input {
        MenuInput::Click => match pointed? {
            Target::Row(row) if content.rows[row].has_arrows => return None,
            Target::Row(_) | Target::More => MenuInput::Accept,
            Target::Arrow(_, step) | Target::TitleArrow(step) => MenuInput::Adjust(step),
            Target::Page(step) => MenuInput::Page(step),
            Target::Close => MenuInput::Back,
        },
        MenuInput::Wheel(step) if layout.page_count() > 1 => MenuInput::Page(step),
        MenuInput::Wheel(step) if is_on_a_number => MenuInput::Adjust(-step),
        MenuInput::Wheel(step) => MenuInput::Move(step),
        MenuInput::Swipe(way) if way.y != 0 => MenuInput::Page(-way.y),
        MenuInput::Swipe(way) if is_on_a_number => MenuInput::Adjust(way.x),
        MenuInput::Swipe(way) if content.title_has_arrows => MenuInput::Adjust(-way.x),
        other => other,
    })
}

/// A world's scenery drifting by, for menus that have no level behind them.
pub fn backdrop(palette: Palette, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
    let travel = vec2((context.uptime as f32 + fraction) * 0.6, 0.0);
    scenery::draw(&Look { palette, ..Look::default() }, viewport, travel)
}
