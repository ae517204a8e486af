//! The line under the level, which says what the tool in hand does or what has just happened, and the bar that asks about
//! a conflict.

use egui::text::LayoutJob;
use egui::{Align, FontId, Frame, Label, Layout, Margin, Panel, RichText, Ui};
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::theme::{self, with_icon};
use crate::editor::Request;
use crate::editor::notice::Notice;
use crate::editor::project::Resolution;
use crate::editor::session::Session;
use crate::editor::tools::Tool;
use crate::engine::one_line;
use crate::format::saves::Action;
use crate::rules::{Status, ValueType};

/// The line has room for two lines of small text. It never grows, since that would move the level under the pointer.
const HEIGHT: f32 = 38.0;

pub fn show(ui: &mut Ui, canvas: &Canvas, session: &mut Session) {
    let frame = Frame::new().fill(theme::BACKDROP).inner_margin(Margin::symmetric(10, 2));
    Panel::bottom("status").exact_size(HEIGHT).resizable(false).show_separator_line(false).frame(frame).show(
        ui,
        |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (text, color) = match session.notice.clone() {
                    Some((notice, _)) => {
                        show_notice_buttons(ui, &notice, session);
                        (notice.to_string(), color_of(&notice))
                    }
                    None if session.is_playing() => {
                        let (icon, verdict, color) = super::findings::short_verdict(session);
                        ui.label(RichText::new(with_icon(icon, &verdict)).color(color));
                        (hint_in_play(session), theme::WEAK_TEXT)
                    }
                    None => {
                        if let Some(position) = canvas.pointer.filter(|&tiles| canvas.camera.is_in_level(tiles)) {
                            ui.weak(position.floor().as_ivec2().to_string());
                        }
                        (hint_for_tool(session), theme::WEAK_TEXT)
                    }
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let mut job = LayoutJob::simple(text, FontId::proportional(13.0), color, ui.available_width());
                    job.wrap.max_rows = 2;
                    // A label that is cut short shows its whole text when it is pointed at.
                    ui.add(Label::new(ui.painter().layout_job(job)));
                });
            });
        },
    );
}

fn color_of(notice: &Notice) -> egui::Color32 {
    match notice {
        Notice::Failed(_) => theme::BAD,
        Notice::Saved(_) | Notice::MapExported(_) => theme::GOOD,
        Notice::Exported { notes, .. } if notes.is_empty() => theme::GOOD,
        Notice::Exported { .. } | Notice::Restored | Notice::MapIsNotPainted => theme::WARNING,
        Notice::TakenIn(_)
        | Notice::KeptAsCopy(_)
        | Notice::Exporting(_)
        | Notice::UsedAsBackdrop(_)
        | Notice::Deleted(_) => theme::INFO,
    }
}

fn show_notice_buttons(ui: &mut Ui, notice: &Notice, session: &mut Session) {
    if notice.lifetime().is_some() {
        ui.ctx().request_repaint_after_secs(0.5);
    } else if theme::row_button(ui, Icon::X, "Close this message").clicked() {
        session.notice = None;
    }
    if let Notice::Exported { page, is_download, .. } = notice
        && ui.button(with_icon(Icon::ExternalLink, if *is_download { "Try it" } else { "Open in browser" })).clicked()
    {
        session.requests.push(Request::ShowPage(page.clone()));
    }
}

fn hint_in_play(session: &Session) -> String {
    let key = |action: Action| session.player.key_name(action);
    match session.player.state() {
        Some(state) if state.status() == Status::Won => {
            format!("You won! Tab edits, and {} plays again.", key(Action::Restart))
        }
        _ => {
            let buttons = session.player.state().map(|state| state.ability_buttons()).unwrap_or_default();
            let mut extras = String::new();
            for (action, verb) in [(Action::Dash, "dashes"), (Action::A, "attacks")] {
                if buttons.has(action.button()) {
                    extras += &format!(" {} {verb},", key(action));
                }
            }
            format!(
                "{} and {} run, {} jumps,{extras} {} rewinds, {} restarts. Tab edits.",
                key(Action::Left),
                key(Action::Right),
                key(Action::Jump),
                key(Action::Rewind),
                key(Action::Restart)
            )
        }
    }
}

fn hint_for_tool(session: &Session) -> String {
    let tools = &session.tools;
    let kind = tools.stamp.kind;
    let table = session.project.level_kinds().parameter_table(kind).unwrap_or_default();
    let has = |wanted: ValueType| table.iter().any(|row| row.value_type == wanted);
    let hint = match tools.tool {
        _ if session.project.level().is_none() && !session.project.is_map() => "",
        _ if tools.is_pasting => "Click to put the copy down, or press Esc.",
        Tool::JumpArc => {
            "Point at a ledge to see a jump from it. Click to keep it on show, or right-click to clear it."
        }
        _ if let Some(role) = tools.role_to_place => {
            &format!("Click where the {role} is. The wheel zooms, and a middle drag pans.")
        }
        Tool::Brush if session.project.is_map() => &format!("Click where the {kind} should be."),
        _ if session.project.is_map() => {
            "Click a tile or an object to say what it is. The wheel zooms, and a middle drag pans."
        }
        Tool::Brush if tools.stamp.is_slope() => {
            "Click to add a slope, and again to turn it round. Drag diagonally for a ramp."
        }
        Tool::Brush if has(ValueType::Offset) => &format!("Press where the {kind} starts, and drag to where it goes."),
        Tool::Brush if has(ValueType::Size) && !session.project.has_table(kind) => {
            &format!("Click to place the {kind}, or drag to give it a size.")
        }
        Tool::Brush => "Drag to paint, and right-drag to erase. The wheel zooms, and Space with a drag pans.",
        Tool::Rectangle => "Drag to fill a rectangle, and right-drag to clear one.",
        Tool::Fill => "Click to fill an area, and right-click to clear one.",
        Tool::Eraser => "Drag to erase.",
        Tool::Select => "Drag round an area, or click a thing. Then drag it, or copy, cut, paste or delete it.",
    };
    hint.into()
}

/// If a file has been changed both here and by another program, adds a bar that asks which version to keep.
pub fn show_conflict(ui: &mut Ui, session: &mut Session) {
    let Some(path) = session.project.workspace.conflict().cloned() else { return };
    let frame = theme::panel_frame().fill(egui::Color32::from_rgb(0x55, 0x3d, 0x10));
    Panel::top("conflict").frame(frame).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            let name = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
            ui.label(with_icon(
                Icon::TriangleAlert,
                &format!("Another program has saved {name}, and you have changed it here too."),
            ));
            let choices = [
                (Resolution::Mine, "Save mine over it", "The other program's changes are lost."),
                (Resolution::Theirs, "Take theirs", "Undo brings your version back."),
                (Resolution::Both, "Keep both", "Your version is saved as a copy beside it."),
            ];
            for (resolution, label, effect) in choices {
                if ui.button(label).on_hover_text(effect).clicked() {
                    session.resolve_conflict(&path, resolution);
                }
            }
        });
    });
}
