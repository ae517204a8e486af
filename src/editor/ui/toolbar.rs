//! The bar along the top: files, undo, the tools, play and export.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Color32, Key, KeyboardShortcut, Modifiers, PopupCloseBehavior, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::open_dialog::OpenDialog;
use super::shortcuts::TOOL_KEYS;
use super::theme::{self, icon_button, with_icon};
use super::{LEFT_PANEL_WIDTH, Layout};
use crate::editor::session::Session;
use crate::editor::tools::{Tool, thing_at};
use crate::engine::one_line;

/// The tools get their names beside their icons in a window that is at least this wide.
const WIDTH_FOR_TOOL_NAMES: f32 = 1180.0;
/// The most keys and powers that are listed to start with.
const MAX_PICK_UPS: usize = 40;

pub fn show(ui: &mut Ui, layout: &mut Layout, session: &mut Session) {
    let shows_names = ui.available_width() >= WIDTH_FOR_TOOL_NAMES;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().interact_size.y = 28.0;
        show_file_buttons(ui, layout, session);
        ui.add_space((LEFT_PANEL_WIDTH - ui.cursor().min.x).max(8.0));
        ui.add_enabled_ui(!session.is_playing(), |ui| show_tools(ui, session, shows_names));
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            let can_run = session.project.problem().is_none();
            ui.add_enabled_ui(can_run, |ui| show_export_menu(ui, layout, session));
            let export =
                ui.add_enabled(can_run && !session.is_exporting, Button::new(with_icon(Icon::Globe, "Export")));
            if export.on_hover_text("Save, and write a web page that anyone can play").clicked() {
                session.export();
            }
            ui.add_space(6.0);
            ui.add_enabled_ui(can_run, |ui| show_play_buttons(ui, layout, session));
            ui.add_space(10.0);
            ui.add(egui::Label::new(RichText::new(session.project.title()).weak()).truncate());
        });
    });
}

fn show_file_buttons(ui: &mut Ui, layout: &mut Layout, session: &mut Session) {
    let context = ui.ctx().clone();
    let keys = |modifiers: Modifiers, key: Key| context.format_shortcut(&KeyboardShortcut::new(modifiers, key));
    if icon_button(ui, Icon::FolderOpen, "Open or create", &keys(Modifiers::COMMAND, Key::O), false).clicked() {
        layout.open_dialog = Some(OpenDialog::new(&session.project));
    }
    if session.is_in_browser {
        let download = ui.add(Button::new(with_icon(Icon::Download, "Download")).frame_when_inactive(false));
        if download
            .on_hover_text("Each change is kept in this browser at once. This gives you a copy as files.")
            .clicked()
        {
            session.download();
        }
    } else {
        let is_unsaved = session.project.workspace.has_unsaved_changes();
        let save = Button::new(with_icon(Icon::Save, "Save")).frame_when_inactive(is_unsaved);
        let save = ui.add(save).on_hover_text(format!("Save  ({})", keys(Modifiers::COMMAND, Key::S)));
        if is_unsaved {
            ui.painter().circle_filled(save.rect.right_top() + vec2(-3.0, 3.0), 4.0, theme::WARNING);
        }
        if save.clicked() {
            session.save();
        }
    }
    ui.add_space(10.0);
    let history = &session.project.history;
    let (can_undo, can_redo) = (history.can_undo(), history.can_redo());
    let undo_keys = keys(Modifiers::COMMAND, Key::Z);
    if ui.add_enabled_ui(can_undo, |ui| icon_button(ui, Icon::Undo2, "Undo", &undo_keys, false)).inner.clicked() {
        session.undo();
    }
    let redo_keys = keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    if ui.add_enabled_ui(can_redo, |ui| icon_button(ui, Icon::Redo2, "Redo", &redo_keys, false)).inner.clicked() {
        session.redo();
    }
}

/// Adds the menu of the ways out besides a web page.
fn show_export_menu(ui: &mut Ui, layout: &mut Layout, session: &mut Session) {
    let button = Button::new(Icon::ChevronDown.unicode().to_string());
    let (response, _) = MenuButton::from_button(button).ui(ui, |ui| {
        if session.is_in_browser && ui.button(with_icon(Icon::Link, "Link to this level")).clicked() {
            session.share_level();
        }
        if ui.add_enabled(!session.project.is_map(), Button::new(with_icon(Icon::Grid3x3, "Tiled map"))).clicked() {
            session.export_tiled_map();
        }
        if ui.button(with_icon(Icon::Ruler, "Moves for another engine")).clicked() {
            layout.move_sheet_tile = Some(super::move_sheet::DEFAULT_TILE);
        }
    });
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Other exports"));
}

fn show_tools(ui: &mut Ui, session: &mut Session, shows_names: bool) {
    for (tool, key) in TOOL_KEYS {
        let (icon, name) = match tool {
            Tool::Brush => (Icon::Brush, "Brush"),
            Tool::Rectangle => (Icon::Square, "Rectangle"),
            Tool::Fill => (Icon::PaintBucket, "Fill"),
            Tool::Eraser => (Icon::Eraser, "Eraser"),
            Tool::Select => (Icon::MousePointer2, "Select"),
            Tool::JumpArc => (Icon::Spline, "Jump arc"),
        };
        if session.project.is_map() && !matches!(tool, Tool::Select | Tool::JumpArc) {
            continue;
        }
        let is_in_hand = session.tools.tool == tool;
        let response = if shows_names {
            ui.add(Button::selectable(is_in_hand, with_icon(icon, name)))
                .on_hover_text(format!("{name}  ({})", key.name()))
        } else {
            icon_button(ui, icon, name, key.name(), is_in_hand)
        };
        if response.clicked() {
            session.tools.choose_tool(tool);
        }
    }
}

/// Adds, from right to left, the menu of how play begins and the button that begins it.
fn show_play_buttons(ui: &mut Ui, layout: &mut Layout, session: &mut Session) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let start_place = if layout.plays_from_pointer { "From the pointer" } else { "From the start" };
    let extras = if session.taken.is_empty() { "" } else { ", equipped" };
    let options = Button::new(format!("{start_place}{extras}  {}", Icon::ChevronDown.unicode()));
    MenuButton::from_button(options).config(config).ui(ui, |ui| show_play_options(ui, layout, session));

    let (icon, name, fill) =
        if session.is_playing() { (Icon::Pencil, "Edit", theme::ACCENT) } else { (Icon::Play, "Play", theme::PLAY) };
    let key = RichText::new("Tab").small().color(Color32::from_white_alpha(190));
    if ui.add(Button::new(with_icon(icon, name)).right_text(key).fill(fill).min_size(vec2(110.0, 28.0))).clicked() {
        layout.toggle_play(session, false);
    }
}

fn show_play_options(ui: &mut Ui, layout: &mut Layout, session: &mut Session) {
    ui.set_min_width(230.0);
    theme::group_title(ui, "Tab plays");
    ui.radio_value(&mut layout.plays_from_pointer, false, "from the start");
    ui.radio_value(&mut layout.plays_from_pointer, true, "from the pointer");
    ui.weak("Shift+Tab does the other.");
    theme::group_title(ui, "Begin with");
    let Some(level) = session.project.level() else { return };
    if level.pick_ups().next().is_none() {
        ui.weak("This level has no keys, switches or powers.");
    }
    for (kind, cell) in level.pick_ups().take(MAX_PICK_UPS) {
        let stamp = session.project.text().zip(thing_at(level, cell)).map(|(text, origin)| text.get(origin));
        let details = stamp.map(super::palette::describe_parameters).filter(|details| !details.is_empty());
        let details = details.map_or(String::new(), |details| format!(" ({})", one_line(&details)));
        let mut is_taken = session.taken.contains(&cell);
        if ui.checkbox(&mut is_taken, format!("the {kind}{details} at {cell}")).changed() {
            session.taken.retain(|&other| other != cell);
            if is_taken {
                session.taken.push(cell);
            }
        }
    }
}
