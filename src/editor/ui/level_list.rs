//! The panel of a game's worlds and levels, each level with its verdict.

use egui::{Align, AtomExt, Button, Id, Layout, RichText, Ui};
use lucide_icons::Icon;

use super::fields::text_box;
use super::level_settings::show_name_box;
use super::theme::{self, row_button, with_icon};
use crate::editor::analysis::LevelSummary;
use crate::editor::session::Session;
use crate::engine::one_line;
use crate::format::editing::LevelSlot;
use crate::format::{GameManifest, ListedLevel};
use crate::rules::Value;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some(game) = session.project.manifest().cloned() else { return show_lone_level(ui, session) };
    session.wishes.other_levels = true;
    theme::group_title(ui, "Game");
    let name_id = Id::unique("game name");
    if let Some(typed) = text_box(ui, name_id, "Game name", &game.outline.name, false) {
        session.edit(Some(name_id), |project| project.edit_game(|game| game.toml.set(&["name"], &Value::Text(typed))));
    }

    let open_index = session.project.level_index();
    let level_counts: Vec<usize> = game.levels.chunk_by(|one, next| one.world == next.world).map(<[_]>::len).collect();
    let mut levels = game.levels.iter().enumerate();
    for (world, &count) in level_counts.iter().enumerate() {
        ui.add_space(6.0);
        show_world_title(ui, &game, world, session);
        for (index, (index_in_game, listed)) in levels.by_ref().take(count).enumerate() {
            if Some(index_in_game) == open_index {
                show_open_level(ui, LevelSlot { world, index }, &level_counts, session);
            } else {
                show_other_level(ui, listed, session);
            }
        }
        let add =
            ui.add(Button::new(RichText::new(with_icon(Icon::Plus, "Add a level")).weak()).frame_when_inactive(false));
        if add.clicked() {
            session.edit(None, |project| project.add_level(world));
        }
    }
    ui.add_space(6.0);
    if ui.button(with_icon(Icon::Plus, "Add a world")).clicked() {
        session.edit(None, |project| project.add_world());
    }
}

fn show_lone_level(ui: &mut Ui, session: &mut Session) {
    let rooms = if session.project.is_map() { session.project.rooms().to_vec() } else { Vec::new() };
    for room in rooms.iter().filter(|_| rooms.len() > 1) {
        let name = one_line(room.room.as_deref().unwrap_or_default());
        if ui.selectable_label(room.room == session.project.name.room, name).clicked() {
            session.show_level(room);
        }
    }
    if session.project.problem().is_some() || rooms.len() > 1 {
        return;
    }
    ui.weak(format!(
        "{} stands alone. A game has many levels, a title screen, and moves that its levels share.",
        session.project.title()
    ));
    let label = if session.project.game_beside().is_some() { "Add it to this folder's game" } else { "Make it a game" };
    if ui.button(with_icon(Icon::Layers, label)).clicked() {
        session.edit(None, |project| project.put_in_game());
    }
}

fn show_world_title(ui: &mut Ui, game: &GameManifest, world: usize, session: &mut Session) {
    row_from_right(ui, |ui| {
        let can_move_down = world + 1 < game.outline.worlds.len();
        if ui
            .add_enabled_ui(can_move_down, |ui| row_button(ui, Icon::ChevronDown, "Move the world down"))
            .inner
            .clicked()
        {
            session.edit(None, |project| project.edit_game(|game| game.swap_worlds(world)));
        }
        if ui.add_enabled_ui(world > 0, |ui| row_button(ui, Icon::ChevronUp, "Move the world up")).inner.clicked() {
            session.edit(None, |project| project.edit_game(|game| game.swap_worlds(world - 1)));
        }
        let id = Id::unique(("world name", world));
        if let Some(typed) = text_box(ui, id, "World name", &game.outline.worlds[world].name, false) {
            session.edit(Some(id), |project| project.edit_game(|game| game.rename_world(world, &typed)));
        }
    });
}

/// Adds the row of the level that is open, in which it can be renamed, moved and taken off the list.
fn show_open_level(ui: &mut Ui, slot: LevelSlot, level_counts: &[usize], session: &mut Session) {
    // At the end of its world, a level moves into the next.
    let earlier = match (slot.index.checked_sub(1), slot.world.checked_sub(1)) {
        (Some(index), _) => Some(LevelSlot { index, ..slot }),
        (None, world) => world.map(|world| LevelSlot { world, index: level_counts[world] }),
    };
    let later = if slot.index + 1 < level_counts[slot.world] {
        Some(LevelSlot { index: slot.index + 1, ..slot })
    } else {
        (slot.world + 1 < level_counts.len()).then_some(LevelSlot { world: slot.world + 1, index: 0 })
    };
    let summary = session.results.own_summary();
    let name = session.project.level().map_or(session.project.title(), |level| level.spec().name.clone());
    egui::Frame::new().fill(theme::ACCENT.gamma_multiply(0.45)).corner_radius(5).inner_margin(3).show(ui, |ui| {
        row_from_right(ui, |ui| {
            if row_button(ui, Icon::X, "Take the level off the list, and keep its file").clicked() {
                session.edit(None, |project| project.edit_game(|game| game.remove_level(slot)));
            }
            for (icon, name, to) in
                [(Icon::ChevronDown, "Move the level down", later), (Icon::ChevronUp, "Move the level up", earlier)]
            {
                if ui.add_enabled_ui(to.is_some(), |ui| row_button(ui, icon, name)).inner.clicked()
                    && let Some(to) = to
                {
                    session.edit(None, |project| project.edit_game(|game| game.move_level(slot, to)));
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(5.0);
                let (icon, meaning) = verdict_icon(summary.as_ref());
                ui.label(icon).on_hover_text(meaning);
                ui.add_space(4.0);
                show_name_box(ui, &name, session);
            });
        });
    });
}

fn show_other_level(ui: &mut Ui, listed: &ListedLevel, session: &mut Session) {
    let summary = session.results.other_levels.get(&listed.key);
    let name = one_line(summary.map_or(&listed.key, |summary| &summary.name));
    let (icon, meaning) = verdict_icon(summary);
    let button =
        Button::new((icon, name.as_str().atom_shrink(true), egui::Atom::grow())).frame_when_inactive(false).truncate();
    let response = ui.add_sized([ui.available_width(), 24.0], button);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name}: {meaning}")));
    if response.on_hover_text(meaning).clicked() {
        session.show_level(&listed.name);
    }
}

fn verdict_icon(summary: Option<&LevelSummary>) -> (RichText, String) {
    let (icon, color, meaning) = match summary.map(|summary| &summary.can_be_won) {
        None => (Icon::Ellipsis, theme::WEAK_TEXT, "being checked".into()),
        Some(Ok(Some(true))) => (Icon::CircleCheck, theme::GOOD, "can be won".into()),
        Some(Ok(Some(false))) => (Icon::CircleX, theme::BAD, "can't be won".into()),
        Some(Ok(None)) => {
            (Icon::CircleQuestionMark, theme::WARNING, "no win was found, and no proof that there is none".into())
        }
        Some(Err(problem)) => (Icon::TriangleAlert, theme::BAD, problem.headline()),
    };
    (RichText::new(icon.unicode()).color(color), meaning)
}

/// Adds a row whose widgets are added from right to left, so that the last can take the width that is left.
fn row_from_right(ui: &mut Ui, add_widgets: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.with_layout(Layout::right_to_left(Align::Center), add_widgets);
    });
}
