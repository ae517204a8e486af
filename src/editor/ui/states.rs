//! The box in which the states of a kind are edited.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, RichText, TextBuffer, TextEdit, Ui};
use lucide_icons::Icon;

use super::fields::text_box_with;
use super::theme;
use crate::editor::session::Session;
use crate::engine::one_line;
use crate::format::editing::Stamp;
use crate::rules::{Given, Kind};

/// If the kind of `stamp` is a table, adds its states to be edited, and a button that gives this thing a copy of that kind.
pub fn show(ui: &mut Ui, stamp: &Stamp, session: &mut Session) {
    let Some(table) = session.project.level_kinds().get(stamp.kind).and_then(Kind::table) else { return };
    let states = Given::of(table).text("states", "").unwrap_or_default();
    theme::group_title(ui, &format!("States of every {}", stamp.kind.replace('_', " ")));
    let id = egui::Id::unique(("states", stamp.kind));
    // Text that has an error is kept here, with that error, until it is mended.
    let mut unfinished: Option<(String, String)> = ui.data(|data| data.get_temp(id.with("unfinished"))).flatten();
    let shown = unfinished.as_ref().map_or(&states, |(typed, _)| typed);
    if let Some(typed) = text_box_with(ui, id, "States", shown, |ui, typed| add_editor(ui, id, typed)) {
        unfinished = None;
        // An error takes back all that has been typed, or the table would be left as its last correct fragment.
        if let Err(problem) = session.try_edit(id, |project| project.set_states(stamp.kind, &typed)) {
            unfinished = Some((typed, problem.cause.to_string()));
        }
    }
    if let Some((_, error)) = &unfinished {
        ui.label(RichText::new(format!("Not changed yet: {}", one_line(error))).small().color(theme::BAD));
        unfinished = unfinished.filter(|_| !ui.button("Go back to the states in use").clicked());
    }
    ui.data_mut(|data| data.insert_temp(id.with("unfinished"), unfinished));
    let copy = ui.button(theme::with_icon(Icon::Copy, "Make it a new kind"));
    if copy.on_hover_text("Copy these states under a new name, so that changing them leaves the others alone").clicked()
    {
        let name = session.project.name_for_copy_of(stamp.kind);
        session.edit(None, |project| project.copy_kind(stamp.kind, &name));
        if let Some(kind) = session.project.level_kinds().get(&name) {
            session.change_selected_thing(None, &Stamp { kind: kind.name(), ..stamp.clone() });
        }
    }
    ui.add_space(4.0);
}

fn add_editor(ui: &mut Ui, id: egui::Id, states: &mut String) -> egui::Response {
    let mut lay_out = |ui: &Ui, states: &dyn TextBuffer, width: f32| {
        let mut job = highlighted(states.as_str());
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    ui.add(
        TextEdit::multiline(states).id(id).desired_rows(1).desired_width(ui.available_width()).layouter(&mut lay_out),
    )
}

/// Colours the names of states, and marks the one that begins each line so that it stands out among wrapped lines.
fn highlighted(states: &str) -> LayoutJob {
    let format = |color: Color32| TextFormat::simple(FontId::proportional(13.0), color);
    let mut job = LayoutJob::default();
    for line in states.split_inclusive('\n') {
        let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        let (name, clauses) = code.split_at(code.find(':').map_or(0, |colon| colon + 1));
        job.append(name, 0.0, TextFormat { background: theme::ACCENT, ..format(Color32::WHITE) });
        for clause in clauses.split_inclusive(',') {
            let (event, next_state) = clause.split_at(clause.find("->").unwrap_or(clause.len()));
            job.append(event, 0.0, format(theme::TEXT));
            job.append(next_state, 0.0, format(theme::INFO));
        }
        job.append(comment, 0.0, format(theme::WEAK_TEXT));
    }
    job.append("", 0.0, format(theme::TEXT));
    job
}
