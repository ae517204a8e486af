//! The roles view (F4), which shows what each tile and object of a Tiled or LDtk map was read as, such as solid ground
//! or a coin. That is its role. Choosing a cell opens a picker, which corrects the role by editing the map's legend
//! file.

mod camera;
mod map_picture;
mod picker;
mod role_style;

use glam::{IVec2, Vec2, ivec2, vec2};

use super::legend_editor::LegendEditor;
use super::overlay::CheckOverlay;
use crate::engine::{Color, Effect, Input, Key, KeyboardLayout, Picture, Viewport};
use crate::format::{LevelName, MapDefect, RoleMap};
use crate::screens::play::session::PlaySession;
use crate::screens::shared::colors::{BAD, DIM, WARNING};
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::MenuInput;
use crate::screens::shared::play_input::Tool;
use crate::screens::transition::Transition;
use crate::show::TILE_PIXELS;
use crate::show::text_box::TextBox;
use camera::{Framing, MapCamera};
pub use picker::PickerNote;
use picker::{Picker, PickerOutcome, PickerPosition};

/// A held arrow key starts to repeat after this many ticks.
const REPEAT_DELAY_TICKS: u32 = 15;
/// A repeating arrow key moves the cursor once in this many ticks.
const REPEAT_INTERVAL_TICKS: u32 = 2;
/// The mouse must move this far with its button down to count as a drag and not a click.
const MIN_DRAG_DISTANCE: f32 = 4.0;

/// A line of the roles view that tells the designer what is happening, or what to do next.
pub enum RolesStatus {
    ReadingMap,
    /// No cell was read as ground.
    NoGround,
    /// Every cell was read as solid.
    NoAir,
    /// Nothing was read as a goal.
    NoGoal,
    /// The selected cell has no tile or object in it.
    EmptyCell,
}

/// An arrow key that is being held down.
#[derive(Clone, Copy)]
struct HeldArrow {
    direction: IVec2,
    /// The game's uptime when the key was pressed.
    pressed_at: u32,
}

/// A press of the mouse button that has not been released yet.
#[derive(Clone, Copy)]
struct MousePress {
    /// Where the button was pressed, or where the map was last dragged to.
    position: Vec2,
    has_dragged: bool,
}

/// The screen that shows a map tinted by role.
pub struct RolesScreen {
    map_name: LevelName,
    /// The selected cell. It is `None` only until the map has been read.
    cursor: Option<IVec2>,
    camera: MapCamera,
    picker: Option<Picker>,
    held_arrow: Option<HeldArrow>,
    mouse_press: Option<MousePress>,
}

impl RolesScreen {
    /// Creates the roles view, the screen that shows what each tile and object of a map was read as, and asks the host
    /// program to read that map.
    pub fn new(map_name: LevelName, context: &mut Context) -> Self {
        context.legend_editor.request_map(&mut context.requests);
        Self { map_name, cursor: None, camera: MapCamera::default(), picker: None, held_arrow: None, mouse_press: None }
    }

    /// Returns the name of the map that is shown.
    pub fn map_name(&self) -> LevelName {
        self.map_name.clone()
    }

    /// Catches up with a map that has just been read again: keeps the cursor inside it, and rebuilds the picker (the
    /// panel for saying what a cell should be) if one is open.
    pub fn role_map_changed(&mut self, session: Option<&PlaySession>, context: &Context) {
        let Some(map) = context.legend_editor.map.as_deref() else { return };
        self.cursor = Some(self.framing(map, session, context.viewport).cursor);
        self.picker = self.picker.take().and_then(|picker| picker.reopen_in(map));
    }

    /// Gathers what the camera needs to know: the map's size, the selected cell and the viewport.
    ///
    /// Until the designer moves the cursor, it is on the player. If the map cannot be played yet, there is no
    /// `session`, and the cursor starts in the middle.
    fn framing(&self, map: &RoleMap, session: Option<&PlaySession>, viewport: Viewport) -> Framing {
        let map_size = map.size();
        let cursor = match (self.cursor, session) {
            (Some(cursor), _) => cursor,
            (None, Some(session)) => {
                let state = &session.run.state;
                // The level of an infinite map has extra sky above the map, which shifts its cells down.
                let added_cells = state.level().terrain().size() - map_size;
                state.guy().body().standing_cell() - added_cells
            }
            (None, None) => map_size / 2,
        };
        Framing { map_size, cursor: cursor.clamp(IVec2::ZERO, map_size - 1), viewport }
    }

    /// Handles one input. F4 and Esc return to the game. If the map cannot be played yet, there is no `session`, and
    /// Esc quits.
    pub fn handle(
        &mut self,
        input: Input,
        session: Option<&mut PlaySession>,
        context: &mut Context,
    ) -> Option<Transition> {
        if matches!(input, Input::Release(_) | Input::Interrupted) {
            self.held_arrow = None;
        }
        let is_back = MenuInput::from_input(input) == Some(MenuInput::Back) && self.picker.is_none();
        if is_back || Tool::from_input(input) == Some(Tool::Roles) {
            context.input.consume_last_press();
            if session.is_some() {
                return Some(Transition::ResumeOrRestart);
            }
            if is_back {
                context.effects.push(Effect::Quit);
            }
        } else {
            self.edit_or_navigate(input, session, context);
        }
        None
    }

    /// Passes `input` to the picker, the panel for saying what a cell should be, if it is open. A confirmed choice is
    /// written to the map's legend file.
    ///
    /// Otherwise the input may undo the last change, apply the suggested changes to how the player moves, go to the
    /// next cell that was only guessed at, zoom, or move around the map.
    fn edit_or_navigate(&mut self, input: Input, session: Option<&mut PlaySession>, context: &mut Context) {
        let editor = &mut context.legend_editor;
        let Some(map) = editor.map.as_deref() else { return };
        let framing = self.framing(map, session.as_deref(), context.viewport);
        let picker_position = self.picker_position(framing);
        let layout = &context.input.layout;

        if let Some(picker) = &mut self.picker {
            let Some(outcome) = picker.handle(input, map, picker_position, context.mouse) else { return };
            if outcome == PickerOutcome::Confirmed {
                let edits = picker.edits(map, &editor.hand_written_keys);
                editor.edit(&edits, &mut context.requests);
            }
            self.picker = None;
        } else if input == Input::Press(layout.key_labelled('z')) || input == Input::Press(Key::Backspace) {
            editor.undo(&mut context.requests);
        } else if Tool::from_input(input) == Some(Tool::ApplySuggestedTuning) {
            if let Some(session) = session {
                editor.edit(&session.overlay.take_suggested_edits(), &mut context.requests);
            }
        } else if input == Input::Press(Key::Tab) {
            self.move_cursor_to(next_doubtful_cell(map, framing.cursor), framing);
        } else if let Some(step) = zoom_step(input, layout) {
            self.camera.zoom(step, framing);
        } else {
            self.navigate(input, map, framing, context.mouse, context.uptime);
        }
    }

    /// Handles the arrow keys and the mouse, which move the cursor and drag the map. Enter or a click opens the picker,
    /// the panel for saying what a cell should be.
    ///
    /// `uptime` is the game's clock in ticks, which times the repeat of a held arrow key.
    fn navigate(&mut self, input: Input, map: &RoleMap, framing: Framing, mouse: Vec2, uptime: u32) {
        let mut press_arrow = |direction| {
            self.held_arrow = Some(HeldArrow { direction, pressed_at: uptime });
            self.move_cursor_to(framing.cursor + direction, framing);
        };
        match MenuInput::from_input(input) {
            Some(MenuInput::Move(step)) => press_arrow(ivec2(0, step)),
            Some(MenuInput::Adjust(step)) => press_arrow(ivec2(step, 0)),
            Some(MenuInput::Accept) => self.picker = Some(Picker::open(map, framing.cursor)),
            Some(MenuInput::Click) => self.mouse_press = Some(MousePress { position: mouse, has_dragged: false }),
            Some(MenuInput::Point(point)) => self.move_pointer_to(point, framing),
            _ if input == Input::Release(Key::Mouse) => {
                let was_click = self.mouse_press.take().is_some_and(|press| !press.has_dragged);
                if was_click && let Some(cell) = self.camera.cell_at(mouse, framing) {
                    self.picker = Some(Picker::open(map, cell));
                }
                self.move_pointer_to(mouse, framing);
            }
            _ => {}
        }
    }

    /// Selects the cell under the mouse pointer at `point`. If the mouse button is down, it first drags the map along.
    fn move_pointer_to(&mut self, point: Vec2, framing: Framing) {
        let mut drag_distance = Vec2::ZERO;
        if let Some(press) = self.mouse_press
            && (press.has_dragged || press.position.distance(point) >= MIN_DRAG_DISTANCE)
        {
            drag_distance = point - press.position;
            self.mouse_press = Some(MousePress { position: point, has_dragged: true });
        }
        // Even a drag of zero fixes the view in place. Otherwise it would scroll after the cursor, away from under the
        // pointer.
        self.camera.drag(drag_distance, framing);
        if let Some(cell) = self.camera.cell_at(point, framing) {
            self.cursor = Some(cell);
        }
    }

    /// Moves the cursor to `cell`, or to the nearest cell inside the map, and scrolls the view to keep it visible.
    fn move_cursor_to(&mut self, cell: IVec2, framing: Framing) {
        let cell = cell.clamp(IVec2::ZERO, framing.map_size - 1);
        self.camera.scroll_to(cell, framing);
        self.cursor = Some(cell);
    }

    /// Keeps the cursor moving while an arrow key is held down.
    pub fn tick(&mut self, session: Option<&PlaySession>, context: &Context) {
        let (Some(arrow), Some(map)) = (self.held_arrow, &context.legend_editor.map) else { return };
        let held_ticks = context.uptime - arrow.pressed_at;
        if held_ticks >= REPEAT_DELAY_TICKS && (held_ticks - REPEAT_DELAY_TICKS).is_multiple_of(REPEAT_INTERVAL_TICKS) {
            let framing = self.framing(map, session, context.viewport);
            self.move_cursor_to(framing.cursor + arrow.direction, framing);
        }
    }

    /// Chooses where the picker, the panel for saying what a cell should be, goes. It is in the half of the screen that
    /// the cursor is not in, so that the selected cell stays visible.
    fn picker_position(&self, framing: Framing) -> PickerPosition {
        let cursor_centre = (framing.cursor.as_vec2() + 0.5) * TILE_PIXELS;
        let cursor_y = self.camera.transform(framing).point(cursor_centre).y;
        PickerPosition { viewport: framing.viewport, is_at_top: cursor_y > framing.viewport.size.y / 2.0 }
    }

    /// Draws the map with each tile and object tinted by its role, which is what it was read as, such as ground or a
    /// coin.
    ///
    /// If the picker (the panel for changing a role) is open, it goes on top. Otherwise there is a status at the top,
    /// and details of the selected cell at the bottom.
    pub fn view(&self, session: Option<&PlaySession>, context: &Context, viewport: Viewport) -> Picture {
        let editor = &context.legend_editor;
        let mut picture = Picture::new(map_picture::BACKGROUND);
        let Some(map) = editor.map.as_deref() else {
            let status = match &editor.problem {
                Some(problem) => (problem.headline(), BAD),
                None => (RolesStatus::ReadingMap.to_string(), DIM),
            };
            let text_box = TextBox::new(viewport, 70, [status, ("[Esc] back".into(), DIM)]);
            text_box.draw(&mut picture, viewport.size / 2.0, Vec2::splat(0.5));
            return picture;
        };

        let framing = self.framing(map, session, viewport);
        let preview = self.picker.as_ref().map(Picker::preview);
        let transform = self.camera.transform(framing);
        let visible_roles = map_picture::draw(&mut picture, map, preview, framing.cursor, transform, context.uptime);
        if let Some(picker) = &self.picker {
            picker.draw(&mut picture, map, self.picker_position(framing));
            return picture;
        }

        let mut status = status_lines(map, editor, session.map(|session| &session.overlay));
        status.truncate(if viewport.size.y < 300.0 { 1 } else { 3 });
        TextBox::new(viewport, 100, status).draw(&mut picture, vec2(viewport.size.x / 2.0, 0.0), vec2(0.5, 0.0));

        let selected = match map.pieces_at(framing.cursor).first() {
            Some(&piece) => map.describe(piece).to_string(),
            None => RolesStatus::EmptyCell.to_string(),
        };
        let keys = available_keys(map, editor, session.is_some());
        let details =
            TextBox::new(viewport, 100, [(format!("{} {selected}", framing.cursor), Color::WHITE), (keys, DIM)]);
        details.draw(&mut picture, vec2(viewport.size.x / 2.0, viewport.size.y), vec2(0.5, 1.0));
        role_style::draw_color_key(&mut picture, &visible_roles, viewport, viewport.size.y - details.size().y);
        picture
    }
}

/// Returns 1 if `input` presses the key labelled `+` or `=`, which zooms in, and -1 for the key labelled `-`.
fn zoom_step(input: Input, layout: &KeyboardLayout) -> Option<isize> {
    let is_pressed = |label| input == Input::Press(layout.key_labelled(label));
    if is_pressed('=') || is_pressed('+') {
        Some(1)
    } else if is_pressed('-') {
        Some(-1)
    } else {
        None
    }
}

/// Returns the next cell after `cursor` that the designer should look at, because what its tile or object is was only
/// guessed.
///
/// The cells go from left to right, wrapping around to the first. If there is no such cell, it returns `cursor`.
fn next_doubtful_cell(map: &RoleMap, cursor: IVec2) -> IVec2 {
    let cells = map.doubtful_cells();
    let next = cells.iter().find(|cell| cell.to_array() > cursor.to_array());
    next.or(cells.first()).copied().unwrap_or(cursor)
}

/// Returns the coloured lines for the top of the roles view, the screen that shows what each tile and object of a map
/// was read as. They give the most urgent thing to fix in the map, or the result of the background check if nothing
/// needs fixing. `overlay` is `None` if the map cannot be played yet.
fn status_lines(map: &RoleMap, editor: &LegendEditor, overlay: Option<&CheckOverlay>) -> Vec<(String, Color)> {
    if let Some(problem) = &editor.problem {
        return vec![(problem.headline(), BAD)];
    }
    match &map.defect {
        Some(MapDefect::NoGround) => return vec![(RolesStatus::NoGround.to_string(), WARNING)],
        Some(MapDefect::NoAir) => return vec![(RolesStatus::NoAir.to_string(), WARNING)],
        Some(MapDefect::Other(problem)) => return vec![(problem.headline(), BAD)],
        Some(MapDefect::NoGoal) | None => {}
    }
    if let Some(problem) = overlay.and_then(|overlay| overlay.file_error.as_ref()) {
        return vec![(problem.to_string(), BAD)];
    }

    let mut lines = Vec::new();
    if matches!(map.defect, Some(MapDefect::NoGoal)) {
        lines.push((RolesStatus::NoGoal.to_string(), WARNING));
    } else if let Some(status) = overlay.and_then(CheckOverlay::status) {
        lines.push((status.to_string(), status.color()));
    }
    if let Some(suggestion) = overlay.and_then(CheckOverlay::tuning_suggestion) {
        lines.push((suggestion.to_string(), Color::WHITE));
    }
    lines
}

/// Returns a line that names each key that does something in the roles view at the moment.
fn available_keys(map: &RoleMap, editor: &LegendEditor, is_playable: bool) -> String {
    let mut keys = vec!["[Enter] choose".to_owned()];
    if !map.doubtful_cells().is_empty() {
        keys.push("[Tab] next ?".into());
    }
    keys.push("[-] [+] zoom".into());
    if editor.can_undo() {
        keys.push(format!("[Z] undo in {}", map.legend_path.file_name().unwrap_or_default().display()));
    }
    keys.push(if is_playable { "[F4] play" } else { "[Esc] quit" }.into());
    keys.join("  ")
}
