//! How keys, a gamepad, the mouse and a finger work a menu.

use glam::{IVec2, Vec2};

use super::content::MenuContent;
use super::layout::{MenuLayout, Target};
use crate::engine::{Input, Key, PadButton};

/// An input as a menu sees it. Menu keys are fixed, so that no key binding can lock the player out of the menus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuInput {
    /// Move the cursor: -1 is up, and 1 is down.
    Move(i32),
    /// Change a value: -1 is left, and 1 is right.
    Adjust(i32),
    /// Turn the page: -1 is back, and 1 is forward.
    TurnPage(i32),
    /// Choose the selected row.
    Accept,
    /// Leave the menu.
    Back,
    /// The pointer has moved to this point.
    Point(Vec2),
    /// A click or a tap, at wherever the pointer is.
    Click,
    /// The mouse wheel has turned: -1 is up, and 1 is down.
    Wheel(i32),
    /// A finger has swiped in this direction.
    Swipe(IVec2),
}

impl MenuInput {
    /// Returns what `input` means in a menu, or `None` if menus ignore it.
    pub fn from_input(input: Input) -> Option<Self> {
        match input {
            Input::Press(key) => Self::from_key(key),
            Input::MouseMoved(point) => Some(Self::Point(point)),
            Input::Wheel(step) => Some(Self::Wheel(step)),
            Input::Swipe(direction) => Some(Self::Swipe(direction)),
            _ => None,
        }
    }

    /// Returns what a press of `key` means in a menu, or `None` if menus ignore that key.
    fn from_key(key: Key) -> Option<Self> {
        use PadButton as Pad;
        match key {
            Key::Up | Key::Char('w') | Key::Pad(Pad::Up) => Some(Self::Move(-1)),
            Key::Down | Key::Char('s') | Key::Pad(Pad::Down) => Some(Self::Move(1)),
            Key::Left | Key::Char('a') | Key::Pad(Pad::Left) => Some(Self::Adjust(-1)),
            Key::Right | Key::Char('d') | Key::Pad(Pad::Right) => Some(Self::Adjust(1)),
            Key::PageUp => Some(Self::TurnPage(-1)),
            Key::PageDown => Some(Self::TurnPage(1)),
            Key::Enter | Key::Space | Key::Pad(Pad::South) | Key::Touch(Pad::South) => Some(Self::Accept),
            Key::Escape | Key::Pad(Pad::East | Pad::Start) | Key::Touch(Pad::Start) => Some(Self::Back),
            Key::Mouse => Some(Self::Click),
            _ => None,
        }
    }

    /// Converts a click, a swipe or a turn of the wheel into the key input that has the same effect. `hovered` is what
    /// the pointer is over. Other inputs are returned unchanged, and a click that does nothing gives `None`.
    pub(super) fn to_key_input(
        self,
        hovered: Option<Target>,
        content: &MenuContent,
        layout: &MenuLayout,
    ) -> Option<Self> {
        let selected_row = layout.cursor.row;
        let is_over_adjustable_value =
            hovered.and_then(Target::row) == Some(selected_row) && content.rows[selected_row].has_arrows;
        let key_input = match self {
            Self::Click => match hovered? {
                // On a row with arrows, only a click on an arrow changes the value.
                Target::Row(row) if content.rows[row].has_arrows => return None,
                Target::Row(_) | Target::More => Self::Accept,
                Target::ValueArrow { step, .. } | Target::TitleArrow { step } => Self::Adjust(step),
                Target::PageArrow { step } => Self::TurnPage(step),
                Target::Close => Self::Back,
            },
            Self::Wheel(step) if layout.page_count() > 1 => Self::TurnPage(step),
            Self::Wheel(step) if is_over_adjustable_value => Self::Adjust(-step),
            Self::Wheel(step) => Self::Move(step),
            // A swipe drags the content, so swiping up or left brings the next page or the next title into view.
            Self::Swipe(direction) if direction.y != 0 => Self::TurnPage(-direction.y),
            Self::Swipe(direction) if is_over_adjustable_value => Self::Adjust(direction.x),
            Self::Swipe(direction) if content.title_has_arrows => Self::Adjust(-direction.x),
            other => other,
        };
        Some(key_input)
    }
}
