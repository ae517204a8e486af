//! What each tile and object of a Tiled or LDtk map is taken to be, such as ground or a coin, and how to correct it.

use egui::{Button, Color32, RichText, Ui};
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::theme::{self, with_icon};
use crate::editor::session::Session;
use crate::editor::tools::{CellRect, Tool};
use crate::engine::one_line;
use crate::format::edits::LegendEdit;
use crate::format::{MapDefect, PieceId, PieceRole, RoleMap};

/// The roles that have a colour of their own, as `0xRRGGBB`. All others share [`OTHER_ROLES`].
const ROLE_COLORS: [(&str, u32); 10] = [
    ("solid", 0x4c9cff),
    ("slope", 0x8c8cff),
    ("oneway", 0x40e8d0),
    ("spikes", 0xff4848),
    ("ladder", 0xe0a868),
    ("water", 0x78c8f0),
    ("start", 0xffffff),
    ("goal", 0x70ff70),
    ("coin", 0xffd54a),
    ("walker", 0xff9040),
];
const OTHER_ROLES: u32 = 0xc8a0ff;
/// The colour of a piece whose role is only a guess that could change the verdict.
const IN_DOUBT: u32 = 0xff70f0;
/// The most groups that are offered for one cell.
const MAX_GROUPS: usize = 9;

fn rgb(hex: u32) -> Color32 {
    theme::to_ui_color(crate::engine::Color::hex(hex))
}

/// Returns the colour that marks a piece with this role, or `None` if it has no effect on play.
pub fn color_of(PieceRole { role, is_in_doubt }: PieceRole) -> Option<Color32> {
    match role {
        _ if is_in_doubt => Some(rgb(IN_DOUBT)),
        "empty" | "decor" => None,
        _ => Some(rgb(ROLE_COLORS.iter().find(|&&(name, _)| name == role).map_or(OTHER_ROLES, |&(_, hex)| hex))),
    }
}

/// Adds what the left panel shows for a map: what is missing, the pieces in doubt, and a key to the colours.
pub fn show_summary(ui: &mut Ui, canvas: &mut Canvas, session: &mut Session) {
    let Some(map) = session.project.roles() else { return };
    theme::group_title(ui, "Roles");
    let advice = match map.defect {
        Some(MapDefect::NoGround) => "No ground was found. Click on some, and choose solid.",
        Some(MapDefect::NoAir) => "Every cell is solid. Click on the sky, and choose decor.",
        Some(MapDefect::NoGoal) => "No goal was found. Choose Goal above, and click where the level ends.",
        Some(MapDefect::Other(_)) | None => {
            "Click a tile or an object to say what it is. That goes in a legend file. The map itself is never changed."
        }
    };
    ui.label(RichText::new(advice).color(if map.defect.is_some() { theme::WARNING } else { theme::WEAK_TEXT }));
    let mut shows_roles = !canvas.hides_roles;
    ui.checkbox(&mut shows_roles, "Tint by role  (F4)");
    canvas.hides_roles = !shows_roles;
    ui.horizontal_wrapped(|ui| {
        for (name, hex) in ROLE_COLORS.into_iter().chain([("other", OTHER_ROLES), ("in doubt", IN_DOUBT)]) {
            ui.label(RichText::new(name.replace(' ', "\u{a0}")).small().color(rgb(hex)));
        }
    });

    let sky = session.project.sky_above_map();
    let doubtful = map.doubtful_cells();
    if !doubtful.is_empty()
        && ui.button(with_icon(Icon::CircleQuestionMark, &format!("Next in doubt, of {}", doubtful.len()))).clicked()
    {
        let after = session.tools.selected_cell().map(|cell| (cell - sky).to_array());
        let cell = doubtful.iter().find(|cell| Some(cell.to_array()) > after).unwrap_or(&doubtful[0]) + sky;
        session.tools.choose_tool(Tool::Select);
        session.tools.selection = Some(CellRect::of_cell(cell));
        canvas.camera.bring_into_view(cell.as_vec2() + 0.5);
    }
}

/// Some pieces of a map that one legend key selects.
#[derive(Clone)]
struct Group {
    /// The piece in the picked cell that belongs to it.
    piece: PieceId,
    key: String,
    label: String,
}

/// Lists the groups that a click on `cell` may mean, the likeliest first.
fn groups_at(map: &RoleMap, cell: glam::IVec2) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for piece in map.pieces_at(cell) {
        for choice in map.key_choices(piece) {
            if groups.len() < MAX_GROUPS && groups.iter().all(|group| group.key != choice.key) {
                groups.push(Group { piece, key: choice.key, label: choice.label });
            }
        }
    }
    groups
}

/// Adds the panel for an `area` of a map: for each layer, a button for each sort of terrain that its tiles there can be.
fn show_picked_area(ui: &mut Ui, area: CellRect, session: &mut Session) {
    let sky = session.project.sky_above_map();
    let Some(map) = session.project.roles() else { return };
    let tiles_by_layer = map.tiles_in(area.min - sky, area.max - sky);
    ui.weak("Say what the tiles in this area are, wherever else they are painted too.");
    let mut lit_keys = tiles_by_layer.first().map(|(_, keys)| keys);
    let mut edits = Vec::new();
    for (layer, keys) in &tiles_by_layer {
        let row = ui.scope(|ui| {
            theme::group_title(ui, &format!("{}: {} different", one_line(layer), keys.len()));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
                for role in ["solid", "oneway", "spikes", "ladder", "decor"] {
                    if ui.button(role).clicked() {
                        edits.extend(keys.iter().map(|key| LegendEdit::SetRole(key.clone(), role)));
                    }
                }
            });
        });
        if row.response.contains_pointer() {
            lit_keys = Some(keys);
        }
    }
    session.tools.highlighted_pieces = lit_keys.into_iter().flatten().flat_map(|key| map.selected_by(key)).collect();
    if !edits.is_empty() {
        session.edit(None, |project| project.edit_legend(&edits));
        session.tools.selection = None;
    }
}

/// Adds the panel for the picked cell of a map: what is there, which pieces to change, and a button for each role.
pub fn show_picked_cell(ui: &mut Ui, session: &mut Session) {
    if let Some(area) = session.tools.selection.filter(|area| area.min != area.max) {
        return show_picked_area(ui, area, session);
    }
    let project = &session.project;
    let cell = session.tools.selected_cell().and_then(|cell| project.cell_in_map(cell));
    let Some((cell, map)) = cell.zip(project.roles()) else {
        ui.weak("Click a tile or an object of the map to say what it is, or drag round several tiles.");
        return;
    };
    let groups = groups_at(map, cell);
    let chosen_id = egui::Id::unique(("role group", cell.to_array()));
    let chosen_key: Option<String> = ui.data(|data| data.get_temp(chosen_id));
    let Some(chosen) = groups.iter().find(|group| Some(&group.key) == chosen_key.as_ref()).or(groups.first()).cloned()
    else {
        ui.weak(format!("There is nothing at {cell}."));
        return;
    };
    ui.label(theme::sentence(&map.describe(chosen.piece)));

    theme::group_title(ui, "Change");
    for (index, group) in groups.iter().enumerate() {
        // Each piece in the cell has its own run of choices.
        if index > 0 && groups[index - 1].piece != group.piece {
            ui.separator();
        }
        if ui.radio(group.key == chosen.key, theme::sentence(&group.label)).clicked() {
            ui.data_mut(|data| data.insert_temp(chosen_id, group.key.clone()));
        }
    }
    let selected = map.selected_by(&chosen.key);
    theme::group_title(ui, "To");
    let mut clicked = None;
    let mut pointed_at = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        for role in map.possible_roles(chosen.piece) {
            let button = ui.add(Button::new(role).selected(map.roles[chosen.piece].role == role));
            clicked = clicked.or(button.clicked().then_some(role));
            pointed_at = pointed_at.or(button.hovered().then_some(role));
        }
    });
    // One role can change how other pieces are guessed, so the whole effect is listed before the click.
    for change in
        pointed_at.into_iter().flat_map(|role| map.describe_changes(&map.preview(&chosen.key, role), &selected))
    {
        let color = if change.is_side_effect { theme::WARNING } else { theme::WEAK_TEXT };
        ui.label(RichText::new(one_line(&change.to_string()).replace('`', "")).small().color(color));
    }
    session.tools.highlighted_pieces = selected;
    if let Some(role) = clicked {
        ui.data_mut(|data| data.insert_temp(chosen_id, chosen.key.clone()));
        session.edit(None, |project| project.assign_role(chosen.piece, &chosen.key, role));
    }
}
