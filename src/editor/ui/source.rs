//! The text of a file, in place of the level. It is shown when the file has an error, and whenever the designer asks.

use egui::{Event, FontId, Id, Key, RichText, ScrollArea, TextEdit, Ui};
use lucide_icons::Icon;

use super::theme::{self, with_icon};
use crate::editor::session::Session;
use crate::engine::{one_line, printable};
use crate::format::is_map_file;

/// A longer file isn't shown, since laying it out would be slow.
const MAX_BYTES: usize = 256 << 10;

pub fn show(ui: &mut Ui, shows_source: &mut bool, session: &mut Session) {
    let project = &mut session.project;
    let problem = project.problem().cloned();
    ui.horizontal(|ui| {
        if ui.add_enabled(problem.is_none(), egui::Button::new(with_icon(Icon::Brush, "Back to the level"))).clicked() {
            *shows_source = false;
        }
        if problem.is_some() {
            ui.weak("Correct the error here or in another program. The file changes only if you save.");
        }
    });
    // The error has a place of a fixed height, so that the text doesn't move as it comes and goes.
    ui.allocate_ui(egui::vec2(ui.available_width(), 90.0), |ui| {
        ScrollArea::vertical().id_salt("error").auto_shrink(false).show(ui, |ui| match &problem {
            Some(problem) => ui.label(RichText::new(printable(&problem.to_string())).monospace().color(theme::BAD)),
            None => ui.colored_label(theme::GOOD, with_icon(Icon::CircleCheck, "The text has no errors.")),
        });
    });

    let own_file = if project.is_map() { project.legend_file() } else { Some(project.name.path.clone()) };
    let editable = [own_file.clone(), project.legend_file(), project.shared_file()];
    let faulty_file = problem.as_ref().and_then(|problem| problem.place.as_ref()).map(|place| &place.source().path);
    let is_faulty = |path: &std::path::PathBuf| {
        faulty_file.is_some_and(|faulty| project.workspace.identity_of(faulty) == project.workspace.identity_of(path))
    };
    let path = editable.into_iter().flatten().find(is_faulty).or(own_file).filter(|path| !is_map_file(path));
    let Some((path, file)) = path.and_then(|path| project.workspace.read(&path).ok().map(|file| (path, file))) else {
        return;
    };
    if file.text().len() > MAX_BYTES {
        return;
    }

    ui.weak(one_line(&path.display().to_string()));
    let mut text = file.text().to_owned();
    let id = Id::unique(("source", &path));
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let mut without_wrapping = |ui: &Ui, text: &dyn egui::TextBuffer, _width: f32| {
            ui.painter().layout_no_wrap(text.as_str().into(), FontId::monospace(13.0), theme::TEXT)
        };
        let edit = TextEdit::multiline(&mut text).id(id).desired_width(f32::INFINITY).layouter(&mut without_wrapping);
        let response = ui.add(edit.background_color(theme::PANEL));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Text of the file"));
        if response.changed() {
            // The text stays on show once its error has gone, since the designer may not have finished typing.
            *shows_source = true;
            let begins_step =
                |event: &Event| matches!(event, Event::Paste(_) | Event::Cut | Event::Key { key: Key::Enter, .. });
            if ui.input(|input| input.events.iter().any(begins_step)) {
                session.project.end_gesture();
            }
            session.change_project(None, |project| project.retype(id, &path, &text));
        }
    });
}
