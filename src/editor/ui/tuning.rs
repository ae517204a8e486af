//! The panel of the player's moves: a slider for each setting of `[tuning]`, and the ready tunings.

use std::sync::Arc;

use egui::{Frame, Id, Panel, RichText, ScrollArea, Ui};

use super::fields::{Field, Probes};
use super::sliders;
use super::theme::{self, display_name};
use crate::editor::project::Scope;
use crate::editor::session::Session;
use crate::format::built_in_levels;
use crate::format::editing::LevelText;
use crate::rules::{Kinds, ParameterInfo, TuningSpec, Value};

/// Each ready tuning, by the built-in level that has it, with what it feels like. The default has no level.
const PRESETS: [(&str, &str); 4] = [
    ("default", "boxhop's own moves"),
    ("heavy", "Slow to start and stop, with a high jump and a fast fall, like Super Mario Bros."),
    ("floaty", "A long, high jump and a wall jump, like Super Metroid"),
    ("tight", "Quick and exact, with a wall jump and a dash in eight directions, like Celeste"),
];
const HELP_HEIGHT: f32 = 96.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some(level) = session.project.level().cloned() else { return };
    if session.project.shared_file().is_some() {
        let all = if session.project.game_file.is_some() { "Whole game" } else { "Tileset's maps" };
        theme::tabs(ui, &mut session.scope, &[(Scope::Level, "This level"), (Scope::Game, all)]);
    }
    show_presets(ui, &level.spec().tuning, session);

    let shows_needs = !level.spec().needs.is_empty();
    let help_id = ui.scope_id().with("help");
    let help_panel = Panel::bottom("tuning help").exact_size(HELP_HEIGHT).resizable(false).frame(Frame::new());
    help_panel.show(ui, |ui| show_help(ui, ui.data(|data| data.get_temp(help_id)).flatten(), shows_needs));

    let mut help: Option<(&'static str, String)> = None;
    let mut change = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_width(ui.available_width() - 10.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        let Session { project, results, wishes, .. } = session;
        for group in project.loaded.settings.chunk_by(|one, next| one.group == next.group) {
            theme::group_title(ui, group[0].group);
            for info in group {
                let given = level.spec().tuning.typed.get(&info.name).map(|typed| &typed.value);
                let probe_at = |value: &Value| results.probe(&info.name, value);
                let field = Field::show(ui, info, given, Some(Probes { at: &probe_at, shows_needs }));
                if field.is_pointed_at {
                    wishes.focused_setting = Some(info.name.clone());
                    help = Some((
                        info.help,
                        field.summary.map(|summary| summary.describe(shows_needs)).unwrap_or_default(),
                    ));
                }
                if !field.choices.is_empty() {
                    wishes.ranges.push((info.name.clone(), field.choices));
                }
                change = change.take().or(field.change.map(|value| (field.id, info.name.clone(), value)));
            }
        }
    });
    session.wishes.is_pointing_at_setting = help.is_some();
    if ui.data(|data| data.get_temp(help_id)) != Some(help.clone()) {
        ui.data_mut(|data| data.insert_temp(help_id, help));
        ui.ctx().request_repaint();
    }
    if let Some((id, name, value)) = change {
        session.retune(Some(id), &name, value);
    }
}

/// Shows the help of the setting that the pointer is on, with its ranges in words, or else a key to the colours.
fn show_help(ui: &mut Ui, help: Option<(&str, String)>, shows_needs: bool) {
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 0.0;
    if let Some((help, ranges)) = help {
        ui.label(RichText::new(help).small());
        ui.label(RichText::new(ranges).small().weak());
        return;
    }
    let mut key = vec![(sliders::WON, "this level can be won"), (sliders::LOST, "proved impossible")];
    if shows_needs {
        key.extend([
            (theme::INFO, "its needs are proved to hold"),
            (theme::WARNING, "something that it needs can be skipped"),
        ]);
    }
    for (color, meaning) in key.into_iter().map(|(color, meaning)| (Some(color), meaning)).chain([(None, "not known")])
    {
        ui.horizontal(|ui| {
            let (space, _) = ui.allocate_exact_size(egui::vec2(22.0, 14.0), egui::Sense::hover());
            let swatch = space.shrink2(egui::vec2(0.0, 5.0));
            match color {
                Some(color) => _ = ui.painter().rect_filled(swatch, 0.0, color),
                None => ui.painter().extend(egui::Shape::dotted_line(
                    &[swatch.left_center(), swatch.right_center()],
                    theme::WEAK_TEXT,
                    5.0,
                    1.2,
                )),
            }
            ui.label(RichText::new(meaning).small().weak());
        });
    }
}

/// The value that a ready tuning gives to one setting.
struct PresetValue {
    setting: String,
    value: Option<Value>,
    /// Whether the tuning leaves the setting out, so that `value` is only its default.
    is_default: bool,
}

/// Adds a button for each ready tuning. The one that the level has is lit.
fn show_presets(ui: &mut Ui, tuning: &TuningSpec, session: &mut Session) {
    let differs = |wanted: &&PresetValue| match tuning.typed.get(&wanted.setting) {
        Some(typed) => Some(&typed.value) != wanted.value.as_ref(),
        None => !wanted.is_default,
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() + 3.0) / PRESETS.len() as f32 - 3.0;
        for (name, feel) in PRESETS {
            let read = || Arc::new(read_preset(name, &session.project.kinds));
            let values =
                ui.data_mut(|data| data.get_temp_mut_or_insert_with(Id::unique(("preset", name)), read).clone());
            let changes: Vec<&PresetValue> = values.iter().filter(differs).collect();
            let button = egui::Button::new(display_name(name)).selected(changes.is_empty());
            if ui.add_sized([width, 24.0], button).on_hover_text(feel).clicked() {
                let scope = session.scope;
                session.edit(None, |project| {
                    for PresetValue { setting, value, .. } in changes {
                        project.set_setting(scope, &["tuning", setting], value.as_ref())?;
                    }
                    Ok(())
                });
            }
        }
    });
}

/// Lists the value of every setting but the player's size, health and attack in the built-in level `name`. With no such level, each has its
/// default.
fn read_preset(name: &str, kinds: &Kinds) -> Vec<PresetValue> {
    let text = built_in_levels().iter().find(|&&(known, _)| known == name).map_or("", |&(_, text)| text);
    let preset = LevelText::settings_of(text).unwrap_or_default();
    let mut tuning = TuningSpec::default();
    for setting in preset.keys_of(&["tuning"]) {
        tuning.set(&setting, preset.get(&["tuning", &setting]).unwrap_or(Value::Flag(false)));
    }
    let is_about_feel = |info: &ParameterInfo| info.name != "body" && info.group != "combat";
    let to_value = |info: ParameterInfo| {
        let given = preset.get(&["tuning", &info.name]);
        PresetValue { is_default: given.is_none(), value: given.or(info.default), setting: info.name }
    };
    kinds.setting_table(&tuning).into_iter().filter(is_about_feel).map(to_value).collect()
}
