//! A level with many crates finds them through a grid, to keep a tick's cost linear. The grid must change no run.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Area, Entity, Kind, Mode, Part, Scene, TILE};
use boxhop::{Buttons, GameState, kinds, step_with};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::{seeded, text};

const LEGEND: &str = "[legend]\nX = 'crate'\nB = { kind = 'crate', size = [3, 2] }\nD = 'door'\n\
                      _ = { kind = 'switch', held = true }\n'/' = { kind = 'slope', left = 0, right = 0.5 }\n\
                      '>' = { kind = 'conveyor', speed = 5 }\n'<' = { kind = 'conveyor', speed = -40 }\n\
                      P = { kind = 'platform', to = [9, -3], period = 0.2, size = [1, 1] }\n\
                      Q = { kind = 'platform', to = [-4, -5], period = 3 }";
/// What each cell of the random room is drawn from. A character that is repeated is that much likelier.
const GLYPHS: &str = "..........................###>><<XXXXBeD_/PQ";
const WIDTH: usize = 14;
const ROOM_HEIGHT: usize = 8;
/// The first row below the player's row, the random room and its double floor.
const CELLAR_TOP: i32 = 11;

/// Starts a level that has the random `room` above a sealed cellar, two of whose rows are filled with `cellar_glyph`.
fn room_above_cellar(room: &[char], cellar_glyph: &str) -> GameState {
    let rows: Vec<String> = room.chunks(WIDTH).map(String::from_iter).collect();
    let floor = "#".repeat(WIDTH);
    let filled_row = cellar_glyph.repeat(WIDTH);
    let grid = format!("@ {} {floor} {floor} . . . {filled_row} {filled_row} {floor}", rows.join(" "));
    boxhop::start(&text(LEGEND, &grid)).unwrap()
}

/// Returns the position, the velocity and the mode of each entity above the cellar.
fn entities_above_cellar(state: &GameState) -> Vec<(IVec2, IVec2, Mode)> {
    let above = state.entities().filter(|entity| entity.position.y < CELLAR_TOP * TILE);
    above.map(|entity| (entity.position, entity.velocity, entity.mode)).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn many_crates_in_a_sealed_cellar_change_nothing_above_it(
        room in prop::collection::vec(select(Vec::from_iter(GLYPHS.chars())), WIDTH * ROOM_HEIGHT),
        presses in prop::collection::vec((0..64_u8, 1..25_usize), 20),
    ) {
        let mut with_few = room_above_cellar(&room, ".");
        let mut with_many = room_above_cellar(&room, "X");
        for (bits, ticks) in presses {
            let buttons = Buttons::from_bits_retain(bits);
            for _ in 0..ticks {
                with_few = step_with(&with_few, buttons);
                with_many = step_with(&with_many, buttons);
                let tick = with_few.tick();
                prop_assert_eq!(entities_above_cellar(&with_few), entities_above_cellar(&with_many), "tick {}", tick);
            }
        }
    }
}

#[test]
fn a_kind_finds_each_crate_in_an_area_once_among_a_thousand() {
    // The area is three rows high, and reaches into eight columns.
    let area = Area::new(ivec2(10 * TILE + 1, 5 * TILE), ivec2(7 * TILE, 3 * TILE));
    let crates_found = Arc::new(AtomicUsize::new(0));
    let counter = crates_found.clone();
    let probe = Kind::new("probe", &[], move |place| {
        let counter = counter.clone();
        let update = move |probe: Entity, scene: &mut Scene| {
            counter.store(scene.loose_in(area).count(), Ordering::Relaxed);
            probe
        };
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}))
    });

    let row_of_crates = "X".repeat(100) + " ";
    let grid = format!("@? {} {}", row_of_crates.repeat(10), "#".repeat(100));
    let level = text("[legend]\nX = 'crate'\n'?' = 'probe'", &grid);
    step_with(&boxhop::start_with(&kinds::built_in().with(probe), &level).unwrap(), Buttons::NONE);
    assert_eq!(crates_found.load(Ordering::Relaxed), 8 * 3);
}
