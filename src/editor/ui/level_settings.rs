//! The panel of the level's own settings: its name, size and colours, and what a win must use.

use egui::{DragValue, Id, Role, Ui, WidgetInfo};
use glam::{IVec2, ivec2};
use lucide_icons::Icon;

use super::fields::text_box;
use super::theme::{self, with_icon};
use crate::check::playtest::possible_needs;
use crate::editor::project::Scope;
use crate::editor::session::Session;
use crate::engine::one_line;
use crate::format::editing::Margins;
use crate::rules::{Level, Palette, Value};

/// The most cells along a side that can be typed here.
const MAX_SIDE: i32 = 4_000;

pub fn show(ui: &mut Ui, shows_source: &mut bool, session: &mut Session) {
    let Some(level) = session.project.level().cloned() else { return };
    theme::group_title(ui, "Name");
    show_name_box(ui, &level.spec().name, session);
    if let Some(size) = session.project.text().map(|text| text.size()) {
        theme::group_title(ui, "Size");
        show_size(ui, size, session);
    }

    theme::group_title(ui, "Colours");
    let mut palettes: Vec<String> = Palette::ALL.iter().map(|palette| palette.name.into()).collect();
    palettes.extend(session.project.setting_sources().iter().flat_map(|source| source.keys_of(&["palettes"])));
    show_choices(ui, "palette", &palettes, session);
    let mut is_dark = level.spec().look.dark;
    if ui.checkbox(&mut is_dark, "Dark, with light only near the player").changed() {
        session.edit(None, |project| project.set_setting(Scope::Level, &["dark"], Some(&Value::Flag(is_dark))));
    }
    theme::group_title(ui, "Bottom edge");
    show_choices(ui, "bottom", &["pit".into(), "floor".into()], session);
    theme::group_title(ui, "The goal needs");
    show_choices(ui, "goal_needs", &["nothing".into(), "key".into(), "coins".into()], session);
    show_needs(ui, &level, session);

    ui.add_space(8.0);
    ui.toggle_value(shows_source, with_icon(Icon::FileText, "Edit as text"));
}

/// Adds a box in which the open level can be renamed. Its file keeps its name, and so players keep their progress.
pub fn show_name_box(ui: &mut Ui, name: &str, session: &mut Session) {
    let id = ui.scope_id().with("level name");
    if let Some(typed) = text_box(ui, id, "Level name", name, false) {
        session.edit(Some(id), |project| project.set_setting(Scope::Level, &["name"], Some(&Value::Text(typed))));
    }
}

/// Adds the width and the height. The level grows to the right and upward, so that its ground stays at the bottom.
fn show_size(ui: &mut Ui, size: IVec2, session: &mut Session) {
    let mut typed = size.to_array();
    ui.horizontal(|ui| {
        for (cells, name) in typed.iter_mut().zip(["wide", "high"]) {
            let number =
                DragValue::new(cells).range(1..=MAX_SIDE).clamp_existing_to_range(false).update_while_editing(false);
            ui.add(number.speed(0.2).suffix(format!(" {name}")))
                .widget_info(|| WidgetInfo::labeled(Role::SpinButton, true, format!("Cells {name}")));
        }
    });
    ui.label(egui::RichText::new("Or drag a handle at an edge of the level.").small().weak());
    if typed != size.to_array() {
        session.edit(Some(Id::unique("size")), |project| {
            let growth = IVec2::from(typed) - project.text_in_edit()?.size();
            project.resize(Margins { before: ivec2(0, growth.y), after: ivec2(growth.x, 0) })
        });
    }
}

/// Adds a button for each of the `choices` of the setting `key`, of which the first is its default.
fn show_choices(ui: &mut Ui, key: &str, choices: &[String], session: &mut Session) {
    let current = match session.project.setting(&[key]) {
        Some(Value::Text(text)) => text,
        _ => choices[0].clone(),
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for choice in choices {
            if ui.add(egui::Button::new(one_line(choice)).selected(choice.eq_ignore_ascii_case(&current))).clicked() {
                session.edit(None, |project| {
                    project.set_setting(Scope::Level, &[key], Some(&Value::Text(choice.clone())))
                });
            }
        }
    });
}

/// Adds a check box for each thing that a win could be required to use, and for each warning that is marked as meant.
fn show_needs(ui: &mut Ui, level: &Level, session: &mut Session) {
    let spec = level.spec();
    let lists = [
        ("needs", "Every win must use", possible_needs(level), &spec.needs),
        ("optional", "Meant, so not reported", Vec::new(), &spec.optional),
    ];
    for (key, title, mut names, listed) in lists {
        let is_listed = |name: &str| listed.iter().any(|aid| aid.name.eq_ignore_ascii_case(name));
        for aid in listed {
            if !names.iter().any(|name| name.eq_ignore_ascii_case(&aid.name)) {
                names.push(aid.name.clone());
            }
        }
        if !names.is_empty() {
            theme::group_title(ui, title);
        }
        for name in names {
            let mut is_checked = is_listed(&name);
            if ui.checkbox(&mut is_checked, one_line(&name)).changed() {
                session.edit(None, |project| project.set_listed(key, &name, is_checked));
            }
        }
    }
}
