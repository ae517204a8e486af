//! What all menus share: their input, a cursor over rows, and their look. Arrows, pad and mouse all work.

use glam::{Vec2, vec2};

use super::colors::DIM;
use super::context::Context;
use crate::engine::{Input, Key, Medium, PadButton, Picture, Rect, Text, Viewport};
use crate::rules::{Look, Palette};
use crate::show::text_box::INK;
use crate::show::{scenery, sound};

/// In units. Only a page that is held upright has fewer.
const NARROWEST_WINDOW: f32 = 480.0;

/// A menu's input. Its keys are fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuInput {
    /// Up is -1.
    Move(i32),
    /// Left is -1.
    Adjust(i32),
    Accept,
    Back,
    Point(Vec2),
    Click,
}

impl MenuInput {
    pub fn of(input: Input) -> Option<Self> {
        use PadButton as Pad;
        Some(match input {
            Input::Press(Key::Up | Key::Char('w') | Key::Pad(Pad::Up)) => Self::Move(-1),
            Input::Press(Key::Down | Key::Char('s') | Key::Pad(Pad::Down)) => Self::Move(1),
            Input::Press(Key::Left | Key::Char('a') | Key::Pad(Pad::Left)) => Self::Adjust(-1),
            Input::Press(Key::Right | Key::Char('d') | Key::Pad(Pad::Right)) => Self::Adjust(1),
            Input::Press(Key::Enter | Key::Space | Key::Pad(Pad::South)) => Self::Accept,
            Input::Press(Key::Escape | Key::Pad(Pad::East | Pad::Start)) => Self::Back,
            Input::Press(Key::Mouse) => Self::Click,
            Input::MouseMoved(point) => Self::Point(point),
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
    pub title: String,
    /// Lines between the title and the rows.
    pub lines: Vec<String>,
    /// Names the rows' columns.
    pub heading: String,
    pub rows: Vec<(String, C)>,
    pub footer: String,
}

impl<C: Copy> Menu<C> {
    pub fn new(title: &str, rows: impl IntoIterator<Item = (impl Into<String>, C)>) -> Self {
        let rows = rows.into_iter().map(|(label, choice)| (label.into(), choice)).collect();
        Self { title: title.into(), lines: Vec::new(), heading: String::new(), rows, footer: String::new() }
    }

    pub fn handle(&self, cursor: &mut usize, input: MenuInput, context: &mut Context) -> Option<Pick<C>> {
        let (count, before) = (self.rows.len(), *cursor);
        let choice = self.rows[before.min(count - 1)].1;
        let (zoom, viewport) = self.zoomed(context.viewport);
        let shown = self.shown(viewport, before);
        let row_at =
            |point: Vec2| shown.clone().find(|&row| self.row(viewport, row - shown.start).contains(point / zoom));
        let (pick, sound) = match input {
            MenuInput::Move(step) => {
                *cursor = (before as i32 + step).rem_euclid(count as i32) as usize;
                (None, Some(sound::MENU_MOVE))
            }
            MenuInput::Point(point) => {
                *cursor = row_at(point).unwrap_or(before);
                (None, (*cursor != before).then_some(sound::MENU_MOVE))
            }
            MenuInput::Click => match row_at(context.mouse) {
                Some(row) => {
                    *cursor = row;
                    (Some(Pick::Accept(self.rows[row].1)), Some(sound::MENU_ACCEPT))
                }
                None => (None, None),
            },
            MenuInput::Accept => (Some(Pick::Accept(choice)), Some(sound::MENU_ACCEPT)),
            MenuInput::Adjust(step) => (Some(Pick::Adjust(choice, step)), None),
            MenuInput::Back => (Some(Pick::Back), Some(sound::MENU_BACK)),
        };
        if matches!(input, MenuInput::Move(_) | MenuInput::Accept | MenuInput::Back) {
            context.hands.use_up_press();
        }
        sound.into_iter().for_each(|sound| context.sound(sound));
        pick
    }

    pub fn draw(&self, picture: &mut Picture, viewport: Viewport, cursor: usize, palette: &Palette) {
        let ((zoom, viewport), mut menu) = (self.zoomed(viewport), Picture::default());
        self.draw_unzoomed(&mut menu, viewport, cursor, palette);
        picture.place(menu, zoom, Vec2::ZERO);
    }

    /// How much it is enlarged, and the viewport that it is then laid out in. A phone has three pixels to a unit.
    fn zoomed(&self, viewport: Viewport) -> (f32, Viewport) {
        let is_a_phone = viewport.medium == Medium::Pixels && viewport.size.x < NARROWEST_WINDOW;
        let fit = (viewport.size / self.frame(viewport).size()).min_element();
        let zoom = if is_a_phone { ((fit * 3.0).floor() / 3.0).clamp(1.0, 2.0) } else { 1.0 };
        (zoom, Viewport { size: viewport.size / zoom, ..viewport })
    }

    fn draw_unzoomed(&self, picture: &mut Picture, viewport: Viewport, cursor: usize, palette: &Palette) {
        let frame = self.frame(viewport);
        picture.fill(frame, INK);
        if viewport.medium == Medium::Pixels {
            picture.fill(Rect::new(frame.min.x, frame.min.y, frame.size().x, 3.0), palette.edge);
        }
        let mut centred = |line: usize, text: &str, color, scale| {
            let centre = vec2(frame.centre().x, frame.min.y + (line as f32 + 0.5) * Text::CELL.y);
            picture.write(Text { bold: scale > 1.0, ..Text::centred(centre, text, color, scale) });
        };
        let fits_large = self.title.chars().count() as f32 * 2.0 * Text::CELL.x < frame.size().x;
        centred(1, &self.title, palette.gold, if fits_large { 2.0 } else { 1.0 });
        self.lines.iter().enumerate().for_each(|(index, line)| centred(3 + index, line, palette.guy, 1.0));
        if !self.footer.is_empty() {
            centred(self.first_row() + self.page(viewport) + 1, &self.footer, palette.edge, 1.0);
        }

        let left = frame.centre().x - self.row_columns() as f32 * Text::CELL.x / 2.0;
        let left = (left / Text::CELL.x).floor() * Text::CELL.x;
        picture.write(Text::new(vec2(left, self.row(viewport, 0).min.y - Text::CELL.y), &self.heading, palette.edge));
        let shown = self.shown(viewport, cursor);
        if shown.len() < self.rows.len() {
            let count =
                format!("{}/{}", shown.start / self.page(viewport) + 1, self.rows.len().div_ceil(self.page(viewport)));
            picture.write(Text::new(vec2(left, self.row(viewport, self.page(viewport)).min.y), &count, palette.edge));
        }
        for index in shown.clone() {
            let (row, label) = (self.row(viewport, index - shown.start), &self.rows[index].0);
            if index == cursor {
                picture.fill(row, palette.edge.faded(0.22));
                picture.write(Text::new(vec2(left - 2.0 * Text::CELL.x, row.min.y), ">", palette.gold));
            }
            picture.write(Text::new(vec2(left, row.min.y), label, if index == cursor { palette.guy } else { DIM }));
        }
    }

    /// How many rows are shown at once.
    fn page(&self, viewport: Viewport) -> usize {
        let others = self.first_row() + 1 + usize::from(!self.footer.is_empty());
        ((viewport.size.y / Text::CELL.y) as usize).saturating_sub(others).max(4).min(self.rows.len())
    }

    /// The rows of the page that the cursor is on.
    fn shown(&self, viewport: Viewport, cursor: usize) -> std::ops::Range<usize> {
        let first = cursor.min(self.rows.len() - 1) / self.page(viewport) * self.page(viewport);
        first..self.rows.len().min(first + self.page(viewport))
    }

    fn row_columns(&self) -> usize {
        self.rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0)
    }

    /// In lines from the top of the frame.
    fn first_row(&self) -> usize {
        let title = if self.title.is_empty() { 1 } else { 3 };
        title + self.lines.len() + usize::from(!self.lines.is_empty() || !self.heading.is_empty())
    }

    /// Whole cells, so that it is as neat in a terminal. With no title of its own, it sits at the foot, out of the way.
    fn frame(&self, viewport: Viewport) -> Rect {
        let texts = self.lines.iter().chain([&self.footer]).map(|text| text.chars().count());
        let columns =
            texts.chain([self.row_columns() + 4, 2 * self.title.chars().count().min(24), 20]).max().unwrap_or(0) + 4;
        let lines = self.first_row() + self.page(viewport) + 1 + 2 * usize::from(!self.footer.is_empty());
        let size = vec2(columns.next_multiple_of(2) as f32, lines as f32) * Text::CELL;
        let anchor = vec2(0.5, if self.title.is_empty() { 1.0 } else { 0.5 });
        let corner = ((viewport.size - size) * anchor / Text::CELL).floor().max(Vec2::ZERO) * Text::CELL;
        Rect { min: corner, max: corner + size }
    }

    fn row(&self, viewport: Viewport, index: usize) -> Rect {
        let frame = self.frame(viewport);
        Rect::new(
            frame.min.x,
            frame.min.y + (self.first_row() + index) as f32 * Text::CELL.y,
            frame.size().x,
            Text::CELL.y,
        )
    }
}

/// A world's scenery drifting by, for menus that have no level behind them.
pub fn backdrop(palette: Palette, context: &Context, viewport: Viewport, fraction: f32) -> Picture {
    let travel = vec2((context.uptime as f32 + fraction) * 0.6, 0.0);
    scenery::draw(&Look { palette, ..Look::default() }, viewport, travel)
}
