//! What a cell can be made: which things the choice is for, their role, and all that it would change.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use super::tint::{self, Outlook};
use crate::engine::{Color, Input, Key, Medium, PadButton, Picture, Rect, Text, Viewport};
use crate::format::edits::LegendEdit;
use crate::format::{KeyChoice, MapDefect, PieceId, RoleAssignment, RoleMap};
use crate::screens::shared::colors::{DIM, WARNING};
use crate::screens::shared::menu::MenuInput;

/// The first two choices, which are of the cell itself: each a label and a setting.
const PLACES: [(&str, &str); 2] = [("start here", "start"), ("goal here", "goal")];
/// In characters: a choice's room, and the most of a scope's label.
const COLUMN: f32 = 12.0;
const LONGEST_LABEL: usize = 28;
const MOST_SCOPES: usize = 9;
const CHANGE_LINES: usize = 3;
const BACKING: Color = Color([10, 12, 22, 240]);

pub struct Picker {
    cell: IVec2,
    scopes: Vec<(PieceId, KeyChoice)>,
    scope: usize,
    /// Those that the scope's piece can have. They follow the places.
    roles: Vec<&'static str>,
    choice: usize,
    selected: BTreeSet<PieceId>,
    preview: Option<RoleAssignment>,
}

pub enum Picked {
    Choice,
    Nothing,
}

/// Where everything in the picker is.
struct Arrangement {
    frame: Rect,
    pitch: f32,
    scopes: Vec<Rect>,
    choices: Vec<Rect>,
    columns: usize,
}

impl Picker {
    pub fn open(chart: &RoleMap, cell: IVec2) -> Self {
        let (mut keys, pieces) = (BTreeSet::new(), chart.pieces_at(cell));
        let scopes = pieces.into_iter().flat_map(|id| chart.key_choices(id).into_iter().map(move |scope| (id, scope)));
        let scopes = scopes.filter(|(_, scope)| keys.insert(scope.key.clone())).take(MOST_SCOPES).collect();
        let mut picker = Self {
            cell,
            scopes,
            scope: 0,
            roles: Vec::new(),
            choice: usize::from(chart.start.is_some() || chart.goals.is_empty()),
            selected: BTreeSet::new(),
            preview: None,
        };
        let likeliest = picker.scopes.first().map(|&(id, _)| match (&chart.defect, chart.roles[id]) {
            (Some(MapDefect::NoGround), _) => "solid",
            (Some(MapDefect::NoAir), _) => "decor",
            (Some(MapDefect::NoGoal), now) if now.is_in_doubt && now.role == "empty" => "goal",
            (Some(MapDefect::NoGoal), _) => "",
            (_, now) => now.role,
        });
        picker.choose_scope(0, likeliest, chart);
        picker
    }

    /// The same choice, of a map that has been read again, unless what it was for has gone.
    pub fn again(self, chart: &RoleMap) -> Option<Self> {
        let mut again = Self::open(chart, self.cell.min(chart.size() - 1));
        let is_same =
            |(_, scope): &(PieceId, KeyChoice)| self.scopes.get(self.scope).is_some_and(|it| it.1.key == scope.key);
        again.choice = self.choice.min(1);
        let scope = again.scopes.iter().position(is_same).or(self.scopes.is_empty().then_some(0))?;
        again.choose_scope(scope, self.role(), chart);
        Some(again)
    }

    fn role(&self) -> Option<&'static str> {
        self.roles.get(self.choice.checked_sub(PLACES.len())?).copied()
    }

    fn choose_scope(&mut self, index: usize, role: Option<&str>, chart: &RoleMap) {
        let Some((id, scope)) = self.scopes.get(index) else { return };
        (self.scope, self.roles, self.selected) = (index, chart.possible_roles(*id), chart.selected_by(&scope.key));
        let same_role = self.roles.iter().position(|&it| Some(it) == role);
        self.choose(same_role.map_or(self.choice.min(1), |at| PLACES.len() + at), chart);
    }

    fn choose(&mut self, choice: usize, chart: &RoleMap) {
        self.choice = choice;
        self.preview = self.role().map(|role| chart.preview(&self.scopes[self.scope].1.key, role));
    }

    pub fn handle(
        &mut self,
        input: Input,
        chart: &RoleMap,
        viewport: Viewport,
        is_above: bool,
        mouse: Vec2,
    ) -> Option<Picked> {
        let (arrangement, count) = (self.arrangement(viewport, is_above), PLACES.len() + self.roles.len());
        let under = |buttons: &[Rect]| buttons.iter().position(|button| button.contains(mouse));
        let choice = match (MenuInput::of(input), input) {
            (_, Input::Press(Key::Tab | Key::Pad(PadButton::RightShoulder))) => {
                self.choose_scope((self.scope + 1) % self.scopes.len().max(1), self.role(), chart);
                None
            }
            (Some(MenuInput::Adjust(step)), _) => Some((self.choice as i32 + step).rem_euclid(count as i32) as usize),
            (Some(MenuInput::Move(step)), _) => {
                self.choice.checked_add_signed(step as isize * arrangement.columns as isize)
            }
            (Some(MenuInput::Point(_)), _) => under(&arrangement.choices),
            (Some(MenuInput::Accept), _) => return Some(Picked::Choice),
            (Some(MenuInput::Back), _) => return Some(Picked::Nothing),
            (Some(MenuInput::Click), _) if !arrangement.frame.contains(mouse) => return Some(Picked::Nothing),
            (Some(MenuInput::Click), _) => {
                under(&arrangement.scopes).into_iter().for_each(|scope| self.choose_scope(scope, self.role(), chart));
                self.choice = under(&arrangement.choices)?;
                return Some(Picked::Choice);
            }
            _ => None,
        };
        if let Some(choice) = choice.filter(|&choice| choice < count && choice != self.choice) {
            self.choose(choice, chart);
        }
        None
    }

    /// What the choice writes. The `users_keys` stay.
    pub fn edits(&self, chart: &RoleMap, users_keys: &BTreeSet<String>) -> Vec<LegendEdit> {
        match self.role().zip(self.scopes.get(self.scope)) {
            Some((role, (id, scope))) => chart.edits_to_assign(*id, &scope.key, role, users_keys),
            None => chart.edits_to_mark(PLACES[self.choice].1, self.cell),
        }
    }

    pub fn outlook(&self) -> Outlook<'_> {
        match &self.preview {
            Some(reading) => Outlook::Roles { reading, selected: &self.selected },
            None => Outlook::Place(PLACES[self.choice.min(1)].1),
        }
    }

    fn scope_labels(&self) -> impl Iterator<Item = String> {
        self.scopes.iter().map(|(_, scope)| format!(" {:.LONGEST_LABEL$} ", scope.label))
    }

    fn arrangement(&self, viewport: Viewport, is_above: bool) -> Arrangement {
        let (letter, width) = (Text::CELL.x, viewport.size.x);
        let pitch = if viewport.medium == Medium::Pixels { 13.0 } else { Text::CELL.y };
        // The first line says what the thing is.
        let (mut next, mut scopes) = (vec2(5.0 * letter, pitch), Vec::new());
        for label in self.scope_labels().map(|label| label.width() as f32 * letter) {
            next = if next.x + label > width { vec2(5.0 * letter, next.y + pitch) } else { next };
            scopes.push(Rect::new(next.x, next.y, label, pitch));
            next.x += label;
        }
        let (columns, count) = (((width / letter - 1.0) / COLUMN).max(1.0) as usize, PLACES.len() + self.roles.len());
        let gap = if viewport.medium == Medium::Pixels { 5.0 } else { 0.0 };
        let corner = |at: usize| {
            vec2(letter + (at % columns) as f32 * COLUMN * letter, next.y + gap + (1 + at / columns) as f32 * pitch)
        };
        let choices = (0..count).map(|at| Rect { min: corner(at), max: corner(at) + vec2(COLUMN * letter, pitch) });
        let height = corner(count - 1).y + 2.0 * gap + (1 + CHANGE_LINES) as f32 * pitch;
        let down = vec2(0.0, if is_above { 0.0 } else { (viewport.size.y - height).max(0.0) });
        let (scopes, choices) =
            (scopes.iter().map(|it| it.moved(down)).collect(), choices.map(|it| it.moved(down)).collect());
        Arrangement { frame: Rect::new(0.0, down.y, width, height), pitch, scopes, choices, columns }
    }

    fn changes(&self, chart: &RoleMap) -> Vec<String> {
        let Some(preview) = &self.preview else {
            let (setting, old) =
                if self.choice == 0 { ("start", chart.start.as_slice()) } else { ("goal", &chart.goals[..]) };
            let instead = match old {
                [] => String::new(),
                [only] => format!(", and no longer at {only}"),
                _ => format!(", in place of all {}", old.len()),
            };
            return vec![format!("the {setting} will be at {}{instead}", self.cell)];
        };
        let mut lines: Vec<_> =
            chart.describe_changes(preview, &self.selected).iter().map(ToString::to_string).collect();
        if lines.len() > CHANGE_LINES {
            let more = lines.drain(CHANGE_LINES - 1..).count();
            lines.push(format!("and {more} more changes, which blink"));
        }
        let is_settled = self.selected.iter().any(|&id| chart.roles[id].is_in_doubt && !preview[id].is_in_doubt);
        lines.extend(lines.is_empty().then(|| {
            if is_settled { "confirms it, so that no verdict waits for it" } else { "changes nothing" }.into()
        }));
        lines
    }

    pub fn draw(&self, picture: &mut Picture, chart: &RoleMap, viewport: Viewport, is_above: bool) {
        let Arrangement { frame, pitch, scopes, choices, .. } = self.arrangement(viewport, is_above);
        picture.fill(frame, BACKING);
        let letters = (frame.size().x / Text::CELL.x) as usize - 2;
        let mut write = |at: Vec2, text: &str, color, is_chosen: Option<Rect>| {
            is_chosen.into_iter().for_each(|button| picture.fill(button, Color::hex(0x3c4868)));
            let text = if text.chars().count() > letters { format!("{text:.0$}...", letters - 3) } else { text.into() };
            let text = if is_chosen.is_some() { text.replacen(' ', ">", 1) } else { text };
            picture.write(Text::new(at + vec2(0.0, (pitch - Text::CELL.y) / 2.0), &text, color));
        };
        let line = |top: f32, number: usize| vec2(Text::CELL.x, top + number as f32 * pitch);
        let what = self.scopes.get(self.scope).map_or("nothing".into(), |(id, _)| chart.describe(*id));
        write(line(frame.min.y, 0), &format!("{} {what}", self.cell), Color::WHITE, None);
        write(line(frame.min.y, 1), if self.scopes.len() > 1 { "Tab:" } else { "" }, DIM, None);
        for (at, (button, label)) in scopes.into_iter().zip(self.scope_labels()).enumerate() {
            write(
                button.min,
                &label,
                if at == self.scope { Color::WHITE } else { DIM },
                (at == self.scope).then_some(button),
            );
        }
        let labels = PLACES.into_iter().chain(self.roles.iter().map(|&role| (role, role)));
        for (at, (&button, (label, role))) in choices.iter().zip(labels).enumerate() {
            write(button.min, &format!(" {label:.11}"), tint::color(role), (at == self.choice).then_some(button));
        }
        let top = frame.max.y - CHANGE_LINES as f32 * pitch - if viewport.medium == Medium::Pixels { 2.0 } else { 0.0 };
        for (number, change) in self.changes(chart).iter().enumerate() {
            write(line(top, number), change, if change.starts_with("also") { WARNING } else { Color::WHITE }, None);
        }
    }
}
