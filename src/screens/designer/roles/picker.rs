//! The panel of the roles view in which the designer says what a cell should be.
//!
//! The designer picks two things. The scope is which pieces of the map the change applies to, such as one tile or a
//! whole layer. The choice is the role to give them, or else to put the start or the goal in this cell.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use super::map_picture::Preview;
use super::{RolesStatus, role_style};
use crate::engine::{Color, Input, Key, Medium, PadButton, Picture, Rect, Text, Viewport};
use crate::format::edits::LegendEdit;
use crate::format::{KeyChoice, MapDefect, PieceId, RoleAssignment, RoleMap};
use crate::screens::shared::colors::{DIM, WARNING};
use crate::screens::shared::menu::MenuInput;

/// The first choices, which put a marker in the cell. The choices after them are roles.
const MARKERS: [&str; 2] = ["start", "goal"];
const START_CHOICE: usize = 0;
const GOAL_CHOICE: usize = 1;
/// The width of a choice's button, in characters.
const CHOICE_COLUMNS: usize = 12;
/// A scope's label is cut off after this many characters.
const MAX_SCOPE_COLUMNS: usize = 28;
const MAX_SCOPES: usize = 9;
/// The number of lines at the bottom of the panel that describe the effect of the choice.
const EFFECT_LINES: usize = 3;
const PANEL_COLOR: Color = Color([10, 12, 22, 240]);
const HIGHLIGHT_COLOR: Color = Color::hex(0x3c4868);

/// A line that describes what confirming the picker's choice would do.
pub enum PickerNote<'a> {
    /// This marker, `"start"` or `"goal"`, would be at `cell`, and no longer at the `old_cells`.
    MovesMarker {
        marker: &'static str,
        cell: IVec2,
        old_cells: &'a [IVec2],
    },
    /// There would be this many more changes than the panel can list.
    MoreChanges(usize),
    /// No role would change, but a role that was a guess would become certain.
    ConfirmsGuess,
    NoChange,
}

/// How the designer closed the picker.
#[derive(PartialEq)]
pub enum PickerOutcome {
    Confirmed,
    Cancelled,
}

/// Where the picker is: across the top or the bottom of a viewport.
#[derive(Clone, Copy)]
pub struct PickerPosition {
    pub viewport: Viewport,
    pub is_at_top: bool,
}

/// One set of pieces that a role can be given to.
struct Scope {
    /// The piece in the picker's cell that the scope was derived from.
    piece: PieceId,
    /// The legend key that selects the pieces, and its description.
    selector: KeyChoice,
}

/// The areas of the picker and its buttons.
struct PickerLayout {
    frame: Rect,
    line_height: f32,
    scope_buttons: Vec<Rect>,
    choice_buttons: Vec<Rect>,
    choices_per_line: usize,
}

/// The state of the picker for one cell of a map.
pub struct Picker {
    cell: IVec2,
    /// It is empty if the cell has nothing in it.
    scopes: Vec<Scope>,
    scope_index: usize,
    /// The roles that the current scope can be given.
    roles: Vec<&'static str>,
    /// The highlighted choice, as an index into [`MARKERS`] followed by `roles`.
    choice_index: usize,
    /// The pieces that the current scope covers.
    pieces_in_scope: BTreeSet<PieceId>,
    /// The role that every piece would have after the highlighted choice. It is `None` if that choice is a marker.
    previewed_roles: Option<RoleAssignment>,
}

impl Picker {
    /// Opens the picker, the panel in which the designer says what `cell` should be, such as ground, a coin or the
    /// goal. The choice that the designer most probably wants is highlighted.
    pub fn open(map: &RoleMap, cell: IVec2) -> Self {
        let needs_only_a_start = map.start.is_none() && !map.goals.is_empty();
        let mut picker = Self {
            cell,
            scopes: scopes_at(map, cell),
            scope_index: 0,
            roles: Vec::new(),
            choice_index: if needs_only_a_start { START_CHOICE } else { GOAL_CHOICE },
            pieces_in_scope: BTreeSet::new(),
            previewed_roles: None,
        };
        let role = picker.scopes.first().and_then(|scope| likeliest_role(map, scope.piece));
        picker.select_scope(0, role, map);
        picker
    }

    /// Opens the picker again in a `map` that has just been reread, with the same cell, scope and choice. Returns
    /// `None` if the scope no longer exists.
    ///
    /// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer.
    pub fn reopen_in(self, map: &RoleMap) -> Option<Self> {
        let mut reopened = Self::open(map, self.cell.min(map.size() - 1));
        let scope_index = match self.scopes.get(self.scope_index) {
            Some(old) => reopened.scopes.iter().position(|scope| scope.selector.key == old.selector.key)?,
            None => 0,
        };
        // This keeps a choice of the start or the goal. If a role was chosen, `select_scope` finds it again by name.
        reopened.choice_index = self.choice_index.min(GOAL_CHOICE);
        reopened.select_scope(scope_index, self.highlighted_role(), map);
        Some(reopened)
    }

    /// Returns the number of choices in the picker: "start here" and "goal here", and then the roles, such as "solid".
    fn choice_count(&self) -> usize {
        MARKERS.len() + self.roles.len()
    }

    /// Returns the role that is highlighted, such as "solid" or "coin", or `None` if the highlighted choice is to move
    /// the start or the goal.
    fn highlighted_role(&self) -> Option<&'static str> {
        let role_index = self.choice_index.checked_sub(MARKERS.len())?;
        self.roles.get(role_index).copied()
    }

    /// Switches to the scope at `scope_index`, if there is one, and highlights `role`, such as "solid".
    ///
    /// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer. If it
    /// cannot have that role, "start here" or "goal here" is highlighted instead.
    fn select_scope(&mut self, scope_index: usize, role: Option<&str>, map: &RoleMap) {
        let Some(scope) = self.scopes.get(scope_index) else { return };
        self.scope_index = scope_index;
        self.roles = map.possible_roles(scope.piece);
        self.pieces_in_scope = map.selected_by(&scope.selector.key);
        let choice_index = match self.roles.iter().position(|&possible| Some(possible) == role) {
            Some(role_index) => MARKERS.len() + role_index,
            None => self.choice_index.min(GOAL_CHOICE),
        };
        self.highlight_choice(choice_index, map);
    }

    /// Highlights the choice at `choice_index`. If that is a role, such as "solid", it works out what every tile and
    /// object of the map would then be, so that the change can be previewed.
    fn highlight_choice(&mut self, choice_index: usize, map: &RoleMap) {
        self.choice_index = choice_index;
        let role = self.highlighted_role();
        self.previewed_roles = role.map(|role| map.preview(&self.scopes[self.scope_index].selector.key, role));
    }

    /// Handles one input. Tab changes the scope, and the arrows or the pointer change the choice. Returns how the
    /// picker was closed, or `None` if it stays open.
    ///
    /// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer.
    pub fn handle(
        &mut self,
        input: Input,
        map: &RoleMap,
        position: PickerPosition,
        mouse: Vec2,
    ) -> Option<PickerOutcome> {
        if matches!(input, Input::Press(Key::Tab | Key::Pad(PadButton::RightShoulder))) {
            let next_scope = (self.scope_index + 1) % self.scopes.len().max(1);
            self.select_scope(next_scope, self.highlighted_role(), map);
            return None;
        }
        let layout = self.layout(position);
        let new_choice = match MenuInput::from_input(input)? {
            MenuInput::Accept => return Some(PickerOutcome::Confirmed),
            MenuInput::Back => return Some(PickerOutcome::Cancelled),
            MenuInput::Click => return self.click(mouse, &layout, map),
            MenuInput::Adjust(step) => {
                (self.choice_index as i32 + step).rem_euclid(self.choice_count() as i32) as usize
            }
            MenuInput::Move(step) => {
                self.choice_index.checked_add_signed(step as isize * layout.choices_per_line as isize)?
            }
            MenuInput::Point(_) => button_at(&layout.choice_buttons, mouse)?,
            _ => return None,
        };
        if new_choice < self.choice_count() && new_choice != self.choice_index {
            self.highlight_choice(new_choice, map);
        }
        None
    }

    /// Handles a click at `mouse`. On a scope it selects that scope, on a choice it confirms that choice, and outside
    /// the panel it cancels.
    ///
    /// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer. A choice
    /// is what to make them, such as "solid".
    fn click(&mut self, mouse: Vec2, layout: &PickerLayout, map: &RoleMap) -> Option<PickerOutcome> {
        if !layout.frame.contains(mouse) {
            return Some(PickerOutcome::Cancelled);
        }
        if let Some(scope_index) = button_at(&layout.scope_buttons, mouse) {
            self.select_scope(scope_index, self.highlighted_role(), map);
        }
        self.choice_index = button_at(&layout.choice_buttons, mouse)?;
        Some(PickerOutcome::Confirmed)
    }

    /// Returns the edits that carry out the highlighted choice. They are for the legend, the file that says what a
    /// map's tiles and objects are.
    ///
    /// They remove none of the `hand_written_keys`, which are the entries that the designer wrote in that file.
    pub fn edits(&self, map: &RoleMap, hand_written_keys: &BTreeSet<String>) -> Vec<LegendEdit> {
        match (self.highlighted_role(), self.scopes.get(self.scope_index)) {
            (Some(role), Some(scope)) => map.edits_to_assign(scope.piece, &scope.selector.key, role, hand_written_keys),
            _ => map.edits_to_mark(MARKERS[self.choice_index], self.cell),
        }
    }

    /// Returns how the map would change if the highlighted choice were confirmed.
    pub fn preview(&self) -> Preview<'_> {
        match &self.previewed_roles {
            Some(roles) => Preview::Roles { roles, selected: &self.pieces_in_scope },
            None => Preview::MovedMarker(MARKERS[self.choice_index.min(GOAL_CHOICE)]),
        }
    }

    /// Works out where the panel and its buttons go. From the top, it has a line that describes the cell, the scopes, a
    /// grid of choices, and the lines that describe the effect of the choice.
    ///
    /// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer.
    fn layout(&self, position: PickerPosition) -> PickerLayout {
        let screen = position.viewport.size;
        let is_window = position.viewport.medium == Medium::Pixels;
        let char_width = Text::CELL.x;
        let line_height = if is_window { 13.0 } else { Text::CELL.y };
        let gap = if is_window { 5.0 } else { 0.0 };

        // The scopes flow from left to right, after the word "Tab:", and wrap like words.
        let scopes_left = 5.0 * char_width;
        let mut next = vec2(scopes_left, line_height);
        let mut scope_buttons = Vec::new();
        for scope in &self.scopes {
            let width = scope_label(scope).width() as f32 * char_width;
            if next.x + width > screen.x {
                next = vec2(scopes_left, next.y + line_height);
            }
            scope_buttons.push(Rect::new(next.x, next.y, width, line_height));
            next.x += width;
        }

        let choices_per_line = ((screen.x / char_width - 1.0) / CHOICE_COLUMNS as f32).max(1.0) as usize;
        let choice_width = CHOICE_COLUMNS as f32 * char_width;
        let choices_top = next.y + line_height + gap;
        let mut choice_buttons = Vec::new();
        for index in 0..self.choice_count() {
            let left = char_width + (index % choices_per_line) as f32 * choice_width;
            let top = choices_top + (index / choices_per_line) as f32 * line_height;
            choice_buttons.push(Rect::new(left, top, choice_width, line_height));
        }

        let choice_lines = self.choice_count().div_ceil(choices_per_line);
        let height = choices_top + (choice_lines + EFFECT_LINES) as f32 * line_height + 2.0 * gap;
        let top = if position.is_at_top { 0.0 } else { (screen.y - height).max(0.0) };
        for button in scope_buttons.iter_mut().chain(&mut choice_buttons) {
            *button = button.moved(vec2(0.0, top));
        }
        let frame = Rect::new(0.0, top, screen.x, height);
        PickerLayout { frame, line_height, scope_buttons, choice_buttons, choices_per_line }
    }

    /// Describes what confirming the highlighted choice would do, in at most three coloured lines. A change to tiles or
    /// objects outside the group that the designer selected is shown as a warning.
    fn describe_effect(&self, map: &RoleMap) -> Vec<(String, Color)> {
        let Some(new_roles) = &self.previewed_roles else {
            let marker_index = self.choice_index.min(GOAL_CHOICE);
            let old_cells = if marker_index == START_CHOICE { map.start.as_slice() } else { &map.goals[..] };
            let note = PickerNote::MovesMarker { marker: MARKERS[marker_index], cell: self.cell, old_cells };
            return vec![(note.to_string(), Color::WHITE)];
        };

        let mut lines = Vec::new();
        for change in map.describe_changes(new_roles, &self.pieces_in_scope) {
            lines.push((change.to_string(), if change.is_side_effect { WARNING } else { Color::WHITE }));
        }
        if lines.len() > EFFECT_LINES {
            let unlisted = lines.split_off(EFFECT_LINES - 1).len();
            lines.push((PickerNote::MoreChanges(unlisted).to_string(), Color::WHITE));
        } else if lines.is_empty() {
            let becomes_certain = |piece: &PieceId| map.roles[*piece].is_in_doubt && !new_roles[*piece].is_in_doubt;
            let note = if self.pieces_in_scope.iter().any(becomes_certain) {
                PickerNote::ConfirmsGuess
            } else {
                PickerNote::NoChange
            };
            lines.push((note.to_string(), Color::WHITE));
        }
        lines
    }

    /// Draws the picker's panel: what is in the cell, the scopes, the choices, and the effect of the highlighted
    /// choice.
    ///
    /// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer.
    pub fn draw(&self, picture: &mut Picture, map: &RoleMap, position: PickerPosition) {
        let layout = self.layout(position);
        let line_start = |top: f32, index: usize| vec2(Text::CELL.x, top + index as f32 * layout.line_height);
        picture.fill(layout.frame, PANEL_COLOR);

        let contents = match self.scopes.get(self.scope_index) {
            Some(scope) => map.describe(scope.piece).to_string(),
            None => RolesStatus::EmptyCell.to_string(),
        };
        layout.write(picture, line_start(layout.frame.min.y, 0), &format!("{} {contents}", self.cell), Color::WHITE);

        if self.scopes.len() > 1 {
            layout.write(picture, line_start(layout.frame.min.y, 1), "Tab:", DIM);
        }
        for (index, (scope, &button)) in self.scopes.iter().zip(&layout.scope_buttons).enumerate() {
            let is_selected = index == self.scope_index;
            layout.draw_button(
                picture,
                button,
                &scope_label(scope),
                if is_selected { Color::WHITE } else { DIM },
                is_selected,
            );
        }

        let choices = MARKERS.iter().chain(&self.roles);
        for (index, (&role, &button)) in choices.zip(&layout.choice_buttons).enumerate() {
            let name = if index < MARKERS.len() { format!("{role} here") } else { role.to_owned() };
            let label = format!(" {name:.length$}", length = CHOICE_COLUMNS - 1);
            layout.draw_button(picture, button, &label, role_style::color(role), index == self.choice_index);
        }

        let bottom_margin = if position.viewport.medium == Medium::Pixels { 2.0 } else { 0.0 };
        let effect_top = layout.frame.max.y - EFFECT_LINES as f32 * layout.line_height - bottom_margin;
        for (index, (line, color)) in self.describe_effect(map).into_iter().enumerate() {
            layout.write(picture, line_start(effect_top, index), &line, color);
        }
    }
}

impl PickerLayout {
    /// Writes one line of `text` at `top_left`. Text that is too long for the panel is cut off with "...".
    fn write(&self, picture: &mut Picture, top_left: Vec2, text: &str, color: Color) {
        let max_columns = ((self.frame.size().x / Text::CELL.x) as usize).saturating_sub(2);
        let text = if text.chars().count() > max_columns {
            format!("{text:.length$}...", length = max_columns.saturating_sub(3))
        } else {
            text.to_owned()
        };
        picture.write(Text::new(top_left + vec2(0.0, (self.line_height - Text::CELL.y) / 2.0), &text, color));
    }

    /// Draws a button whose `label` begins with a space. A selected button is highlighted, and has `>` in place of that
    /// space.
    fn draw_button(&self, picture: &mut Picture, button: Rect, label: &str, color: Color, is_selected: bool) {
        if is_selected {
            picture.fill(button, HIGHLIGHT_COLOR);
            self.write(picture, button.min, &label.replacen(' ', ">", 1), color);
        } else {
            self.write(picture, button.min, label, color);
        }
    }
}

/// Lists the scopes that cover something in `cell`, with the most likely first.
///
/// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer. Each has a
/// key by which the map's legend file selects it, such as `class:Bat`, and no key is listed twice.
fn scopes_at(map: &RoleMap, cell: IVec2) -> Vec<Scope> {
    let mut scopes: Vec<Scope> = Vec::new();
    for piece in map.pieces_at(cell) {
        for selector in map.key_choices(piece) {
            if scopes.iter().all(|scope| scope.selector.key != selector.key) {
                scopes.push(Scope { piece, selector });
            }
            if scopes.len() == MAX_SCOPES {
                return scopes;
            }
        }
    }
    scopes
}

/// Guesses which role, such as "solid", the designer wants to give `piece`, which is a tile or an object of the map.
///
/// If the map lacks ground, air or a goal, it is the role that would supply that. Otherwise it is the piece's current
/// role. `None` means that the designer probably wants to put a goal in the cell, and leave the piece as it is.
fn likeliest_role(map: &RoleMap, piece: PieceId) -> Option<&'static str> {
    let current = map.roles[piece];
    match map.defect {
        Some(MapDefect::NoGround) => Some("solid"),
        Some(MapDefect::NoAir) => Some("decor"),
        Some(MapDefect::NoGoal) if current.is_in_doubt && current.role == "empty" => Some("goal"),
        Some(MapDefect::NoGoal) => None,
        Some(MapDefect::Other(_)) | None => Some(current.role),
    }
}

/// Returns the text of a scope's button: its description, cut to a maximum length, with a space on each side.
///
/// A scope is a group of the map's tiles or objects to change together, such as one tile or a whole layer.
fn scope_label(scope: &Scope) -> String {
    format!(" {:.MAX_SCOPE_COLUMNS$} ", scope.selector.label)
}

/// Returns the index of the first of `buttons` that contains `point`.
fn button_at(buttons: &[Rect], point: Vec2) -> Option<usize> {
    buttons.iter().position(|button| button.contains(point))
}
