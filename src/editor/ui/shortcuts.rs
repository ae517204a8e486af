//! The keys that work anywhere in the editor.

use egui::{Context, Event, Key, Modifiers};

use super::Layout;
use super::open_dialog::OpenDialog;
use crate::editor::session::Session;
use crate::editor::tools::Tool;

/// Each tool with its key.
pub const TOOL_KEYS: [(Tool, Key); 6] = [
    (Tool::Brush, Key::B),
    (Tool::Rectangle, Key::R),
    (Tool::Fill, Key::F),
    (Tool::Eraser, Key::E),
    (Tool::Select, Key::S),
    (Tool::JumpArc, Key::J),
];

/// Carries out each shortcut among `events`, and removes it. While a level is in play, the panels get no keys at all.
pub fn take_and_handle(events: &mut Vec<Event>, context: &Context, layout: &mut Layout, session: &mut Session) {
    if layout.open_dialog.is_some() || layout.move_sheet_tile.is_some() {
        return;
    }
    let is_typing = context.text_edit_focused();
    events.retain(|event| {
        let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return true };
        let is_handled = if key == Key::Tab && !modifiers.alt {
            if !repeat {
                context.memory_mut(|memory| memory.stop_text_input());
                layout.toggle_play(session, layout.plays_from_pointer != modifiers.shift);
            }
            true
        } else if modifiers.command && (key == Key::S || !is_typing) {
            handle_command(key, modifiers, layout, session)
        } else if is_typing || context.any_popup_open() {
            false
        } else if session.is_playing() {
            if key == Key::Escape {
                session.stop_playing();
            }
            true
        } else {
            handle_plain_key(key, layout, session)
        };
        !is_handled
    });
}

/// Handles `key` with Ctrl held, or Cmd on a Mac. Returns whether it is a shortcut.
fn handle_command(key: Key, modifiers: Modifiers, layout: &mut Layout, session: &mut Session) -> bool {
    match key {
        Key::Z if modifiers.shift => session.redo(),
        Key::Z => session.undo(),
        Key::Y => session.redo(),
        Key::S => session.save(),
        Key::O => layout.open_dialog = Some(OpenDialog::new(&session.project)),
        _ if session.is_playing() => return false,
        Key::A => session.select_all(),
        Key::C => session.copy_selection(),
        Key::X => {
            session.copy_selection();
            session.delete_selection();
        }
        Key::V => session.begin_paste(),
        _ => return false,
    }
    true
}

fn handle_plain_key(key: Key, layout: &mut Layout, session: &mut Session) -> bool {
    if let Some(&(tool, _)) = TOOL_KEYS.iter().find(|&&(_, tool_key)| tool_key == key) {
        session.tools.choose_tool(tool);
        return true;
    }
    let canvas = &mut layout.canvas;
    match key {
        Key::Delete | Key::Backspace => session.delete_selection(),
        Key::Escape => {
            session.tools.is_pasting = false;
            session.tools.selection = None;
            session.demo = None;
            session.is_playing_back = false;
        }
        Key::Num0 | Key::Home => canvas.camera.show_whole_level(),
        Key::Plus | Key::Equals => canvas.camera.zoom_by_steps(1.0),
        Key::Minus => canvas.camera.zoom_by_steps(-1.0),
        Key::F1 => session.toggle_route(),
        Key::F2 => canvas.toggle_reach(session),
        Key::F4 => canvas.hides_roles = !canvas.hides_roles,
        Key::F6 => {
            let next = session.demo.as_ref().and_then(|demo| demo.finding).map_or(0, |index| index + 1);
            super::findings::go_to(next % session.results.findings().len().max(1), canvas, session);
        }
        _ => return false,
    }
    true
}
