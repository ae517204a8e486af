//! The names of the animations in a sprite sheet.

use std::collections::BTreeSet;

use boxhop::engine::Drawable;
use boxhop::rules::{Ability, Kinds, Moves};
use boxhop::screens::Campaign;
use boxhop::{GameState, Problem, kinds, step_with};

use super::typed::{GRID, load_from_memory};
use crate::common::folder::assert_refused;

/// Loads a level that gives `kind` a sprite sheet with these `lists` of frames. Returns each mode that was read, as a
/// text such as `run [1, 2]`.
fn sheet_modes(kinds: &Kinds, kind: &str, lists: &str) -> Result<Vec<String>, Problem> {
    let text = format!("+++\nsprites.{kind} = {{ image = 'sheet.png', frame = [1, 1], {lists} }}\n+++\n{GRID}");
    let level = load_from_memory(kinds, "level.txt", &[("level.txt", &text)])?;
    Ok(level.spec().look.sprites[kind].modes.iter().map(|(mode, frames)| format!("{mode} {frames:?}")).collect())
}

#[test]
fn common_names_of_animations_are_accepted_and_unknown_ones_are_not() {
    let kinds = &kinds::built_in();
    assert_eq!(sheet_modes(kinds, "guy", "idle = [0], walk = [1, 2]").unwrap(), ["run [1, 2]", "stand [0]"]);
    assert_eq!(sheet_modes(kinds, "walker", "run = [1]").unwrap(), ["walk [1]"]);
    assert_eq!(sheet_modes(kinds, "coin", "idle = [1]").unwrap(), ["idle [1]"]);
    assert_refused(sheet_modes(kinds, "guy", "jumping = [1]"), &["level.txt:2:", "did you mean `jump`"]);
    assert_refused(sheet_modes(kinds, "coin", "spin = [1]"), &["coin animation `spin`", "taken"]);
    assert_refused(sheet_modes(kinds, "guy", "stand = [0], idle = [1]"), &["second list", "`stand`"]);
}

#[test]
fn a_programs_own_ability_may_have_any_animation() {
    let kinds = kinds::built_in().with_ability(Ability::new("glide", &[], |_| Ok(Moves::new())));
    assert_eq!(sheet_modes(&kinds, "guy", "glide = [3]").unwrap(), ["glide [3]"]);
}

#[test]
fn a_sheet_may_name_every_mode_that_the_built_in_game_shows() {
    let kinds = kinds::built_in();
    let mut seen = BTreeSet::new();
    for listed in Campaign::built_in(&kinds).unwrap().levels {
        let mut state = GameState::new(listed.level.clone());
        for buttons in listed.ghost.tape.inputs().take(listed.ghost.tape.ticks() as usize) {
            state = step_with(&state, buttons);
            seen.extend(state.entities().map(|entity| (listed.level.kind_of(entity), entity.mode.to_string())));
        }
    }
    assert!(seen.len() > 20, "{seen:?}");
    for (kind, mode) in seen {
        assert_eq!(sheet_modes(&kinds, kind, &format!("{mode} = [0]")).unwrap(), [format!("{mode} [0]")]);
    }
}

/// Lists the frame and the cell of each sprite in the picture of a level with these `sheets`, whose frames are one pixel each.
fn drawn_frames(sheets: &[(&str, &str)], grid: &str) -> Result<Vec<(u32, [i32; 2])>, Problem> {
    let line = |(key, lists): &(&str, &str)| format!("'{key}' = {{ image = 'sheet.png', frame = [1, 1], {lists} }}\n");
    let sheets: String = sheets.iter().map(line).collect();
    let text = format!("+++\n[sprites]\n{sheets}[legend]\nS = 'solid'\ni = 'ice'\nc = 'coin'\n+++\n{grid}");
    let level = load_from_memory(&kinds::built_in(), "level.txt", &[("level.txt", &text)])?;
    let mut frames = Vec::new();
    for shape in boxhop::show::overview(&GameState::new(level)).0.shapes {
        if let Drawable::Sprite(sprite) = shape {
            let frame = sprite.corner.y * sprite.image.size.x + sprite.corner.x;
            frames.push((frame, (sprite.area.centre() / 16.0).as_ivec2().to_array()));
        }
    }
    frames.sort_unstable();
    Ok(frames)
}

#[test]
fn a_sheet_may_be_for_a_tile_a_material_or_a_key_of_the_legend() {
    let terrain = [("solid", "frames = [0], top = [1]"), ("S", "frames = [2]"), ("ice", "frames = [3]")];
    assert_eq!(drawn_frames(&terrain, "@..\n#Si\n#..").unwrap(), [(0, [0, 2]), (1, [0, 1]), (2, [1, 1]), (3, [2, 1])]);
    let coins = [("coin", "frames = [0]"), ("c", "frames = [1]")];
    assert_eq!(drawn_frames(&coins, "@oc\n###").unwrap(), [(0, [1, 0]), (1, [2, 0])]);
    assert_eq!(
        drawn_frames(&[("^", "up = [1], down = [2]")], "###\n.^.\n@.^\n###").unwrap(),
        [(1, [2, 2]), (2, [1, 1])]
    );
    assert_refused(drawn_frames(&[("solids", "")], "@\n#"), &["level.txt:3:", "did you mean `solid`"]);
    assert_refused(drawn_frames(&[("solid", "run = [0]")], "@\n#"), &["terrain animation `run`", "top"]);
}
