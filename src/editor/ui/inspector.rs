//! The panel of the selected thing's parameters.

use std::collections::BTreeSet;

use egui::{Align, Layout, RichText, Ui};
use lucide_icons::Icon;

use super::fields::Field;
use super::theme::{self, display_name};
use crate::editor::session::Session;
use crate::engine::one_line;
use crate::rules::{Level, Value};

/// The parameter by which kinds join keys and switches to what they open.
const TAG: &str = "tag";
/// Tags that are always on offer. Things that have one of these are drawn in its colour.
const COLOR_TAGS: [&str; 3] = ["blue", "green", "red"];

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (Some((cell, stamp)), Some(text)) = (session.selected_thing(), session.project.text()) else {
        ui.weak("Click a door, a platform, an enemy or any other thing that has parameters, to set them here.");
        return;
    };
    let stamp = stamp.clone();
    let alike: usize = text.stamps().filter(|&(other, _)| *other == stamp).map(|(_, count)| count).sum();
    ui.set_width(ui.available_width() - 10.0);
    ui.horizontal(|ui| {
        ui.heading(display_name(stamp.kind));
        ui.weak(format!("at {cell}"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if theme::row_button(ui, Icon::Trash2, "Delete").clicked() {
                session.delete_selection();
            }
            if theme::row_button(ui, Icon::Pipette, "Paint more like it").clicked() {
                session.pick_stamp(cell);
            }
        });
    });
    ui.label(RichText::new(super::palette::description_of(&stamp, session.project.level_kinds())).small().weak());
    if alike > 1 {
        ui.checkbox(&mut session.tools.changes_all_alike, format!("Change all {alike} that are like it"));
    }

    super::states::show(ui, &stamp, session);
    for info in session.project.level_kinds().parameter_table(stamp.kind).unwrap_or_default() {
        let field = Field::show(ui, &info, stamp.parameters.get(&info.name), None);
        let mut change = field.change;
        if info.name == TAG
            && let Some(level) = session.project.level()
        {
            change = change.or(show_tag_choices(ui, level, stamp.parameters.get(TAG)));
            let joined = super::canvas::joined_things(level, cell);
            let names: Vec<String> =
                joined.iter().take(4).map(|(kind, cell)| format!("the {kind} at {cell}")).collect();
            let more = if joined.len() > names.len() { ", and more" } else { "" };
            let summary = if names.is_empty() {
                "Joined to nothing.".into()
            } else {
                format!("Joined to {}{more}.", names.join(", "))
            };
            ui.label(RichText::new(summary).small().weak());
        }
        if let Some(value) = change {
            session.change_selected_thing(Some(field.id), &stamp.clone().with(&info.name, value));
        }
    }
}

/// Adds a button for each tag that the level has or might use. Returns the parameter's new value if one was clicked.
fn show_tag_choices(ui: &mut Ui, level: &Level, current: Option<&Value>) -> Option<Option<Value>> {
    let used = level.parts().iter().flat_map(|part| part.tag.iter().chain(&part.declared.needs_tag));
    let tags: BTreeSet<&str> = used.map(String::as_str).chain(COLOR_TAGS).filter(|tag| !tag.is_empty()).collect();
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for tag in tags {
            let is_current = matches!(current, Some(Value::Text(text)) if text.to_lowercase() == tag);
            if ui.add(egui::Button::new(one_line(tag)).small().selected(is_current)).clicked() {
                chosen = Some((!is_current).then(|| Value::Text(tag.into())));
            }
        }
    });
    chosen
}
